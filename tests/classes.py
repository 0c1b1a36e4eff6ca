"""What the tests of people share: rosters, small downloads, and whose a link is."""

from downloads import write
from office import WORK, table
from serving import links_in

from autograder.gradebook.opening import open_book
from autograder.gradebook.site.links import holder

TEN, SIX, FOUR = WORK.values()
CANVAS = "Student,ID,SIS User ID,SIS Login ID,Section,mini (1)\nPoints Possible,,,,,12\n"
WORKSHEET = (
    "Identifier,Full name,Email address,Status,Group,Grade,Maximum Grade,Feedback comments\n"
)


def hand_in(office, files, *options, name="mini"):
    """Grade a new zip of `files`. The first is download0.zip."""
    number = len(list(office.root.glob("download*")))
    path = write(files, office.root, "zip", f"download{number}")
    return office.run("grade", name, path, "--jobs", 1, *options)


def listing(office, *rows, header="student,name,email"):
    return office.write("roster.csv", "\n".join([header, *rows]))


def enrol(office, *rows, header="student,name,email", status=0):
    return office.run("roster", listing(office, *rows, header=header), status=status)


def answer(office, said, command):
    """Run the `link` or the `separate` that a message offers first."""
    offered = next(part for part in said.split("`") if part.startswith(f"ltgrade {command} "))
    return office.run(*offered.split()[1:])


def gradescope(*teams, day=1):
    """An export's files. A team is its code and then its members, each as "id,name,address"."""
    files = {}
    metadata = ""
    for number, (code, *members) in enumerate(teams, 100 * day):
        files[f"submission_{number}/mini.py"] = code
        metadata += f"submission_{number}:\n  :submitters:\n"
        for member in members:
            student, name, email = member.split(",")
            metadata += f"  - :name: {name}\n    :sid: '{student}'\n    :email: {email}\n"
        metadata += f"  :created_at: 2026-03-0{day} 15:30:00.000000000 Z\n"
    return files | {"submission_metadata.yml": metadata.encode()}


def finals(office):
    """Each row's final grade, by the student's name where they have one."""
    return {row["name"] or student: row["final"] for student, row in office.rows().items()}


def sent_to_canvas(office, *options):
    """The rows of the file for Canvas, below its headings. It may have been refused."""
    office.run("export", "mini", "--to", "canvas", "--partial", *options, status=None)
    path = office.folder / "canvas.csv"
    return table(path)[2:] if path.exists() else []


def invite(office, *students):
    return links_in(office.run("invite", *students))


def signs_in(office, link):
    """The number of the person whom a link signs in, or None."""
    with open_book(office.out) as book:
        user = holder(book, link.rpartition("/")[2])
    return user and user.person


def publish(office):
    """Publish the grades as the tests give them."""
    office.run("settle", "mini", "--accept", "no-answer")
    return office.run("publish", "mini", status=None)
