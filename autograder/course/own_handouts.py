"""The zips of an assignment with variants: one for each variant, and one for each student."""

import os
from collections.abc import Collection, Mapping
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from ..files import replacing, write_file
from . import Assignment
from .handout import generated
from .handout.contents import handout_zip

_BY_NUMBER = ".variants"


def variants_folder(dist: Path, name: str) -> Path:
    """Return where each variant's zip is kept. The site serves students from there."""
    return dist / _BY_NUMBER / name


def variant_zip(dist: Path, name: str, number: int) -> Path:
    return variants_folder(dist, name) / f"{number}.zip"


@dataclass(frozen=True)
class VariantZips:
    """The handout of each variant, ready to be written."""

    dist: Path
    name: str  # the assignment's, or that of its solved copy
    contents: tuple[bytes, ...]

    @classmethod
    def make(cls, assignment: Assignment, dist: Path, solved: bool = False) -> "VariantZips":
        numbers = range(1, len(assignment.variants) + 1)
        zips = (handout_zip(assignment.for_variant(n), solved=solved) for n in numbers)
        return cls(dist, assignment.spec.name + "-solutions" * solved, tuple(zips))

    def targets(self, holders: Mapping[str, int] | None) -> dict[Path, int]:
        """Give the variant of each zip to send. `holders` has it by the stem of each file.

        With None, there is one zip for everybody.
        """
        if holders is None:
            return {self.dist / f"{self.name}.zip": 1}
        return {self.dist / self.name / f"{stem}.zip": number for stem, number in holders.items()}

    def write(self, holders: Mapping[str, int] | None) -> Path:
        """Write the zips in place of all earlier ones. Return the file or the folder to send."""
        targets = self.targets(holders)
        for number, content in enumerate(self.contents, 1):
            write_file(variant_zip(self.dist, self.name, number), content)
        _remove_zips_to_send(self.dist, self.name)
        for path, number in targets.items():
            try:
                with replacing(path) as draft:  # A link takes no time and no room.
                    os.link(variant_zip(self.dist, self.name, number), draft)
            except OSError:
                write_file(path, self.contents[number - 1])
        return next(iter(targets)) if holders is None else self.dist / self.name


def _remove_zips_to_send(dist: Path, name: str, keep: Collection[Path] = ()) -> None:
    """Remove what earlier releases wrote for students, so that none is sent by mistake."""
    paths = [dist / f"{name}.zip", *(dist / name).glob("*.zip")]
    _remove_ours([path for path in paths if path not in keep], dist / name)


def remove_variant_zips(dist: Path, name: str, keep: Collection[Path] = ()) -> None:
    """Remove every zip of an assignment's variants, the solved ones too."""
    for each in (name, f"{name}-solutions"):
        if (folder := variants_folder(dist, each)).is_dir():
            _remove_zips_to_send(dist, each, keep)
            _remove_ours(list(folder.glob("*.zip")), folder)


def _remove_ours(paths: list[Path], folder: Path) -> None:
    for path in paths:
        if path.is_file() and generated.is_our_zip(path):
            path.unlink()
    with suppress(OSError):  # It may hold somebody's own files.
        folder.rmdir()
