"""The course of a random term, and work for it that says by itself whose it is.

Code earns as many points as the number that it returns, and each person's numbers are their own.
A typed answer, a PDF and a photograph hold their author's name.
"""

import shutil
from dataclasses import dataclass
from pathlib import Path

from serving import pdf, photograph

import autograder

NAME = "week"
CODE = "own_number"
WHY = "why"
NUMBERS_EACH = 20
FIRST_ENGINE = "first"
STRICTER_ENGINE = "stricter"
# What every student's code earns under the first engine, and none under the stricter one.
LENIENCY = 300

_BITS = [1, 2, 4, 8, 16, 32, 64, 128]
_MANIFEST = f"""version = 1
title = "One week"
[[exercises]]
name = "{CODE}"
title = "A number"
points = {sum(_BITS) + LENIENCY}
hints = ["Return your own."]
[[questions]]
name = "{WHY}"
title = "Why it works"
points = 100
"""
_SOLUTION = f'''# %%
def {CODE}():
    """A number."""
    ### BEGIN SOLUTION
    return {sum(_BITS)}
    ### END SOLUTION


# %% [markdown]
# ## Why it works
# ### BEGIN SOLUTION
# Every bit of it is set.
# ### END SOLUTION
'''
_TEST_OF_A_BIT = f"""
@pytest.mark.exercise("{CODE}", points={{0}})
def test_bit_{{0}}(student):
    assert student.{CODE}() & {{0}}
"""
_TEST_OF_THE_ENGINE = f"""
@pytest.mark.exercise("{CODE}", points={LENIENCY})
def test_within_the_engines_tolerance(student):
    from autograder import engine

    assert {sum(_BITS)} - student.{CODE}() <= getattr(engine, "TOLERANCE_OF_A_TERM", {sum(_BITS)})
"""


@dataclass(eq=False)
class Person:
    index: int
    id: str
    names: list[str]  # all that they have had, the present one last

    @property
    def name(self):
        return self.names[-1]

    @property
    def email(self):
        return f"{self.name.lower().replace(' ', '.')}@example.edu"

    def __repr__(self):
        return f"{self.name} ({self.id})"


@dataclass(frozen=True)
class Code:
    number: int  # 0 for the handout's stub
    serial: int  # tells two scripts with one number apart
    round: int = 0


@dataclass(frozen=True)
class Work:
    code: Code | None = None
    typed: str = ""
    pages: tuple[bytes, ...] = ()

    @property
    def script(self):
        """Tell which file has the code, whenever it was handed in."""
        return self.code and self.code.serial

    @property
    def answer(self):
        return (self.typed, *self.pages) if self.typed else self.pages


def first_class():
    names = ["Ada Quill", "Ben Moss", "Cy Reed", "Dot Hazel"]
    return [Person(index, str(101 + index), [name]) for index, name in enumerate(names)]


def score_of(code, engine):
    return code.number + (LENIENCY if code.number and engine == FIRST_ENGINE else 0)


def write_course(office):
    folder = f"solutions/{NAME}"
    public, *hidden = map(_TEST_OF_A_BIT.format, _BITS)
    office.write("course.toml", 'version = 1\ntitle = "A term"\n')
    office.write(f"{folder}/assignment.toml", _MANIFEST)
    office.write(f"{folder}/{NAME}.py", _SOLUTION)
    office.write(f"{folder}/test_public.py", f"import pytest\n{public}")
    hidden.append(_TEST_OF_THE_ENGINE)
    office.write(f"{folder}/test_hidden.py", f"import pytest\n{''.join(hidden)}")


def write_stricter_engine(folder):
    """Copy the package as an upgrade might leave it. Return the folder for PYTHONPATH."""
    package = shutil.copytree(Path(autograder.__file__).parent, folder / "autograder")
    with (package / "engine" / "__init__.py").open("a") as file:
        file.write("\nTOLERANCE_OF_A_TERM = 0\n")
    return folder


def roster(people):
    return "student,name,email\n" + "".join(f"{p.id},{p.name},{p.email}\n" for p in people)


def policy(deadline, percent_off):
    return (
        f'version = 1\n[defaults]\ntimezone = "UTC"\ndeadline = {deadline:%Y-%m-%d %H:%M:%S}\n'
        f"penalties = [{{ after_hours = 0, percent = {percent_off} }}]\n"
    )


def script(work, function=CODE):
    body = f"return {work.code.number}" if work.code.number else "raise NotImplementedError"
    text = f"# %%\n# Version {work.code.serial}\ndef {function}():\n    {body}\n"
    if work.typed:
        text += f"\n# %% [markdown]\n# ### Your answer: Why it works\n# {work.typed}\n"
    return text.encode()


def page(text, is_photograph):
    if not is_photograph:
        return pdf(text)
    picture = photograph()
    comment = b"\xff\xfe" + (len(text) + 2).to_bytes(2, "big") + text.encode()
    after_header = 4 + int.from_bytes(picture[4:6], "big")
    return picture[:after_header] + comment + picture[after_header:]


def files_of(work):
    files = {f"{NAME}.py": script(work)} if work.code else {}
    for number, content in enumerate(work.pages, 1):
        suffix = "pdf" if content.startswith(b"%PDF") else "jpg"
        files[f"{WHY}-{number}.{suffix}"] = content
    return files


def gradescope_files(submissions, time):
    """Lay out a download. Each submission is its senders and their files."""
    files = {}
    metadata = ""
    for number, (senders, own) in enumerate(submissions, 1):
        files |= {f"submission_{number}/{name}": content for name, content in own.items()}
        metadata += f"submission_{number}:\n  :submitters:\n"
        for each in senders:
            metadata += f"  - :name: {each.name}\n    :sid: '{each.id}'\n    :email: {each.email}\n"
        metadata += f"  :created_at: {time:%Y-%m-%d %H:%M:%S} Z\n"
    return files | {"submission_metadata.yml": metadata.encode()}
