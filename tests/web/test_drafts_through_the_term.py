"""Drafts at the deadline, after a new release, in a team, and in a trial by staff."""

import shutil
from datetime import datetime, timedelta, timezone

import pytest
import time_machine
from classes import gradescope
from coins import Coins, values_in
from downloads import write
from drafting import AREA, DICE, PERIMETER, SOLVED, Tab
from office import POLICY, copy_assignment
from published import last_change
from serving import MODEL_ANSWER, ROSTER, links_in, pdf, wait_for
from still_site import still_site

pytestmark = pytest.mark.full


def hours_ago(hours):
    return (datetime.now(timezone.utc) - timedelta(hours=hours)).replace(microsecond=0)


def set_deadline(office, time, more=""):
    office.deadline(f"{time:%Y-%m-%dT%H:%M:%S}Z", more)


def backdate(office, hours):
    """Make every edit so far older."""
    then, recently = (hours_ago(each).isoformat(" ") for each in (hours, 0.5))
    office.sql(f"UPDATE draft_edits SET at = '{then}' WHERE at > '{recently}'")


def grade(office):
    office.write("inbox/ada.py", f"{AREA}\n{DICE}")
    said = office.grade()
    return said, office.rows()


@pytest.fixture
def dot(still):
    """Dot had the area right five hours ago, and the deadline was three hours ago."""
    tab = Tab(still.as_("dot"))
    tab.save({"code:area": AREA})
    backdate(still.office, 5)
    set_deadline(still.office, hours_ago(3))
    return tab


def test_the_site_hands_in_a_draft_that_fell_due_while_it_was_down(stopped, dot):
    with stopped.serve():
        wait_for(lambda: stopped.sql("SELECT 1 FROM uploads WHERE automatic"))
        stopped.settle()
    row = stopped.rows()["dot"]
    assert (row["score"], row["final"]) == ("4", "4")
    assert "handed in for you at the deadline" in dot.look()["standing"]


def test_what_was_typed_after_the_deadline_is_not_handed_in_as_on_time(stopped, dot):
    dot.save({"code:dice_mean": DICE})
    said, rows = grade(stopped)
    assert ("Handed in 1 draft" in said, rows["dot"]["score"]) == (True, "4")
    assert dot.look()["differs"]
    assert "Handed in" not in grade(stopped)[0]


def test_typing_across_the_deadline_leaves_the_text_that_stood_at_it(stopped, still):
    tab = Tab(still.as_("dot"))
    tab.save({"code:area": AREA})
    deadline = datetime.fromisoformat(stopped.sql("SELECT at FROM draft_edits")[0][0])
    set_deadline(stopped, deadline)
    wait_for(lambda: hours_ago(0) > deadline)
    tab.save({"code:area": PERIMETER})
    assert grade(stopped)[1]["dot"]["score"] == "4"


def test_an_export_does_not_call_a_due_draft_missing(stopped, dot):
    stopped.run("export", "mini", "--to", "csv")
    assert stopped.column("status")["dot"] == "pending"


def test_no_draft_is_handed_in_for_one_who_has_an_attempt_or_has_answered_nothing(stopped, still):
    Tab(still.as_("ben")).save(SOLVED)
    Tab(still.as_("dot")).save({"own:1:": "print(1)"})
    backdate(stopped, 5)
    set_deadline(stopped, hours_ago(3))
    rows = grade(stopped)[1]
    assert (rows["ben"]["score"], rows["dot"]["status"]) == ("6", "missing")


def test_an_extension_moves_the_time_at_which_a_draft_is_handed_in(stopped, dot):
    stopped.run("extend", "mini", "dot", "2d")
    assert grade(stopped)[1]["dot"]["status"] == "missing"


def test_after_a_later_extension_the_draft_is_handed_in_again(stopped, dot):
    grade(stopped)
    dot.save({"code:dice_mean": DICE})
    backdate(stopped, 2)
    stopped.run("extend", "mini", "dot", "2h")
    row = grade(stopped)[1]["dot"]
    assert (row["score"], row["final"]) == ("10", "10")


def test_an_extension_that_is_undone_makes_no_unchanged_draft_late(stopped, dot):
    stopped.run("extend", "mini", "dot", "2h")
    extension = last_change(stopped)
    grade(stopped)
    stopped.run("mark", "mini", "dot", "area", "3")
    stopped.run("undo", "mini", extension)
    assert grade(stopped)[1]["dot"]["final"] == "3"


@pytest.mark.parametrize("attempt", ["latest", "best"])
def test_a_deadline_that_is_moved_back_takes_the_draft_as_it_stood_then(stopped, dot, attempt):
    dot.save({"code:dice_mean": DICE})
    backdate(stopped, 2)
    finals = []
    for hours in (1, 3, 1):
        set_deadline(stopped, hours_ago(hours), f'attempt = "{attempt}"\n')
        finals.append(grade(stopped)[1]["dot"]["final"])
    assert finals == ["10", "4", "10"]


def test_a_press_just_after_the_deadline_does_not_make_a_due_draft_late(stopped, dot):
    dot.hand_in()
    assert grade(stopped)[1]["dot"]["final"] == "4"


def test_a_late_photograph_is_added_to_a_draft_that_was_due(stopped, dot):
    dot.visitor.page("/work/mini/")
    receipt = dot.visitor.upload({"why.pdf": pdf("a")})
    assert "does not count yet" in receipt.text
    assert grade(stopped)[1]["dot"]["final"] == "4"


def photograph_before_the_deadline(office, dot, more=""):
    set_deadline(office, hours_ago(-1))
    dot.visitor.page("/work/mini/")
    dot.visitor.upload({"why.pdf": pdf("a")})
    then = hours_ago(4).isoformat()
    office.sql(f"UPDATE attempts SET submitted_at = '{then}' WHERE source = 'dot'")
    promise = dot.look()["standing"]
    set_deadline(office, hours_ago(3), more)
    return promise


@pytest.mark.parametrize("attempt", ["latest", "best"])
def test_a_photograph_alone_goes_in_with_the_draft(stopped, dot, attempt):
    promise = photograph_before_the_deadline(stopped, dot, f'attempt = "{attempt}"\n')
    assert grade(stopped)[1]["dot"]["final"] == "4"
    assert "go in at the deadline" in promise
    assert "This draft is handed in, as attempt 2" in dot.look()["standing"]
    assert "Handed in" not in grade(stopped)[0]
    answers = "SELECT digest FROM answers JOIN attempts a ON a.id = attempt WHERE source = 'dot'"
    uploaded, handed_in = stopped.sql(f"{answers} AND question = 'why'")
    assert uploaded == handed_in != ("",)


def test_a_mark_on_the_photograph_stays_when_the_draft_joins_it(stopped, dot):
    photograph_before_the_deadline(stopped, dot)
    set_deadline(stopped, hours_ago(-1))
    stopped.run("mark", "mini", "dot", "why", "2")
    set_deadline(stopped, hours_ago(3))
    assert grade(stopped)[1]["dot"]["final"] == "6"


def test_closing_early_holds_back_the_grade_of_a_photograph_whose_draft_is_to_come(stopped, dot):
    photograph_before_the_deadline(stopped, dot)
    set_deadline(stopped, hours_ago(-1))
    stopped.run("close", "mini")
    assert "draft is yet to be handed in" in stopped.run("settle", "mini")


def test_late_code_says_what_it_costs_a_draft_that_joined_a_photograph(stopped, dot):
    photograph_before_the_deadline(stopped, dot, 'attempt = "best"\n')
    grade(stopped)
    dot.save(SOLVED)
    assert "up to 1.3 of the 13 points" in dot.press().json()["warnings"][0]


def test_a_press_before_a_new_deadline_makes_the_draft_the_students_own_attempt(stopped, dot):
    grade(stopped)
    stopped.run("extend", "mini", "dot", "2d")
    dot.hand_in()
    assert dot.look()["standing"] == "This draft is handed in, as attempt 2."


def test_a_wrong_file_in_an_early_download_does_not_keep_the_draft_out(stopped, dot):
    set_deadline(stopped, hours_ago(-1))
    stopped.write("inbox/dot.py", "def knn(x): ...")
    grade(stopped)
    set_deadline(stopped, hours_ago(3))
    assert grade(stopped)[1]["dot"]["final"] == "4"


def test_a_draft_that_was_handed_in_goes_with_its_writer_when_ids_are_separated(stopped, still):
    stopped.write("roster.csv", (stopped.root / "roster.csv").read_text() + "eve,Eve Fir,\n")
    stopped.links |= links_in(stopped.run("invite", "--roster", "roster.csv"))
    Tab(still.as_("eve")).save({"code:area": AREA})
    stopped.run("link", "eve", "dot")
    backdate(stopped, 5)
    set_deadline(stopped, hours_ago(3))
    grade(stopped)
    stopped.run("separate", "eve", "dot")
    rows = grade(stopped)[1]
    assert (rows["dot"]["status"], rows["eve"]["score"]) == ("missing", "4")


def test_a_student_who_is_dropped_is_promised_no_hand_in(stopped, dot):
    set_deadline(stopped, hours_ago(-1))
    assert "go in at the deadline" in dot.look()["standing"]
    stopped.run("drop", "mini", "dot")
    assert "go in at the deadline" not in dot.look()["standing"]


@pytest.mark.parametrize("attempt", ["latest", "best"])
def test_it_gives_way_to_earlier_and_worse_work_that_came_through_the_lms(stopped, dot, attempt):
    set_deadline(stopped, hours_ago(3), f'attempt = "{attempt}"\n')
    grade(stopped)
    stopped.write("inbox/dot.py", PERIMETER)
    assert grade(stopped)[1]["dot"]["score"] == "0"


def test_a_late_hand_in_first_says_what_it_costs(stopped, dot):
    grade(stopped)
    dot.save(SOLVED)
    reply = dot.press().json()
    (warning,) = reply["warnings"]
    assert "10% off" in warning and "up to 1.3 of the 13 points" in warning
    set_deadline(stopped, hours_ago(30))
    assert "50% off" in dot.press(reply["agree"]).json()["warnings"][0]


def test_a_missing_handout_stops_the_export_and_loses_nothing(stopped, dot):
    shutil.rmtree(stopped.root / "dist")
    assert "ltgrade release mini" in stopped.run("export", "mini", "--to", "csv", status=1)
    stopped.run("release", "mini")
    assert grade(stopped)[1]["dot"]["score"] == "4"


def test_a_closed_draft_can_be_read_and_not_changed(stopped, still):
    tab = Tab(still.as_("dot"))
    tab.save(SOLVED)
    assert "1 student began a draft" in stopped.run("close", "mini")
    assert tab.send({"code:area": PERIMETER}).status_code == 422
    assert tab.press().status_code == 422
    assert (tab.cells, tab.state["may_edit"]) == (SOLVED, False)


def test_a_new_release_brings_its_text_and_keeps_the_students(stopped, still):
    tab = Tab(still.as_("dot"))
    tab.save({"code:area": AREA, "code:given-show": "def show():\n    print('mine')"})
    stopped.edit("mini.py", "One exact exercise", "A mended sentence")
    stopped.edit("mini.py", "show()", "display()")
    stopped.run("open", "mini", "--jobs", "1")
    script = tab.download("script").decode()
    assert all(text in script for text in ("A mended sentence", AREA, "print('mine')"))


def test_a_team_has_one_draft_and_each_member_keeps_their_earlier_one(stopped, still):
    cy = Tab(still.as_("cy"))
    cy.save({"answer:why": "Alone."})
    members = "  - :name: Cy Reed\n    :sid: cy\n  - :name: Dot Hazel\n    :sid: dot\n"
    metadata = f"submission_1:\n  :submitters:\n{members}  :created_at: 2020-01-01 00:00:00.0 Z\n"
    stopped.write("export/submission_metadata.yml", metadata)
    stopped.write("export/submission_1/mini.py", PERIMETER)
    stopped.grade("export")
    dot = Tab(still.as_("dot"))
    dot.save({"code:area": AREA})
    assert cy.cells == {"code:area": AREA}
    assert cy.restore(cy.earlier()[0]) == dot.cells == {"answer:why": "Alone."}


def test_one_who_changes_team_keeps_its_draft_as_they_left_it(stopped, still):
    def join(team, day):
        members = (f"{each},,{each}@example.edu" for each in team)
        write(gradescope((PERIMETER.encode(), *members), day=day), stopped.root / f"day{day}")
        stopped.grade(f"day{day}")

    join(["cy", "dot"], 1)
    cy = Tab(still.as_("cy"))
    dot = Tab(still.as_("dot"))
    cy.save({"answer:why": "Ours."})
    join(["ben", "cy"], 2)
    dot.save({"code:area": AREA})
    assert "under Earlier drafts" in cy.look()["standing"]
    assert [cy.restore(each) for each in cy.earlier()] == [{"answer:why": "Ours."}]


def test_a_draft_of_only_questions_comes_back_with_its_own_cells(empty):
    question = '[[questions]]\nname = "why"\ntitle = "Why it works"\npoints = 3\n'
    empty.write("solutions/essay/assignment.toml", f'version = 1\ntitle = "Essay"\n{question}')
    empty.write("solutions/essay/essay.py", f"# %%\nimport math\n{MODEL_ANSWER}")
    empty.links = links_in(empty.run("invite", "--roster", "roster.csv"))
    empty.run("open", "essay", "--jobs", "1")
    with still_site(empty) as site:
        tab = Tab(site.as_("dot"), "essay")
        draft = {"own:2:code:given-math": "print(math.pi)", "answer:why": "So."}
        tab.save(draft)
        assert tab.replace({"essay.ipynb": tab.download("notebook")}).status_code == 200
        assert tab.cells == draft
        tab.hand_in()
        assert not tab.look()["differs"]


@pytest.fixture(scope="module")
def coins(tmp_path_factory):
    """Ada, Ben, Cy and Dot have a variant each."""
    office = Coins.make(tmp_path_factory.mktemp("coins") / "course")
    office.write("roster.csv", ROSTER)
    office.links = links_in(office.run("invite", "--roster", "roster.csv"))
    office.run("open", "coins", "--jobs", "1")
    with still_site(office) as site:
        yield site


def bias(tab):
    return values_in(tab.download("script").decode())[1]


def test_another_students_script_brings_all_but_their_values(coins):
    ada = Tab(coins.as_("ada"), "coins")
    ben = Tab(coins.as_("ben"), "coins")
    own = bias(ben)
    theirs = ada.download("script").decode().replace(f"p = {bias(ada)}", f"p = {bias(ada)}\nq = 1")
    assert "replaced by your own values" in ben.replace({"coins.py": theirs}).text
    assert (bias(ben), list(ben.cells.values())) == (own, ["q = 1"])


def test_a_draft_is_graded_on_its_students_variant_at_the_deadline(coins):
    office = coins.office
    for student in ("cy", "dot"):
        tab = Tab(coins.as_(student), "coins")
        tab.save({"code:variance": f"variance = {bias(tab) * (1 - bias(tab))}"})
    backdate(office, 5)
    office.write("policy.toml", f"{POLICY.replace('mini', 'coins')}deadline = {hours_ago(3)}")
    office.write("inbox/ada.py", "variance = 0")
    office.grade()
    assert office.column("score").items() > {"cy": "2", "dot": "2"}.items()


def test_a_quiz_shows_and_hands_in_its_students_own_variant(coins):
    coins.office.write("policy.toml", f"{POLICY.replace('mini', 'coins')}minutes = 30")
    ben = coins.as_("ben")
    assert ben.get("/work/coins/handout.zip").status_code == 403
    ben.do("/work/coins/", "start")
    tab = Tab(ben, "coins")
    tab.save({"code:variance": "variance = 0.2"})
    variant = values_in(tab.download("script").decode())[0]
    with time_machine.travel(hours_ago(-1)):
        assert "Handed in 1 draft" in coins.office.run("quiz", "coins")
    assert coins.office.sql("SELECT variant FROM uploads ORDER BY attempt")[-1] == (variant,)


@pytest.mark.parametrize("first", ["two", "part"])
def test_an_assignment_of_several_notebooks_is_read_on_its_page_and_has_no_draft(empty, first):
    copy_assignment(empty, "two")
    folder = empty.solution.with_name("two")
    script = (folder / "two.py").read_text()
    (folder / "two.py").unlink()
    cut = script.index("# %% [markdown]\n# ## The mean")
    (folder / f"{first}.py").write_text(script[:cut])
    (folder / "rest.py").write_text(f"import numpy as np\n\n{script[cut:]}")
    manifest = folder / "assignment.toml"
    manifest.write_text(f'notebooks = ["{first}", "rest"]\n{manifest.read_text()}')
    empty.run("invite", "--roster", "roster.csv")
    with still_site(empty) as site:
        page = site.staff.page("/try/two/")
        assert "A rectangle of width" in page and "six-sided dice" in page
        assert not Tab(site.staff, "two").state["may_edit"]


def test_staff_try_an_assignment_that_was_never_opened_and_make_no_row(stopped, still):
    copy_assignment(stopped, "next")
    marker = still.as_("Tam")
    assert "A rectangle of width" in marker.page("/try/next/")
    tab = Tab(marker, "next")
    assert (tab.save(SOLVED)["may_hand_in"], tab.press().status_code) == (False, 422)
    assert stopped.sql("SELECT name FROM assignments") == [("mini",)]
    dot = still.as_("dot")
    assert dot.get("/try/next/").status_code == 403
    assert dot.get("/work/next/draft/").status_code == 404


def test_a_trial_by_staff_is_never_handed_in(stopped, still):
    Tab(still.staff).save(SOLVED)
    backdate(stopped, 5)
    set_deadline(stopped, hours_ago(3))
    said, rows = grade(stopped)
    assert "Handed in" not in said
    assert list(rows) == ["ada", "ben", "cy", "dot"]
    assert rows["dot"]["status"] == "missing"


def test_the_instructor_chooses_the_feedback_also_before_opening(stopped, still):
    copy_assignment(stopped, "next")
    for name in ("mini", "next"):
        assert 'value="public" checked' in still.staff.page(f"/course/{name}/")
        assert (
            'value="full" checked'
            in still.staff.do(f"/course/{name}/", "feedback", feedback="full").text
        )
    assert (stopped.root / "policy.toml").read_text().count('feedback = "full"') == 2


def test_a_draft_is_handed_in_for_a_student_whom_the_assignment_has_not_met(empty):
    office = empty
    copy_assignment(office, "first")
    office.write("inbox/ada.py", AREA)
    office.run("grade", "first", "inbox", "--jobs", "1")
    office.run("open", "mini", "--jobs", "1")
    office.links = links_in(office.run("invite", "ada"))
    assert office.rows() == {}
    with still_site(office) as site:
        Tab(site.as_("ada")).save({"code:area": AREA})
    backdate(office, 5)
    set_deadline(office, hours_ago(3))
    office.run("export", "mini", "--to", "csv")
    assert office.column("status") == {"ada": "pending"}


def test_publishing_before_the_deadline_holds_back_one_who_has_only_a_draft(stopped, still):
    set_deadline(stopped, hours_ago(-5))
    dot = still.as_("dot")
    Tab(dot).save(SOLVED)
    assert "yet to be handed in, at the deadline (1): dot" in stopped.run("publish", "mini")
    assert "make it earlier" in still.staff.page("/course/mini/publish")
    assert "make it earlier" in stopped.run("settle", "mini")
    assert dot.get("/work/mini/feedback").status_code == 404


def test_slip_days_are_not_spent_on_a_draft_that_is_handed_in_at_the_deadline(stopped, dot):
    policy = (stopped.root / "policy.toml").read_text()
    stopped.write("policy.toml", f"{policy}[term]\nslip_days = 2\n")
    assert grade(stopped)[1]["dot"]["final"] == "4"
    dot.save(SOLVED)
    (warning,) = dot.press().json()["warnings"]
    assert "which leaves 1" in warning and "costs 1 slip day" in warning


def test_a_teams_draft_is_handed_in_once_and_for_both(stopped, still):
    members = "  - :name: Dot Hazel\n    :sid: dot\n  - :name: Eve Ash\n    :sid: eve\n"
    stopped.run("roster", stopped.write("roster.csv", f"{ROSTER}eve,Eve Ash,eve@example.edu\n"))
    metadata = f"submission_1:\n  :submitters:\n{members}  :created_at: 2020-01-01 00:00:00.0 Z\n"
    stopped.write("export/submission_metadata.yml", metadata)
    stopped.write("export/submission_1/notes.xyz", "Not yet.")
    stopped.grade("export")
    Tab(still.as_("dot")).save({"code:area": AREA})
    backdate(stopped, 5)
    set_deadline(stopped, hours_ago(3))
    said, rows = grade(stopped)
    assert ("Handed in 1 draft " in said, rows["dot"]["final"], rows["eve"]["final"]) == (
        True,
        "4",
        "4",
    )


def test_a_draft_stays_with_its_student_when_the_download_that_named_them_is_taken_back(empty):
    empty.write("inbox/ben.py", AREA)
    empty.grade("inbox", "--roster", empty.write("first.csv", "student\nada\nben\n"))
    empty.links = links_in(empty.run("invite", "ada"))
    empty.run("roster", "roster.csv")
    empty.run("open", "mini", "--jobs", "1")
    with still_site(empty) as site:
        tab = Tab(site.as_("ada"))
        tab.save(SOLVED)
        before = empty.sql("SELECT identity FROM links ORDER BY id LIMIT 1")
        empty.run("undo", "mini", "d1")
        assert empty.sql("SELECT identity FROM links ORDER BY id LIMIT 1") != before
        assert tab.cells == SOLVED
