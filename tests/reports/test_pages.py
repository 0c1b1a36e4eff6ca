"""Both pages, as headless Chromium shows them."""

from dataclasses import replace

import pytest
from browser import opened

from autograder.gradebook.grades.final_grade import FinalGrade, Mark
from autograder.gradebook.grades.late_policy import Policy, Term
from autograder.gradebook.grades.term import AssignmentShare, term_grade
from autograder.reports import class_page as overview_module
from autograder.reports.feedback_page import feedback_page
from autograder.reports.student_line import student_line
from autograder.reports.term_page import TermLine, term_page
from autograder.result import (
    Detail,
    ExerciseResult,
    Location,
    Outcome,
    Rate,
    Result,
    Status,
    TestResult,
)
from autograder.spec import Exercise, Spec

HOSTILE = "</title></pre></script>\"'><img src=x onerror=alert(1)><script>alert(2)</script>{{7*7}}"
SPEC = Spec(
    "hw",
    "Concentration",
    (
        Exercise("tail", "A tail bound", 4, ("Both tails.",)),
        Exercise("mean", "Means", 6, ("Root",)),
    ),
)
RATE = Rate([4, 16], [0.2, 0.05], [0.2, 0.1], [0.18, 0.09], [0.22, 0.11], -0.5, -1, -1.1, -0.9)


def class_page(spec, rows, **options):
    return overview_module.class_page(spec, list(map(student_line, rows)), **options)


def exercise(index, outcome=Outcome.PASSED, diagnosis="", **failure):
    """A public and a hidden test with the same outcome."""
    spec = SPEC.exercises[index]
    tests = tuple(
        TestResult(kind, f"A {kind} test", kind == "hidden", spec.points / 2, outcome, **failure)
        for kind in ("public", "hidden")
    )
    return ExerciseResult(spec.name, spec.title, spec.points, tests, diagnosis[:5], diagnosis)


def graded(student, tail=None, mean=None, **fields):
    result = Result("hw", Status.GRADED, (tail or exercise(0), mean or exercise(1)))
    return replace(
        FinalGrade(student, "", result, result.score, 10, page=f"{student}.html"), **fields
    )


def ungraded(student, status, reason="Because."):
    return graded(student, result=Result.ungraded(SPEC, status, reason), final=None)


def hostile():
    text = HOSTILE + "\x1b[31m\u202e\ud800" + "W" * 300
    broken = exercise(
        0,
        Outcome.ERROR,
        text,
        reason=text,
        detail=Detail(*[text] * 5),
        location=Location(text, 2, 3, text),
        rate=replace(RATE, x_label=HOSTILE),
    )
    marks = (Mark("why", text, 1, 2, text), Mark("mean", text, 1, 6, text, True))
    words = dict.fromkeys(["name", "lateness", "submitted_at", "checksum", "comment"], text)
    row = graded(text, broken, marks=marks, flags=(text,), notes=(text,), **words)
    return replace(row, page='a #?%"é.html')


@pytest.fixture(scope="module")
def tab():
    with opened() as page:
        yield page


@pytest.fixture
def show(tab, tmp_path):
    """Open a page from disk. Any dialog, error, policy violation or request fails the test."""
    events = []

    def record(event):
        if not getattr(event, "url", "").endswith(".html"):
            events.append(event)
        if hasattr(event, "dismiss"):
            event.dismiss()

    def open_page(html):
        (tmp_path / "page.html").write_text(html, encoding="utf-8")
        tab.goto((tmp_path / "page.html").as_uri())
        return tab

    kinds = ("dialog", "pageerror", "console", "request")
    for kind in kinds:
        tab.on(kind, record)
    open_page.events = events
    yield open_page
    for kind in kinds:
        tab.remove_listener(kind, record)
    assert events == []


def both_pages(row):
    return {
        "feedback": feedback_page(SPEC, row),
        "class": class_page(SPEC, [row], notices=[HOSTILE]),
    }


@pytest.mark.parametrize("which", ["feedback", "class"])
def test_hostile_text_stays_text_and_fits_a_phone(show, which):
    page = show(both_pages(hostile())[which])
    assert HOSTILE + r"\x1b[31m\u202e\ud800" in page.inner_text("main")
    assert page.locator("img, main script").count() == 0
    assert page.evaluate("document.documentElement.scrollWidth") <= 360


@pytest.mark.parametrize("which", ["feedback", "class"])
def test_the_policy_would_stop_a_script_that_got_through(show, which):
    html = both_pages(graded("ada"))[which]
    page = show(html.replace("<main>", "<main><script>document.title = 'ran'</script>"))
    assert page.title() != "ran"
    assert "Content Security Policy" in show.events.pop().text


def test_the_colours_follow_the_readers_theme(show):
    page, colours = show(feedback_page(SPEC, graded("ada"))), set()
    for scheme in ("dark", "light"):
        page.emulate_media(color_scheme=scheme)
        colours.add(page.evaluate("getComputedStyle(document.body).backgroundColor"))
    assert len(colours) == 2


def test_feedback_explains_each_lost_point_once(show):
    failure = {"reason": "It shrinks too fast.", "location": Location("hw.py", 2, 7, "return 1/n")}
    row = graded(
        "ada",
        mean=exercise(1, Outcome.FAILED, "You divide by n.", rate=RATE, **failure),
        **{"final": 3, "penalty": 1, "lateness": "Two hours late.", "checksum": "0123456789ab"},
        **{"notes": ("x.pdf was not used.",), "comment": "See me."},
    )
    page = show(feedback_page(SPEC, row))
    text = page.inner_text("main")
    for words in [
        *("3 / 10", "It shrinks too fast.", "You divide by n.", "hw.py, cell 2, line 7"),
        *("return 1/n", "Root", "Two hours late.", "0123456789ab", "x.pdf", "See me."),
    ]:
        assert text.count(words) == 1, words
    assert "Both tails." not in text
    assert page.locator("h2").all_inner_texts() == ["Means", "A tail bound"]
    assert page.locator("#exercise-mean svg").first.is_visible()


def test_backticks_mark_code_and_nothing_else(show):
    page = show(feedback_page(SPEC, graded("ada", comment="Use `<b>rng` here.")))
    assert page.locator("#grade code").all_inner_texts() == ["<b>rng"]


def test_hand_marks_show_beside_what_the_tests_gave(show):
    marks = (Mark("tail", "A tail bound", 3, 4, "Nearly.", True), Mark("why", "Why?", None, 2))
    row = graded("ada", exercise(0, Outcome.FAILED), marks=marks, final=9, max_final=12)
    page = show(feedback_page(SPEC, row))
    assert all(w in page.inner_text("#exercise-tail") for w in ("3 / 4", "tests gave 0", "Nearly."))
    assert "Not marked yet" in page.inner_text("#question-1")
    assert page.inner_text(".total") == "9 / 12 points so far"


def test_a_grade_that_was_set_by_hand_waits_for_no_mark(show):
    marks = (Mark("why", "Why", None, 2), Mark("final", "Final grade", 9, 12, override=True))
    page = show(feedback_page(SPEC, graded("ada", marks=marks, final=9, max_final=12)))
    assert page.inner_text(".total") == "9 / 12 points"


def test_hidden_inputs_and_staff_flags_are_not_in_the_file():
    failed = exercise(0, Outcome.FAILED)
    tests = tuple(replace(test, detail=Detail(f"{test.id}-input")) for test in failed.tests)
    row = graded("ada", replace(failed, tests=tests), flags=("staff-only",))
    plain, revealing = feedback_page(SPEC, row), feedback_page(SPEC, row, show_hidden=True)
    assert ("public-input" in plain, "hidden-input" in plain) == (True, False)
    assert ("hidden-input" in revealing, "staff-only" in revealing) == (True, False)


@pytest.mark.parametrize("status", [status for status in Status if status is not Status.GRADED])
def test_ungraded_work_never_reads_as_a_zero(show, status):
    page = show(feedback_page(SPEC, replace(ungraded("ada", status), final=0)))
    assert page.inner_text(".total") == "Not graded"
    assert "0 /" not in page.inner_text("main")


def test_a_fault_in_one_exercise_shows_no_score_hint_or_trace(show):
    fault = exercise(1, Outcome.GRADER_FAULT, reason="trace", detail=Detail(message="trace"))
    result = Result("hw", Status.GRADER_FAULT, (exercise(0), fault), "trace")
    page = show(feedback_page(SPEC, graded("ada", result=result, final=None)))
    assert "4 / 4" in page.inner_text("#exercise-tail")
    assert not any(words in page.inner_text("main") for words in ("0 /", "trace", "Root"))


@pytest.fixture
def overview(show):
    one_sided = exercise(0, Outcome.FAILED, "One tail only.")
    rows = [
        graded("s10", name="Zoë Quill"),
        ungraded("s3", Status.MISSING),
        graded("s2", one_sided, flags=("Two files hold answers.",)),
        graded("s1", one_sided, exercise(1, Outcome.FAILED, "Divides by n.")),
        ungraded("s4", Status.GRADER_FAULT),
    ]
    return show(class_page(SPEC, iter(rows)))


def test_the_class_page_counts_only_graded_work(overview):
    assert overview.locator(".figures dd").all_inner_texts() == [
        "3 of 5",
        "4",
        "6 / 10",
        "5.3 / 10",
    ]
    counts = overview.locator(".column").all_text_contents()
    assert counts == ["1", "", "", "", "", "", "1", "", "", "1"]
    assert overview.locator(".rate strong").all_inner_texts() == ["33%", "66%"]
    assert overview.locator("#mistakes .number").all_inner_texts() == ["2", "1"]
    tags = overview.locator("#attention .tag").all_inner_texts()
    assert tags == ["Grader fault", "Flagged", "Low grade", "No submission"]


def test_the_table_sorts_and_searches(overview):
    students = overview.locator("#students tbody th:visible")
    for heading, order in [
        ("Student", "s1 s2 s3 s4 s10"),
        ("Score", "s1 s2 s10 s3 s4"),
        ("Score", "s10 s2 s1 s3 s4"),
    ]:
        overview.get_by_role("button", name=heading).press("Enter")
        assert students.all_inner_texts() == order.split()
    overview.fill("#search", "quill ZOE")
    assert (students.all_inner_texts(), overview.inner_text("#shown")) == (["s10"], "1 of 5 shown")


def test_a_big_class_shows_its_first_rows_but_searches_all(show):
    page = show(class_page(SPEC, (graded(f"s{number}") for number in range(410))))
    assert page.inner_text("#shown") == "400 of 410 shown"
    page.fill("#search", "s409")
    assert page.locator("#students tbody th:visible").all_inner_texts() == ["s409"]
    page.fill("#search", "")
    page.press("#more", "Enter")
    assert page.locator("#students tbody tr").count() == 410


def test_a_link_reaches_a_page_with_an_awkward_name(show, tmp_path):
    row = hostile()
    (tmp_path / "feedback").mkdir()
    (tmp_path / "feedback" / row.page).write_text(feedback_page(SPEC, row), encoding="utf-8")
    page = show(class_page(SPEC, [row]))
    with page.expect_navigation():
        page.locator("#students a").press("Enter")
    assert page.title().startswith("Concentration: feedback for </title>")


def test_a_class_with_nothing_graded(show):
    assert "0 of 0" in show(class_page(SPEC, [])).inner_text(".figures")
    assert "Median" not in show(class_page(SPEC, [ungraded("a", Status.EMPTY)])).inner_text("main")


def test_the_weakest_students_need_attention_lowest_first(show):
    rows = [graded(f"s{final}", final=final) for final in (4, 9, 1)]
    links = show(class_page(SPEC, rows)).locator("#attention a")
    assert links.all_inner_texts() == ["s1", "s4"]


@pytest.fixture
def marked(show):
    why = Exercise("why", "Why it works", 2)
    override = Mark("tail", "A tail bound", 3, 4, override=True, author="tam")
    rows = [
        graded(
            "ada", exercise(0, Outcome.FAILED), marks=(override, Mark("why", why.title, 1.5, 2))
        ),
        graded("ben", marks=(Mark("why", why.title, None, 2),)),
    ]
    return show(class_page(SPEC, rows, questions=[why]))


def test_the_columns_have_the_names_of_the_exercises_and_questions(marked):
    headings = marked.locator("#students thead th:visible").all_inner_texts()
    assert [heading.split()[0] for heading in headings[-3:]] == ["tail", "mean", "why"]


def test_overrides_and_written_marks_show_in_the_table(marked):
    cells = marked.locator("#students tbody tr").first.locator("td")
    assert cells.all_inner_texts()[-3:] == ["3", "6", "1.5"]
    assert marked.get_attribute("td.by-hand", "title") == "Set by tam; the tests gave 0"


def test_whoever_is_still_to_be_marked_is_named(marked):
    assert marked.inner_text("#attention .cases").split() == [
        "To",
        "mark",
        "Why",
        "it",
        "works",
        "ben",
    ]


def test_back_from_a_feedback_page_keeps_the_sort_and_the_search(show, tmp_path):
    rows = [graded(student) for student in ("a1", "a2", "b1")]
    (tmp_path / "feedback").mkdir()
    (tmp_path / "feedback/a2.html").write_text(feedback_page(SPEC, rows[1]), encoding="utf-8")
    page = show(class_page(SPEC, rows))
    page.get_by_role("button", name="Student").dblclick()
    page.fill("#search", "1")
    page.evaluate("location.href = 'feedback/a2.html'")
    page.wait_for_url("**/a2.html")
    page.go_back()
    assert page.locator("#students tbody th:visible").all_inner_texts() == ["b1", "a1"]
    assert page.input_value("#search") == "1"


def test_an_excused_student_is_told_so_and_sees_no_zero(show):
    page = show(feedback_page(SPEC, replace(ungraded("ada", Status.MISSING), excused=True)))
    assert page.inner_text(".total") == "Excused"
    assert "contact" not in page.inner_text("main")


def test_the_term_page_names_who_is_behind_and_keeps_text_as_text(show):
    def line(student, *finals):
        parts = [
            AssignmentShare(f"week_{n}", Policy(), 10, final) for n, final in enumerate(finals)
        ]
        return TermLine(student, HOSTILE, term_grade(parts, Term()), {"week_0": hostile().page})

    lines = [line("ada", 9, 10), line("ben", 9, None), line(HOSTILE, 1, 2)]
    page = show(term_page(HOSTILE, lines[0].term_grade.parts, Term(), lines, [HOSTILE]))
    assert page.locator("#behind .cases .number").all_inner_texts() == ["15%", "45%"]
    assert "No grade for week_1." in page.inner_text("#behind")
    assert page.locator("img, main script").count() == 0
    assert page.evaluate("document.documentElement.scrollWidth") <= 360
