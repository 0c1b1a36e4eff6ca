"""The list of commands in `--help`, grouped by who uses them."""

from typing import Any

from typer.core import TyperGroup

GROUPS = {
    "To start": "demo init",
    "For students": "check submit",
    "For TAs who write assignments": "new catalogue import verify release",
    "For markers": "mark comment rubric regrades replay similar",
    "For instructors: grading": "grade extend received settle drop history undo export",
    "For instructors: people": "roster people link separate accommodate teams sections",
    "For instructors: the course site": "serve mail lms invite open quiz close publish",
    "For instructors: the term": "scores rename remove",
    "For instructors: the course's data": "backup restore erase next-term",
}


class GroupedByUser(TyperGroup):
    def format_commands(self, ctx: Any, formatter: Any) -> None:
        width = max(map(len, self.commands))
        for heading, names in GROUPS.items():
            with formatter.section(heading):
                formatter.write_dl(
                    [
                        (name.ljust(width), self.commands[name].get_short_help_str(200))
                        for name in names.split()
                    ]
                )
