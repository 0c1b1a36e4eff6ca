"""A class of seven in two sections, and what its members do about their teams."""

import html
import re

from serving import links_in

ROSTER = """student,name,email,section
ada,Ada Quill,ada@example.edu,A
ben,Ben Moss,ben@example.edu,A
cy,Cy Reed,cy@example.edu,B
dot,Dot Hazel,dot@example.edu,B
eve,Eve Ash,eve@example.edu,A
fay,Fay Birch,fay@example.edu,B
gus,Gus Thorn,gus@example.edu,B
"""
OWN = "/work/mini/team"
STAFF = "/course/mini/teams"


def with_seven(mid_term, folder):
    """Ada, Ben and Cy have handed in alone. Teams of two are allowed."""
    office = mid_term.copied(folder)
    office.run("roster", office.write("roster.csv", ROSTER))
    office.links |= links_in(office.run("invite", "eve", "fay", "gus"))
    office.deadline("2099-01-01T12:00:00", "team_size = 2\n")
    return office


def words(page):
    """The text of a page or a response, without its markup."""
    main = getattr(page, "text", page).partition("<main")[2]
    return " ".join(html.unescape(re.sub(r"<[^>]*>", "", main)).split())


def code_of(visitor, name="mini"):
    return re.search(r'name="own-code" value="([^"]+)"', visitor.page(f"/work/{name}/team"))[1]


def start(visitor, name="mini"):
    visitor.do(f"/work/{name}/team", "start")
    return code_of(visitor, name)


def leave(visitor):
    team = re.search(r'name="team" value="(\d+)"', visitor.page(OWN))[1]
    return visitor.do(OWN, "leave", team=team)


def apply(staff, preview):
    fields = dict(re.findall(r'name="(preview|seen)" value="(\w+)"', preview.text))
    return staff.post(STAFF, "apply", **fields)


def teams(office, name="mini"):
    """The ids of each team's members, by the team's name, as the command lists them."""
    found = re.findall(
        r"^(?!In no team)(\S.*?)(?: \(\d+ attempts?\))?: (.*)", office.run("teams", name), re.M
    )
    return {team: re.findall(r"(\w+) \(", members) for team, members in found}
