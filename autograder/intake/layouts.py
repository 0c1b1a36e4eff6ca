"""Recognising each LMS's download and each kind of folder by its names, to say whose a file is."""

import posixpath
import re
from collections import Counter, defaultdict
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass, field, replace
from datetime import datetime

from ..errors import UserError
from ..handed_in.packing import MANIFEST
from ..text import decode_code
from . import brightspace_names, canvas_names
from .cell_values import nbgrader_time, time_or_none
from .limits import Damaged, Refused
from .listing import ListedFile, stem
from .moodle_worksheet import PARTICIPANT
from .submission import MOODLE, Submission
from .unpack import OTTER_LOG

# Students who are in no group hand in as a default group, which has no number.
_MOODLE = re.compile(
    r"([^/]*?)(?:_(\d+)|(?<=[^/]))_assignsubmission_[a-z0-9]+(?:_/|/|_)(.*)", re.DOTALL
)
_BLACKBOARD = re.compile(
    r"([^/]+?_[^/]+?)_attempt_(\d{4}(?:-\d\d){5})(?:\.txt|_(.+))", re.DOTALL | re.ASCII
)
_GRADESCOPE_METADATA = "submission_metadata.yml"
PLAIN = "folder of submissions"
# Handed in by mistake for the code. Any other loose file is taken to be the staff's own.
_DOCUMENT = re.compile(r".+\.(pdf|docx?|odt|rtf|pages|html?|rar|7z|gz|bz2|xz|r|m|jl)", re.I)
_TIMESTAMP = "timestamp.txt"
_HANDOUT = {"lt", "conftest", "test_public"}
_COPY = r"( ?\(\d+\)|[- ]copy\d*|-\d)"
_MOST_FILES_OF_ONE_PERSON = 12


@dataclass
class Layout:
    """A download's files, sorted by whose they are."""

    kind: str
    # With their paths as each student named them.
    owned: dict[Submission, list[ListedFile]] = field(default_factory=lambda: defaultdict(list))
    rest: list[ListedFile] = field(default_factory=list)  # those that fit nobody
    ignored: list[str] = field(default_factory=list)  # says what was set aside
    notices: list[str] = field(default_factory=list)  # says what may have been misread


def lms_download(entries: list[ListedFile], assignment: str) -> Layout | None:
    unmistakable = _gradescope(entries) or _moodle(entries) or _blackboard(entries)
    return unmistakable or _brightspace(entries) or _canvas(entries, assignment)


def _canvas(entries: list[ListedFile], assignment: str) -> Layout | None:
    found = Layout("Canvas download")
    readings = canvas_names.read_names(entry.path for entry in entries)
    for entry in entries:
        if reading := readings.get(entry.path):
            found.owned[reading.owner].append(entry.at(reading.file))
        else:
            found.rest.append(entry)
    found.owned = {
        owner: canvas_names.without_clash_marks(files) for owner, files in found.owned.items()
    }
    # Plain files can fit the pattern by chance, as in hw_1_4101_ada.py. Then one "id" has many
    # names or all of the files, or most files do not fit.
    names = {(owner.student, owner.name) for owner in found.owned}
    students = {student for student, _ in names}
    strangers = {e.top for e in found.rest if e.is_code or e.is_archive}
    if len(students) < max(len(strangers), 1) or len(names) > 1.5 * len(students):
        return None
    one_name = len({name or student for student, name in names}) == 1
    if one_name and any(len(work_names(files, assignment)) > 1 for files in found.owned.values()):
        return None
    return found


def _brightspace(entries: list[ListedFile]) -> Layout | None:
    found = Layout("Brightspace download")
    readings = brightspace_names.read_names(entry.path for entry in entries)
    for entry in entries:
        if entry.path in readings:
            owner, file = readings[entry.path]
            found.owned[owner].append(entry.at(file))
        elif entry.path != brightspace_names.INDEX:
            found.rest.append(entry)
    return found if found.owned else None


def _moodle(entries: list[ListedFile]) -> Layout | None:
    found = Layout("Moodle download")
    names = dict[str, str]()
    files = defaultdict[str, list[ListedFile]](list)
    for entry in entries:
        if match := _MOODLE.fullmatch(entry.path):
            student = match[2] or match[1]
            names.setdefault(student, match[1])
            files[student].append(entry.at(match[3]))
        else:
            found.rest.append(entry)
    blind = _is_blind(list(names.values()))
    for student, name in names.items():
        found.owned[Submission(student, "" if blind else name, lms=MOODLE)] = files[student]
    return found if found.owned else None


def _is_blind(names: list[str]) -> bool:
    """Tell whether Moodle has put its word for "participant" in place of every name."""
    # Older versions put the group before that word.
    if all(PARTICIPANT.fullmatch(name.rpartition("-")[2]) for name in names):
        return True
    # In any other language, too many people share one name for them to be namesakes.
    return len(set(names)) == 1 and len(names) > (3 if " " in names[0] else 1)


def _blackboard(entries: list[ListedFile]) -> Layout | None:
    found = Layout("Blackboard download")
    attempts = defaultdict[tuple[str, datetime], list[ListedFile]](list)
    people: dict[str, tuple[str, str]] = {}
    for entry in entries:
        match = _BLACKBOARD.fullmatch(entry.path)
        try:
            when = datetime.strptime(match[2] if match else "", "%Y-%m-%d-%H-%M-%S")
        except ValueError:
            match = None
        if not match:
            found.rest.append(entry)
            continue
        files = attempts[match[1], when]
        if match[3]:
            files.append(entry.at(match[3]))
        elif person := _receipt(entry, match[1]):
            people[match[1]] = person
    # Titles and usernames both hold underscores. A receipt tells where the title ends; failing
    # that, it is what all the names share.
    titles = [prefix.removesuffix(user) for prefix, (user, _) in people.items()]
    shared = posixpath.commonprefix(titles or [prefix[:-1] for prefix, _ in attempts])
    title = shared[: shared.rfind("_") + 1]
    for (prefix, when), files in attempts.items():
        user, name = people.get(prefix, (prefix.removeprefix(title), ""))
        found.owned[Submission(user, name, submitted_at=when)] += files
    return found if attempts else None


def _receipt(entry: ListedFile, prefix: str) -> tuple[str, str] | None:
    """Read the username and name from a first line such as `Name: Ada Quill (aquill)`."""
    with suppress(Damaged, Refused):
        line = decode_code(entry.read())[:500].partition("\n")[0]
        match = re.fullmatch(r"[^:]*:(.*)\((.+)\)", line.strip())
        if match and prefix.endswith("_" + match[2]):
            return match[2], match[1].strip()
    return None


def _gradescope(entries: list[ListedFile]) -> Layout | None:
    metadata = next((entry for entry in entries if entry.path == _GRADESCOPE_METADATA), None)
    if metadata is None:
        return None
    found = Layout("Gradescope export")
    owners = _gradescope_owners(metadata)
    found.owned.update({owner: [] for group in owners.values() for owner in group})
    for entry in entries:
        for owner in owners.get(entry.top, ()):
            found.owned[owner].append(entry.below())
        if not owners.get(entry.top) and entry is not metadata:
            found.rest.append(entry)
    return found


def _gradescope_owners(metadata: ListedFile) -> dict[str, list[Submission]]:
    import yaml

    # The base loader builds only text, lists and dicts: the id 00417 is not read as octal.
    loader = getattr(yaml, "CBaseLoader", yaml.BaseLoader)
    try:
        owners = {
            folder: [
                Submission(
                    student=_text(person, ":sid"),
                    name=_text(person, ":name"),
                    email=_text(person, ":email"),
                    submitted_at=time_or_none(_text(record, ":created_at")),
                    origin=folder,
                    team=folder if len(record[":submitters"]) > 1 else "",
                )
                for person in record.get(":submitters") or ()
            ]
            for folder, record in yaml.load(metadata.read(), loader).items()
        }
    except (yaml.YAMLError, AttributeError, TypeError, Damaged, Refused) as error:
        raise UserError(
            f"{_GRADESCOPE_METADATA} is unreadable, and only it says whose each folder is. "
            "Export the submissions from Gradescope again."
        ) from error
    # A student id is optional there, and nothing stops two people from typing the same one.
    shared = _repeated((o.student, o.email) for group in owners.values() for o in group)
    for folder, group in owners.items():
        for index, owner in enumerate(group):
            if not owner.student or owner.student in shared:
                group[index] = replace(owner, student=owner.email or owner.name or folder)
    return owners


def _text(record: dict[str, str], key: str) -> str:
    value = record.get(key, "").strip()
    return "" if value in ("~", "null") else value


def _repeated(pairs: Iterable[tuple[str, str]]) -> set[str]:
    """Return the first halves that go with more than one second half."""
    return {key for key, count in Counter(key for key, _ in set(pairs)).items() if count > 1}


def plain_folder(entries: list[ListedFile], assignment: str) -> Layout:
    """Recognise `<student>.py`, `<student>.ipynb`, `<student>.zip` and `<student>/`, mixed."""
    found = Layout(PLAIN)
    output = {e.top for e in entries if e.below().path == f"{assignment}/grades.csv"}
    found.ignored += [f"{folder}/: holds ltgrade's own output" for folder in sorted(output)]
    entries = [entry for entry in entries if entry.path and entry.top not in output]
    students = {entry.label for entry in entries if _makes_a_student(entry)}
    for entry in entries:
        if (student := entry.label) in students:
            owner = Submission(student)
            found.owned[owner].append(entry.below() if "/" in entry.path else entry)
        elif entry.name or entry.danger:
            why = entry.danger or "is not a script, notebook, archive or student's folder"
            found.ignored.append(f"{entry.path}: {why}")
    return found


def _makes_a_student(entry: ListedFile) -> bool:
    if entry.path.startswith((".", "/")):
        return False
    kinds = (entry.is_code, entry.is_archive, entry.link, _DOCUMENT.fullmatch(entry.path))
    return "/" in entry.path or any(kinds)


def is_packed(entries: list[ListedFile]) -> bool:
    """Tell whether this is the inside of a zip that `submit` or otter made."""
    return any(entry.path in (MANIFEST, OTTER_LOG) for entry in entries)


def nbgrader_folder(entries: list[ListedFile], folder: str, assignment: str) -> Layout | None:
    """Recognise `submitted/<student>/<assignment>/`, or the course folder around it."""
    inside = [entry.below() for entry in entries if entry.path.startswith("submitted/")]
    if found := inside and nbgrader_folder(inside, "submitted", assignment):
        outside = {entry.top for entry in entries} - {"submitted", ""}
        found.ignored += [f"{name}: is outside submitted/" for name in sorted(outside)]
        return found

    deep = [(entry, entry.path.split("/", 2)) for entry in entries if entry.path.count("/") > 1]
    students = {parts[0] for _, parts in deep}
    stamped = {parts[0] for _, parts in deep if parts[2] == _TIMESTAMP}
    shallow = {e.top for e in entries if e.path.count("/") < 2 and (e.is_code or e.is_archive)}
    named = folder == "submitted" and not shallow
    if not students or not (named or 2 * len(stamped) > len(students | shallow)):
        return None
    names = Counter(name for _, name in {(parts[0], parts[1]) for _, parts in deep})
    if assignment not in names and len(names) > 1:
        raise UserError(
            f"This nbgrader folder has no assignment {assignment!r}, only "
            f"{', '.join(sorted(names)[:10])}. Rename each student's folder to {assignment!r}."
        )
    wanted = assignment if assignment in names else next(iter(names))

    found = Layout("nbgrader folder")
    found.rest = [e for e in entries if e.path.count("/") < 2 and e.name]
    others = set()
    times = {}
    for entry, (student, name, path) in deep:
        if name == wanted and path == _TIMESTAMP:
            with suppress(Damaged, Refused):
                times[student] = nbgrader_time(decode_code(entry.read()[:100]))
            if not times.get(student):
                found.ignored.append(f"{entry.path}: holds no time that can be read")
    for entry, (student, name, path) in deep:
        if student in ("", ".."):
            found.rest.append(entry)
        elif name == wanted or name == "..":
            files = found.owned[Submission(student, submitted_at=times.get(student))]
            if path != _TIMESTAMP:
                files.append(entry.at(path))
        else:
            others.add(name)
    found.ignored += [f"*/{name}/: belongs to another assignment" for name in sorted(others)]
    return found


def work_names(entries: list[ListedFile], assignment: str) -> set[str]:
    """List the names of the separate pieces of work among `entries`.

    Copies named after the assignment are one; the handout's files and imported helpers are none.
    """
    code = [e for e in entries if (e.is_code or e.is_archive) and e.label not in _HANDOUT]
    names = {assignment if is_unnamed(e.label, assignment) else e.label for e in code}
    if 1 < len(names) <= _MOST_FILES_OF_ONE_PERSON:
        for entry in code:
            if entry.is_code and "/" not in entry.path:
                names -= _imports(entry) - {entry.label, assignment}
    return names


def is_unnamed(label: str, assignment: str) -> bool:
    """Tell whether this is the name that every student's file has, or that of a copy of it."""
    copy = f"(copy of )?{re.escape(assignment)}(-submission)?{_COPY}?"
    return bool(re.fullmatch(copy, label, re.IGNORECASE))


def left_behind(files: list[ListedFile], earlier: list[ListedFile]) -> list[str]:
    """List the `earlier` code that is not among `files`, and imports one or is imported by one."""
    now = {entry.name: entry for entry in files if entry.is_code}
    missing = [entry for entry in earlier if entry.is_code and entry.name not in now]
    if not missing:
        return []
    modules = {stem(name) for name in now}
    imported = {module for entry in now.values() for module in _imports(entry)}
    # A helper that is still imported has its main file beside it, under a new name.
    unused = modules - imported
    needed = (e for e in missing if stem(e.name) in imported or _imports(e) & unused)
    return sorted({entry.name for entry in needed})


def _imports(entry: ListedFile) -> set[str]:
    """Find the words after `import` or `from`, in a script or in a notebook's JSON."""
    with suppress(Damaged, Refused):
        data = entry.read()
        words = re.findall(rb"import (\w+)", data) + re.findall(rb"from (\w+)(?:\.| import)", data)
        return {word.decode() for word in words}
    return set()
