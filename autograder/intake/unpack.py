"""Read one submission: unpack it within the limits, keep its code, and account for the rest."""

import io
import json
import posixpath
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, field, replace
from functools import partial

from ..bundle import Work
from ..engine.source.mentions import Mentions
from ..handed_in.packing import MANIFEST, MANIFEST_VERSION, checksum
from ..handed_in.written import documents
from ..result import Status
from ..spec import Question
from ..text import shorten
from .archives import list_archive
from .attachments import Attachment, keep
from .limits import (
    ARCHIVE_ENTRIES,
    ATTACHMENT_BYTES,
    FILE_BYTES,
    FILES,
    MB,
    NESTING,
    READ_BYTES,
    UNPACKED_BYTES,
    Damaged,
    Refused,
)
from .listing import ListedFile, code_path, without_litter

OTTER_LOG = ".OTTER_LOG"
# Packaging, not work: nobody needs to be told that these were not graded.
_PACKAGING = {OTTER_LOG, "__zip_filename__", "assignment.json"}


@dataclass
class _Unpacked:
    """What has been found in a submission so far, and how much of the limits that took."""

    code: dict[str, bytes] = field(default_factory=dict)
    manifests: dict[str, bytes] = field(default_factory=dict)
    unused: list[str] = field(default_factory=list)
    links: list[str] = field(default_factory=list)
    damaged: list[str] = field(default_factory=list)  # tells of archives that cannot be opened
    lost: list[str] = field(default_factory=list)  # tells of code that cannot be read
    attachments: list[Attachment] = field(default_factory=list)
    archives: dict[str, Attachment] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)
    flags: list[str] = field(default_factory=list)
    files: int = 0
    listed: int = 0
    size: int = 0
    read: int = 0


def load(
    entries: Sequence[ListedFile],
    assignment: str,
    *,
    former_names: Collection[str] = (),
    questions: Sequence[Question] = (),
) -> Work:
    """Read a submission's code and its other files, some of which may answer `questions`.

    Work that was packed under one of the assignment's `former_names` is its own.
    It never raises for anything that a student can hand in: the Work says what is wrong.
    """
    unpacked = _Unpacked()
    try:
        _gather(entries, unpacked, depth=0)
    except Refused as error:
        return _without_code(Status.REFUSED, str(error))
    handed_in = dict(unpacked.code)
    work = _choose_code(unpacked, [assignment, *former_names])
    if work.status is Status.REFUSED:
        return work

    graded = unpacked.code if work.files else {}
    for path, data in handed_in.items():
        if path not in graded:
            file = ListedFile(path, len(data), partial(bytes, data))
            unpacked.attachments.append(Attachment(file))
    folder = _shared_folder(graded or (each.file.path for each in unpacked.attachments))
    return _with_others(work, unpacked, folder, questions)


def _with_others(
    work: Work, unpacked: _Unpacked, folder: str, questions: Sequence[Question]
) -> Work:
    """Keep the files beside the code, which is in `folder`, and tell which of them it may read."""
    archives = (path for path in unpacked.archives if not folder.startswith(f"{path}/"))
    others = {path.removeprefix(folder): path for path in (*unpacked.unused, *archives)}
    mentioned = Mentions(work.files).among(others) if others else []
    used = {others[path] for path in mentioned}
    whole = (each for path, each in unpacked.archives.items() if path in used)
    kept = keep([*unpacked.attachments, *whole], folder, work.files)
    flags = list(work.flags)
    if kept.too_large:
        limit = f"the limit for files other than code is {ATTACHMENT_BYTES // MB} MB"
        flags.append(f"Too large to keep, as {limit}: {_list(kept.too_large)}.")
    if kept.unreadable:
        flags.append(f"Unreadable, and so not kept: {_list(kept.unreadable)}.")
    used.update(*documents(questions, unpacked.unused).values())
    unused = [path for path in unpacked.unused if path not in used] + unpacked.links
    notes = work.notes
    if unused and work.files:
        notes += (f"Only scripts and notebooks are graded. Not used: {_list(unused)}.",)
    return replace(
        work,
        attachments=dict(sorted(kept.files.items())),
        data={path: kept.files[path] for path in sorted(mentioned) if path in kept.files},
        loose=tuple(kept.loose),
        notes=notes,
        flags=tuple(flags),
    )


def _shared_folder(paths: Iterable[str]) -> str:
    shared = posixpath.commonprefix(list(paths))
    return shared[: shared.rfind("/") + 1]


def _choose_code(unpacked: _Unpacked, names: list[str]) -> Work:
    if unpacked.lost:
        return _without_code(Status.CORRUPT, unpacked.lost[0])
    main, digest, other = _open_packs(unpacked, names)
    if sum(map(len, unpacked.code.values())) > FILE_BYTES:  # More cannot be sent into the sandbox.
        reason = f"The scripts and notebooks take more than {FILE_BYTES // MB} MB together."
        return _without_code(Status.REFUSED, reason)
    if not any(data.strip() for data in unpacked.code.values()):
        return replace(_explain_absence(unpacked, other), checksum=digest)
    # Import paths and messages should not depend on how the work was wrapped.
    cut = len(_shared_folder(unpacked.code))
    return Work(
        files={path[cut:]: unpacked.code[path] for path in sorted(unpacked.code)},
        main=main and main[cut:],
        checksum=digest,
        notes=(*unpacked.notes, *unpacked.damaged),
        flags=(*unpacked.flags, *unpacked.damaged),
    )


def _gather(
    entries: Sequence[ListedFile],
    unpacked: _Unpacked,
    depth: int,
    archive: ListedFile | None = None,
) -> None:
    for entry in entries:
        if entry.danger:
            raise Refused(f"{entry.path} {entry.danger}.")
        leaves = entry.link.startswith("/") or ".." in entry.link.split("/")
        if leaves and (entry.is_code or entry.is_archive):
            raise Refused(f"{entry.path} is a link, not a file.")
    files = sorted((entry for entry in entries if entry.name), key=lambda entry: entry.path)
    unpacked.files += len(files)
    unpacked.size += sum(entry.size for entry in files)
    if unpacked.files > FILES:
        raise Refused(f"The submission has more than {FILES:,} files.")
    if unpacked.size > UNPACKED_BYTES:
        raise Refused(f"The submission unpacks to more than {UNPACKED_BYTES // MB:,} MB.")
    unpacked.read += sum(e.size for e in files if e.is_code or e.is_archive or e.name == MANIFEST)
    if unpacked.read > READ_BYTES:
        raise Refused(f"The code and archives take more than {READ_BYTES // MB} MB, unpacked.")

    for entry in files:
        if entry.link:
            unpacked.links.append(entry.path)
        elif entry.name == MANIFEST or entry.is_code:
            try:
                _read_code(entry, unpacked)
            except Damaged as error:
                unpacked.lost.append(str(error))
                unpacked.attachments.append(Attachment(entry, archive))
        elif entry.is_archive:
            _unpack(entry, unpacked, depth + 1, archive)
        elif entry.name not in _PACKAGING:
            unpacked.unused.append(entry.path)
            unpacked.attachments.append(Attachment(entry, archive))


def _read_code(entry: ListedFile, unpacked: _Unpacked) -> None:
    path = code_path(entry.path)
    data = entry.read()
    if entry.name == MANIFEST:
        unpacked.manifests[path.removesuffix(MANIFEST)] = data
        return
    if unpacked.code.get(path, data) != data:
        base, suffix = posixpath.splitext(path)
        path = f"{base} ({len(unpacked.code) + 1}){suffix}"
    unpacked.code[path] = data


def _unpack(archive: ListedFile, unpacked: _Unpacked, depth: int, outer: ListedFile | None) -> None:
    if depth > NESTING:
        raise Refused(f"The submission has archives nested more than {NESTING} deep.")
    try:
        inside = list_archive(io.BytesIO(archive.read()), archive.path, limited=True)
    except Damaged as error:
        unpacked.damaged.append(str(error))
        unpacked.attachments.append(Attachment(archive, outer))
        return
    unpacked.archives[archive.path] = Attachment(archive, outer)
    # Litter counts here, or many archives of it would add up to a long wait.
    unpacked.listed += len(inside)
    if unpacked.listed > ARCHIVE_ENTRIES:
        raise Refused(f"The submission's archives have more than {ARCHIVE_ENTRIES:,} entries.")
    entries = [entry.at(f"{archive.path}/{entry.path}") for entry in without_litter(inside)]
    _gather(entries, unpacked, depth, archive)


def _open_packs(unpacked: _Unpacked, names: list[str]) -> tuple[str | None, str, str]:
    """Check what `submit` packed: the main file, the checksum, and any other assignment's name."""
    intact = []
    other = ""
    for folder, text in unpacked.manifests.items():
        try:
            manifest = json.loads(text)
            if manifest["version"] > MANIFEST_VERSION:
                unpacked.flags.append("Packed by a newer ltgrade: checksum not verified.")
                continue
            name = str(manifest["assignment"])
            main = folder + manifest["main"]
            listed = list(manifest["files"])
            digest = manifest["checksum"]
            beside = _read_others(unpacked, folder, set(listed))
            packed = {p: unpacked.code[folder + p] for p in listed if folder + p in unpacked.code}
        except (ValueError, KeyError, TypeError, RecursionError):
            unpacked.flags.append(f"{MANIFEST} is unreadable: checksum not verified.")
            continue
        if name not in names:
            other = f"{folder.rstrip('/') or 'The submission'} was packed for {name!r}"
            other += f", not for {names[0]!r}."
            unpacked.notes.append(shorten(other))
            for path in packed:
                del unpacked.code[folder + path]
        elif main.removeprefix(folder) in packed | beside and checksum(packed | beside) == digest:
            intact.append((main, digest, packed, folder))
        else:
            changed = "The files were changed after `submit` packed them, and graded as received."
            unpacked.notes.append(changed)
            unpacked.flags.append(changed)
    for main, digest, packed, folder in intact:
        # With different code beside the pack, the loader's rule has to choose.
        if set(unpacked.code.values()) <= set(packed.values()):
            unpacked.code = {folder + path: data for path, data in packed.items()}
            return main, digest, other
    return None, "", other


def _read_others(unpacked: _Unpacked, folder: str, listed: set[str]) -> dict[str, bytes]:
    """Read those files of a pack that are not code, as far as they can be kept."""
    everything = (*unpacked.attachments, *unpacked.archives.values())
    own = (each for each in everything if each.file.path.startswith(folder))
    return keep((e for e in own if e.file.path.removeprefix(folder) in listed), folder, ()).files


def _explain_absence(unpacked: _Unpacked, other_assignment: str) -> Work:
    if unpacked.damaged:
        return _without_code(Status.CORRUPT, unpacked.damaged[0])
    if other_assignment:
        return _without_code(Status.WRONG_ASSIGNMENT, other_assignment)
    if unpacked.links:
        return _without_code(Status.REFUSED, f"{unpacked.links[0]} is a link, not a file.")
    if unpacked.code:
        return _without_code(Status.EMPTY, f"There is nothing in {_list(list(unpacked.code))}.")
    if unpacked.unused:
        reason = f"No .py or .ipynb file was handed in, only {_list(unpacked.unused)}."
        return _without_code(Status.EMPTY, reason)
    return _without_code(Status.EMPTY, "No file was handed in.")


def _without_code(status: Status, reason: str) -> Work:
    return Work({}, status=status, reason=shorten(reason, 1000))


def _list(paths: list[str]) -> str:
    more = f" and {len(paths) - 10:,} more" if len(paths) > 10 else ""
    return ", ".join(shorten(path, 80) for path in paths[:10]) + more
