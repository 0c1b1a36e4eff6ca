"""The example of docs/variants.md as a course, and students who work from their own handouts."""

import re
import zipfile
from pathlib import Path
from unittest import mock

from office import Office

from autograder.course.gate.verify import Verification
from autograder.variants import named_variant

PAGE = (Path(__file__).parents[1] / "docs" / "variants.md").read_text(encoding="utf-8")
NAMES = {"ada": "Ada Quill", "ben": "Ben Moss", "cy": "Cy Reed", "dot": "Dot Hazel"}
GENERAL = "variance = p * (1 - p)\n\n\ndef all_heads(n):\n    return p**n\n"


class Coins(Office):
    def __init__(self, root):
        super().__init__(root)
        self.folder = self.out / "coins"
        self.solution = root / "solutions" / "coins"

    @classmethod
    def make(cls, root):
        office = cls(root)
        blocks = r"`(solutions/coins/[\w.]+)`[^`]*(?:`[^`\n]+`[^`]*)*?```\w+\n(.*?)```"
        for path, text in re.findall(blocks, PAGE, re.DOTALL):
            office.write(path, text)
        return office

    def list_class(self, *students):
        rows = "".join(f"{each},{NAMES.get(each, '')}\n" for each in students)
        self.write("class.csv", f"student,name\n{rows}")

    def roster(self, *students):
        self.list_class(*students)
        self.run("roster", "class.csv")

    def release(self, *options, name="coins", status=0):
        """Release without the gate, and with handouts of the script alone, which is quick."""
        with (
            mock.patch(
                "autograder.workflows.grading.release.verify", return_value=Verification(())
            ),
            mock.patch("autograder.course.release.verify", return_value=Verification(())),
            mock.patch("autograder.course.handout.contents.runtime_files", dict),
        ):
            return self.run("release", name, *options, status=status)

    def grade(self, path="inbox", *options, status=0):
        return self.run("grade", "coins", path, "--jobs", 1, *options, status=status)

    def rows(self, name="coins"):
        return super().rows(name)

    def script(self, student, name="coins"):
        return script_in(self.root / "dist" / name / f"{student}.zip")

    def given(self, name="coins"):
        """The variant and the value of p in each handout that is ready to be sent."""
        zips = (self.root / "dist" / name).glob("*.zip")
        return {path.stem: values_in(script_in(path)) for path in zips}

    def hand_in(self, **work):
        for student, code in work.items():
            self.write(f"inbox/{student}/coins.py", code)


def script_in(archive):
    with zipfile.ZipFile(archive) as opened:
        path = next(
            n for n in opened.namelist() if re.fullmatch(r"([\w-]+?)(-solutions)?/\1\.py", n)
        )
        return opened.read(path).decode()


def values_in(script):
    return named_variant({"": script.encode()}), float(re.search(r"^p = (.*)", script, re.M)[1])


def solved(script, answers=GENERAL):
    """A handout's parameters cell, with answers below it."""
    return re.search(r"# Variant.*\n.*\n", script)[0] + answers


def by_value(p):
    """Answers that have a coin's bias typed into them."""
    return f"variance = {p * (1 - p)!r}\n\n\ndef all_heads(n):\n    return {p}**n\n"
