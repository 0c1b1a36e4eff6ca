"""Wrap a made-up class, {student: {path: bytes}}, as each LMS and tool would hand it over.

wrapped = wrap("canvas", {"ada": {"hw.py": b"..."}}, tmp_path, "hw")
wrapped.path      # give this to `ltgrade grade`
wrapped.ids       # {"ada": "4101"}: the id under which each student appears
wrapped.roster    # the LMS's own gradebook export, or a plain roster
"""

import csv
import io
import json
import tarfile
import zipfile
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path

from autograder.gradebook.people.directory import Directory
from autograder.gradebook.people.identity import of_roster, of_sender
from autograder.gradebook.people.matching import match
from autograder.handed_in.packing import MANIFEST, pack
from autograder.intake import Submission

SUBMITTED = datetime(2026, 3, 1, 15, 30, 10)
FORMATS = (
    *("plain", "canvas", "moodle-flat", "moodle-3", "moodle-4", "blackboard", "gradescope"),
    *("nbgrader", "otter", "packed", "repositories"),
)
BRIGHTSPACE_FORMATS = ("brightspace-flat", "brightspace-folders")
CONTAINERS = ("zip", "tar.gz", "folder")


@dataclass(frozen=True)
class Wrapped:
    path: Path
    ids: dict
    roster: Path


def zip_bytes(files):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        for path, data in files.items():
            archive.writestr(path, data)
    return buffer.getvalue()


def tar_bytes(files):
    buffer = io.BytesIO()
    with tarfile.open(fileobj=buffer, mode="w:gz", compresslevel=1) as archive:
        for path, data in files.items():
            info = tarfile.TarInfo(path)
            info.size = len(data)
            archive.addfile(info, io.BytesIO(data))
    return buffer.getvalue()


def packed(files, assignment, **changes):
    """The files of the zip that `submit` makes; the first is the main one."""
    with zipfile.ZipFile(io.BytesIO(pack(assignment, next(iter(files)), files))) as archive:
        manifest = json.loads(archive.read(MANIFEST))
    return {**files, MANIFEST: json.dumps(manifest | changes).encode()}


def write(files, folder, container="folder", name="download"):
    """Save `files` under `folder`, as a folder or an archive, and give its path."""
    folder.mkdir(parents=True, exist_ok=True)
    if container != "folder":
        path = folder / f"{name}.{container}"
        path.write_bytes(zip_bytes(files) if container == "zip" else tar_bytes(files))
        return path
    for path, data in files.items():
        target = folder / name / path
        target.parent.mkdir(parents=True, exist_ok=True)
        target.write_bytes(data)
    return folder / name


def full_name(student):
    return f"{student.title()} Quill"


def wrap(format, students, folder, assignment, *, container="zip", wrapper="", late=(), times=None):
    """`late` lists whom Canvas marks LATE; `times` gives naive UTC times by student."""
    files, ids, metadata = {}, {}, []
    times = {student: (times or {}).get(student, SUBMITTED) for student in students}
    for number, (student, work) in enumerate(students.items(), 1):
        name, when = full_name(student), times[student]
        ids[student], prefix = student, f"{student}/"
        if format in ("canvas", "moodle-flat", "blackboard", "brightspace-flat") and "/" in "".join(
            work
        ):
            work = {"work.zip": zip_bytes(work)}
        if format == "canvas":
            ids[student] = str(4100 + number)
            mark = "_LATE" * (student in late)
            prefix = f"quill{''.join(filter(str.isalpha, student)).lower()}{mark}_{ids[student]}_"
            work = {f"{90000 + 10 * number + i}_{p}": work[p] for i, p in enumerate(work)}
        elif format.startswith("moodle"):
            ids[student] = str(5500 + number)
            joint = {"moodle-flat": "_", "moodle-3": "_/", "moodle-4": "/"}[format]
            prefix = f"{name.replace('_', ' ')}_{ids[student]}_assignsubmission_file{joint}"
        elif format == "blackboard":
            attempt = f"Home_work 1_{student}_attempt_{when:%Y-%m-%d-%H-%M-%S}"
            files[attempt + ".txt"] = f"Name: {name} ({student})\nAssignment: x\n".encode()
            prefix = attempt + "_"
        elif format in BRIGHTSPACE_FORMATS:
            ids[student] = str(12300 + number)
            time = f"{when:%b} {when.day}, {when.year} {when.hour % 12 or 12}{when:%M %p}"
            joint = " - " if format == "brightspace-flat" else "/"
            prefix = f"{ids[student]}-67890 - {name} - {time}{joint}"
            files["index.html"] = b"<html></html>"
        elif format == "gradescope":
            prefix = f"assignment_700_export/submission_{81000 + number}/"
            metadata.append(
                f"submission_{81000 + number}:\n  :submitters:\n  - :name: {json.dumps(name)}\n"
                f"    :sid: {json.dumps(student)}\n    :email: s{number}@example.edu\n"
                f"  :created_at: {when}.000000000 Z\n"
            )
            files["assignment_700_export/submission_metadata.yml"] = "".join(metadata).encode()
        elif format == "nbgrader":
            prefix = f"submitted/{student}/{assignment}/"
            work = {**work, "timestamp.txt": f"{when}.000000 UTC".encode()}
        elif format == "otter":
            prefix, work = "", {f"{student}.zip": zip_bytes({**work, ".OTTER_LOG": b"\x80\x04"})}
        elif format == "packed":
            prefix, work = "", {f"{student}.zip": zip_bytes(packed(work, assignment))}
        elif format == "repositories":
            work = {**work, ".git/HEAD": b"ref: refs/heads/main\n", ".git/hooks/x.py": b"x = 1\n"}
        elif format != "plain":
            raise ValueError(format)
        files |= {prefix + path: data for path, data in work.items()}
    if wrapper:
        files = {f"{wrapper}/{path}": data for path, data in files.items()}
    path = write(files, folder, container)
    roster = folder / "roster.csv"
    with roster.open("w", encoding="utf-8-sig", newline="") as file:
        csv.writer(file).writerows(_roster(format, ids, times, assignment))
    return Wrapped(path, ids, roster)


def _roster(format, ids, times, assignment):
    people = [(s, ids[s], f"s{number}@example.edu") for number, s in enumerate(ids, 1)]
    if format == "canvas":
        yield ["Student", "ID", "SIS User ID", "SIS Login ID", "Section", f"{assignment} (3007)"]
        yield ["    Points Possible", "", "", "", "", "10"]
        yield from ([f"Quill, {s.title()}", id, f"00{id}7", s, "A", ""] for s, id, _ in people)
        yield ["Student, Test", "4099", "", "5f2c1e0d9b", "A", ""]
    elif format in BRIGHTSPACE_FORMATS:
        yield [
            *("OrgDefinedId", "Username", "Last Name", "First Name", "Email"),
            *(f"{assignment} Points Grade <Numeric MaxPoints:10>", "End-of-Line Indicator"),
        ]
        for student, id, email in people:
            yield [f"#00{id}7", f"#{student}", "Quill", student.title(), email, "", "#"]
    elif format.startswith("moodle"):
        yield [
            *("Identifier", "Full name", "Email address", "Status", "Grade", "Maximum Grade"),
            *("Grade can be changed", "Last modified (submission)", "Last modified (grade)"),
            "Feedback comments",
        ]
        for student, id, email in people:
            when = f"{times[student]:%A, %d %B %Y, %I:%M %p}"
            row = [f"Participant {id}", full_name(student), email, "Submitted for grading"]
            yield [*row, "", "10.00", "Yes", when, "-", ""]
    else:
        yield ["student", "name", "email"]
        yield from ([id, full_name(student), email] for student, id, email in people)


def whose(roster, *senders):
    """The id on `roster` that each sender of one download is joined to, or None. Text is a file."""
    senders = [Submission(each) if isinstance(each, str) else each for each in senders]
    identities = [*of_roster(roster, 1), *(of_sender(each, 1) for each in senders)]
    directory = Directory(dict(enumerate(identities)))
    for number, identity in directory.identities.items():
        directory.lists[number], directory.assignments[number] = {1}, {1}
        directory.rostered[number] = {1} if identity.listed else set()
    person, listed = match(directory, directory.identities).person, len(roster.people)
    ids = {person[number]: row.id for number, row in enumerate(roster.people)}
    return [ids.get(person[number]) for number in range(listed, len(identities))]


def ods(rows):
    """A spreadsheet in LibreOffice's own format."""

    def cell(value):
        if isinstance(value, str):
            start = '<table:table-cell office:value-type="string">'
            return f"{start}<text:p>{value}</text:p></table:table-cell>"
        return f'<table:table-cell office:value-type="float" office:value="{value}"/>'

    lines = ("".join(map(cell, row)) or "<table:table-cell/>" for row in rows)
    body = "".join(f"<table:table-row>{line}</table:table-row>" for line in lines)
    content = f'<office:spreadsheet><table:table table:name="A">{body}</table:table>'
    return zip_bytes(
        {
            "mimetype": b"application/vnd.oasis.opendocument.spreadsheet",
            "META-INF/manifest.xml": b"<manifest:manifest/>",
            "content.xml": f"{content}</office:spreadsheet>".encode(),
        }
    )
