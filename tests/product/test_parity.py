"""Whatever staff can do to a running course, they can do both on the site and by a command.

The workflows are found in the source: each is a function of `workflows` that leads to a write.
"""

import re
from functools import cached_property

import pytest
from call_graph import CallGraph, sources

from autograder.gradebook.people.persons import STUDENT
from autograder.web import app

ONLY_BY_COMMAND = {
    "site.life.restore.restore": "It makes a course, so there is no site yet.",
    "site.life.backup.back_up": "The site has no paths: it keeps backups, to be downloaded.",
    "site.life.next_term.start_next_term": "The site gives the same course as a download.",
    "site.released.take_released": "It is the site's Release, once the handout is written.",
    "site.workspace.at_deadline.catch_up": "A running site hands in due drafts by itself.",
    "site.invite.revoke_students": "It finds students by id. The site has a button for each.",
    "marking.line_comments.comment_on_line": "It finds a line by number. The site shows the lines.",
}
ONLY_ON_THE_SITE = {
    # In a terminal, a file is edited.
    "site.set_policy.set_rules": "Edit policy.toml.",
    "site.schedule_form.save": "Edit policy.toml.",
    "site.course_settings.set_course": "Edit course.toml.",
    "site.adding.add_assignment": "Write assignment.toml, or use `new`.",
    "site.renaming.set_title": "Edit assignment.toml.",
    "site.renaming.set_name": "Rename the folder, and then use `rename`.",
    "site.removing.remove_from_course": "Use `remove`, and move the folder.",
    "marking.name_mistake.name_mistake": "Edit mistakes.py.",
    "site.life.daily.delete_backup": "Delete the file.",
    # A command does the same thing by a shorter way.
    "site.queueing": "A command does its job at once. The jobs themselves are compared.",
    "site.life.daily.ask_for_backup": "`backup` writes one at once.",
    "site.opening.Releasing.release": "`release` writes the handout, and then takes it up.",
    "site.hidden_inputs.show_hidden_inputs": "`grade --show-hidden` says it at each grading.",
    "grading.similar.earlier": "`similar --earlier` names the terms at each comparison.",
    "grading.people.discard_roster": "`roster` applies one at once, or the next replaces it.",
    "site.lti.set_up.link_course": "It needs a launch. `lms add --context` links by an id.",
    "marking.on_site": "It is `mark`, with a guard against a page that is out of date.",
    "marking.wrong_answers.mark_group": "`mark --sheet` marks many at once.",
    # Staff can try an assignment as a student, which changes nothing for the class.
    "site.workspace": "In a terminal, `check` does that.",
}
# Reading does these too. They store only what follows from the rest.
BOOKKEEPING = (
    "gradebook.opening",
    "gradebook.grades.assignment_grades.open_grades",
    "gradebook.store.stored_files.get_listing",
    "workflows.grading.standings.refresh",
)

SOURCES = sources("cli", "web", "workflows", "gradebook")
WRITING_SQL = re.compile(r"\s*(INSERT|UPDATE|DELETE) ")
WRITING_CALLS = {"write_file", "replacing", "write_text", "write_bytes", "rename", "unlink"}
WRITING_CALLS |= {"copyfile", "copytree", "rmtree"}
ROLES = {part.import_name.removeprefix("autograder."): app._PARTS[part][0] for part in app._PARTS}
STAFFS_PARTS = [part for part, roles in ROLES.items() if roles and STUDENT not in roles]
# `demo` and `serve` lead to the whole site.
STARTING = ("cli.grade.demo", "cli.grade._serve_demo", "web.server", "web.app")
JOBS = "workflows.site.job_runner.JobRunner._do"


class Ways:
    """The workflows of one version of the source, and who can reach each."""

    def __init__(self, changed=None):
        self.graph = CallGraph(SOURCES | (changed or {}))

    @cached_property
    def workflows(self):
        """To make an entry for the history is to write, as one function records every kind."""
        graph = self.graph
        entries = graph.within("gradebook.store.entries")
        kinds = graph.leading_to({"gradebook.store.entries.Entry"}) & entries
        writers = {
            name
            for name, each in graph.definitions.items()
            if any(map(WRITING_SQL.match, each.texts))
            or any(call.rpartition(".")[2] in WRITING_CALLS for call in each.calls)
        }
        writers |= {
            name
            for name in graph.within("workflows")
            for call in graph.definitions[name].calls
            if graph.resolve(graph.homes[name], call) in kinds
        }
        found = graph.leading_to(writers, avoiding=graph.within(*BOOKKEEPING))
        found &= graph.within("workflows")
        return {name for name in found if graph.definitions[name].is_function and "._" not in name}

    def by_command(self, without=()):
        return self._reached(self.graph.within("cli"), without)

    def on_the_site(self, without=()):
        """The job runner is where the site's own buttons lead, by way of a table."""
        return self._reached(self.graph.within(*STAFFS_PARTS, "web.site", JOBS), without)

    def _reached(self, starts, without):
        avoiding = self.graph.within(*STARTING, *(f"workflows.{each}" for each in without))
        return self.graph.reached_from(starts, avoiding) & self.workflows

    def gaps(self):
        """Return what only a command can do and what only the site can, but for the exceptions."""
        return (
            self.by_command(without=ONLY_BY_COMMAND) - self.on_the_site(),
            self.on_the_site(without=ONLY_ON_THE_SITE) - self.by_command(),
        )

    def needless_exceptions(self):
        sides = (
            (ONLY_BY_COMMAND, self.by_command() - self.on_the_site()),
            (ONLY_ON_THE_SITE, self.on_the_site() - self.by_command()),
        )
        return [
            name
            for exceptions, one_sided in sides
            for name in exceptions
            if not self.graph.within(f"workflows.{name}") & one_sided
        ]


@pytest.fixture(scope="module")
def ways():
    return Ways()


def edited(module, old, new):
    assert old in SOURCES[module]
    return Ways({module: SOURCES[module].replace(old, new)})


def test_the_commands_and_the_site_reach_the_same_workflows(ways):
    assert ways.gaps() == (set(), set())


def test_every_exception_is_still_needed(ways):
    assert ways.needless_exceptions() == []


def test_every_other_workflow_is_a_students_or_runs_beside_the_site(ways):
    """So none is left out because the graph has missed the way to it."""
    graph = ways.graph
    others = graph.reached_from(graph.within(*ROLES, *STARTING))
    assert ways.workflows - ways.by_command() - ways.on_the_site() - others == set()


def test_a_form_that_is_taken_away_is_a_gap():
    planted = edited("web.grades", "marks.drop(", "print(")
    assert planted.gaps() == ({"workflows.marking.marks.drop"}, set())


def test_a_command_that_is_taken_away_is_a_gap():
    planted = edited("cli.more_time", "quizzes.undo_start(", "print(")
    assert planted.gaps() == (set(), {"workflows.site.quizzes.undo_start"})


def test_a_new_workflow_with_only_a_command_is_a_gap():
    planted = Ways(
        {
            "workflows.wipe": "def wipe(book):\n    book.execute('DELETE FROM marks')",
            "cli.wipe": "def wipe():\n    from ..workflows import wipe as w\n    w.wipe(None)",
        }
    )
    assert planted.gaps() == ({"workflows.wipe.wipe"}, set())


def test_an_exception_whose_gap_is_closed_is_found():
    command = "from ..workflows.grading import people\ndef discard():\n    people.discard_roster()"
    assert Ways({"cli.discard": command}).needless_exceptions() == ["grading.people.discard_roster"]
