"""The command that looks for copies."""

from pathlib import Path
from typing import Annotated

import typer

from ..text import count, say
from ..workflows.grading.opened import opened
from .common import GRADES, CourseOption, Name, OutOption, say_lines

app = typer.Typer()

_SHOWN_FINDINGS = 10
_SHOWN_MEMBERS = 5
_SHOWN_PAIRS = 5


@app.command()
def similar(
    name: Name,
    earlier: Annotated[
        list[Path] | None,
        typer.Option(
            "--earlier",
            metavar="PATH",
            help="An earlier term's gradebook, or its folder, which is only read. Repeat it for "
            "each term.",
        ),
    ] = None,
    out: OutOption = GRADES,
    course: CourseOption = None,
) -> None:
    """List work that is like others' or like the model answers. No grade changes."""
    from ..workflows.grading.similar import write_similar
    from ..workflows.grading.similar.findings import COPIES
    from ..workflows.grading.similar.pairs import SIMILAR

    with opened(name, out, course) as grades:
        outcome = write_similar(grades, earlier=earlier or ())
    findings = outcome.summary.findings
    say_lines(outcome.summary.notices)
    for number, finding in enumerate(findings[:_SHOWN_FINDINGS], 1):
        say(f"{number}. {finding.title}: {count(finding.students, 'student')}")
        for member in finding.members[:_SHOWN_MEMBERS]:
            items = ", ".join(member.items[:2])
            if more := member.items[2:]:
                items += f" and {len(more)} more"
            shared = count(member.shared, finding.unit)
            say(f"   {member.label} shares {shared} with {member.like}: {items}")
        if rest := finding.members[_SHOWN_MEMBERS:]:
            say(f"   And {sum(len(member.people) for member in rest):,} more.")
    if pairs := [pair for pair in outcome.pairs if not pair.finding][:_SHOWN_PAIRS]:
        say("The most alike pairs that are in no group together:")
        say_lines(f"   {pair.similarity:.3f}  {pair.label}" for pair in pairs)
    say(f"Wrote {grades.folder / COPIES}, with {count(len(findings), 'finding')}.")
    say(f"Wrote {grades.folder / SIMILAR}, with {count(len(outcome.pairs), 'pair')}.")
    say("Short right answers are often alike. Read both before you conclude anything.")
