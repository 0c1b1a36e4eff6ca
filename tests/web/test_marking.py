"""Markers who work at once, on work that may change under them."""

import json
import re
from concurrent.futures import ThreadPoolExecutor

import pytest
from hypothesis import given
from hypothesis import strategies as st
from office import AREA, DICE, PERIMETER
from serving import PDF, links_in, with_answer

from autograder.web.claims import Claims

pytestmark = pytest.mark.full

QUESTION = "/mark/mini/questions/why/"
HALVED = b"""import math
HALF = 0.5

def area(w, h):
    # By Dot.
    return math.prod([HALF, w, h])
"""


def answer_of(marker, name):
    return marker.get(re.search(rf'href="([^"]+)"><bdi>{name}', marker.page(QUESTION))[1])


def test_two_markers_at_once_mark_each_answer_once(site):
    roster = "student,name\n" + "".join(f"s{number},Made Up{number}\n" for number in range(12))
    links = links_in(site.run("invite", "--roster", site.write("more.csv", roster)))
    for student, link in links.items():
        site.server.visitor(link).upload({"mini.py": with_answer(AREA, student)})

    def work(name):
        marker = site.as_(name)
        page = marker.do(QUESTION, "next")
        while marker.path_of(page) != QUESTION:
            page = marker.mark(page, "linear", comment=name)
            assert page.status_code == 200, page.text

    with ThreadPoolExecutor() as threads:
        list(threads.map(work, ["Tam", "Uma"]))
    marks = site.sql("SELECT author, comment FROM marks JOIN changes c ON c.id = change")
    assert len(marks) == 15 and set(marks) == {("Tam", "Tam"), ("Uma", "Uma")}
    assert set(site.exported("why").values()) == {"2"}


@given(st.lists(st.tuples(st.sampled_from("abc"), st.permutations(range(4)), st.booleans())))
def test_no_answer_is_with_two_markers(steps):
    now, held = [0.0], {}
    claims = Claims(clock=lambda: now[0])
    for marker, answers, after_lunch in steps:
        if after_lunch:
            now[0] += 3600
            held.clear()
        held.pop(marker, None)
        claims.give_up(marker, "")
        free = next(answer for answer in answers if answer not in held.values())
        held[marker] = claims.take(marker, answers)
        assert held[marker] == free


def test_a_mark_never_overwrites_one_that_its_marker_has_not_seen(shared):
    tam, uma = shared.as_("Tam"), shared.as_("Uma")
    first, second = answer_of(tam, "Ada"), answer_of(uma, "Ada")
    assert "Tam may be marking it" in second.text
    tam.mark(first, "linear", comment="From Tam")
    refused = uma.mark(second, "end", comment="From Uma")
    assert refused.status_code == 422
    assert "From Tam" in refused.text and "From Uma</textarea>" in refused.text
    assert shared.exported("why")["ada"] == "2"
    uma.mark(refused, "end", comment="")
    assert shared.exported("why")["ada"] == "1"
    assert "From Tam" not in shared.page("ada")


def test_a_mark_stays_with_the_work_that_was_read(shared):
    tam = shared.as_("Tam")
    page = answer_of(tam, "Ben")
    shared.as_("ben").upload({"mini.py": with_answer(AREA, "Second thoughts.")})
    assert "mark it too" in tam.mark(page, "linear", "end").text
    assert "given before the latest work" in shared.exported("flags")["ben"]
    again = answer_of(tam, "Ben")
    assert "New work since the mark" in again.text and "Second thoughts." in again.text
    tam.mark(again, "end")
    assert "latest work" not in shared.exported("flags")["ben"]


@pytest.mark.parametrize(
    ("ticks", "points", "cause"),
    [
        ((), "", "Either tick"),
        (("end",), "2", "Either tick"),
        (("end", "none"), "", "Untick one"),
        (("gone",), "", "no item"),
        ((), "4", "out of range"),
    ],
)
def test_an_unclear_mark_is_refused_and_its_comment_kept(shared, ticks, points, cause):
    tam = shared.as_("Tam")
    response = tam.mark(answer_of(tam, "Cy"), *ticks, points=points, comment="Long comment")
    assert cause in response.text and "Long comment</textarea>" in response.text
    assert shared.exported("why")["cy"] == ""


def test_two_changes_to_a_rubric_both_stand(site):
    tam, uma = site.as_("Tam"), site.as_("Uma")
    path = tam.path_of(page := answer_of(tam, "Ada"))
    tam.mark(page, "linear")
    form = {"attempt": 1, "seen": 1, "was-worth-linear": "2", "worth-linear": "2"}
    form |= {"was-text-linear": "Uses linearity.", "text-linear": "Uses linearity."}
    tam.do(
        path, "rubric", **form | {"worth-linear": "1,5", "new-text": "Good start", "new-worth": 1}
    )
    uma.do(
        path, "rubric", **form | {"text-linear": "Adds.", "new-text": "Good end", "new-worth": 2}
    )
    assert site.run("rubric", "mini").splitlines()[1:] == [
        "  linear (1.5): Adds.",
        "  end (1): Concludes.",
        "  good (1): Good start",
        "  good2 (2): Good end",
    ]
    assert site.exported("why")["ada"] == "1.5"


def test_a_rubric_in_use_cannot_turn_into_one_of_deductions(stopped):
    stopped.run("mark", "mini", "ada", "why", "none")
    stopped.run("rubric", "mini", "why", "end", "--points", "0")
    assert "other sign" in stopped.run("rubric", "mini", "why", "linear", "--points=-1", status=1)
    assert stopped.column("why")["ada"] == "0"


def test_anonymous_marking_shows_no_name_id_or_file_name(stopped):
    stopped.write("course.toml", 'version = 1\ntitle = "Mini"\nanonymous_marking = true\n')
    with stopped.serve():
        crash = b"def area(width, height):\n    return 1 / 0\n"
        for student in ("ben", "dot"):
            stopped.as_(student).upload({"Ben Moss.py": crash, "Ben Moss why.pdf": PDF})
        stopped.settle()
        tam, seen, paths = stopped.as_("Tam"), [], ["/mark/"]
        for path in paths:
            response = tam.get(path)
            if "html" in response.headers["Content-Type"]:
                seen.append(re.sub(r'Said \w+\.|value="[^"]*"', "", response.text))
                found = re.findall(r'href="(/mark/[^"#]*)"', response.text)
                paths += [each for each in dict.fromkeys(found) if each not in paths]
            seen.append(response.headers.get("Content-Disposition", ""))
    assert any("/groups/" in path for path in paths) and "file-2.pdf" in "".join(seen)
    assert re.findall(r"(?i)\b(ada|ben|cy|dot|quill|moss|reed|hazel)\b", " ".join(seen)) == []


@pytest.fixture
def group(site):
    """The page of Cy's and Dot's answers, which are half of what they should be."""
    for student in ("cy", "dot"):
        site.as_(student).upload({"mini.py": HALVED + DICE})
    site.settle()
    return re.search(r'href="([^"]+/groups/[^"]+)"', site.as_("Tam").page("/mark/mini/"))[1]


def test_a_group_is_marked_only_as_it_was_seen(site, group):
    tam = site.as_("Tam")
    answers = re.findall(r'name="answers" value="([^"]+)"', tam.page(group))
    site.run("mark", "mini", "cy", "area", "3")
    assert tam.post(group, "mark", answers=answers, points="1").status_code == 422
    tam.do(group, "mark", answers=answers[1:], points="1", comment="Half of it.")
    site.run("export", "mini", "--to", "json")
    rows = json.loads((site.folder / "grades.json").read_text())["students"]
    assert [row["final"] for row in rows[2:]] == [9, 7]


def test_a_group_becomes_a_named_mistake_that_passes_the_gate(site, group):
    tam, sentence = site.as_("Tam"), 'That is a """triangle"""\\.'
    assert "small letters" in tam.post(group, "name", label="a b", sentence=sentence).text
    assert "Choose another" in tam.post(group, "name", label="perimeter", sentence=sentence).text
    tam.do(group, "name", label="halved", sentence=sentence)
    assert "Nothing was changed" in tam.post(group, "name", label="again", sentence="Twice.").text
    assert "By Dot" not in (site.solution / "mistakes.py").read_text()
    assert "4 mistakes caught" in site.run("verify", "mini")
    assert re.search(
        r"Tam, site\n  everyone: named the mistake area__halved", site.run("history", "mini")
    )


def mark_all(marker, *ticks, wrong):
    """Mark whatever the site offers, and return the answers that it offered."""
    page, offered = marker.do(QUESTION, "next"), []
    while marker.path_of(page) != QUESTION:
        offered += re.findall(r"<pre>(.*?)</pre>", page.text)
        page = marker.mark(page, *(["none"] if wrong in page.text else ticks))
    return sorted(offered)


def test_where_the_best_counts_each_attempt_that_could_win_is_marked(site):
    """Ada repeats her proof late. Ben mends his with worse code. Cy hands in the same again."""
    ada, ben, cy = map(site.as_, ("ada", "ben", "cy"))
    ben.upload({"mini.py": AREA + DICE})
    ben.upload({"mini.py": with_answer(PERIMETER + DICE, "Ben again.")})
    cy.upload({"mini.py": with_answer(AREA, "Said cy.")})
    ada.upload({"mini.py": with_answer(AREA + DICE, "Said ada.")})
    site.settle()
    site.deadline("2999-01-01 00:00:00", 'attempt = "best"\n')
    site.run("received", "mini", "ada", "2999-01-09 00:00", "--attempt", 2)
    site.run("mark", "mini", "ben", "area", "2", "--attempt", 3)
    site.settle()  # Ben's second attempt is graded only now that it could count.
    offered = mark_all(site.as_("Tam"), "linear", "end", wrong="Said ben.")
    assert offered == ["Ben again.", "Said ada.", "Said ben.", "Said cy."]
    assert site.exported("final") == {"ada": "13", "ben": "11", "cy": "7", "dot": ""}


def test_points_for_earlier_code_are_listed_until_they_are_set_again(site):
    site.run("mark", "mini", "ben", "area", "1")
    site.as_("ben").upload({"mini.py": AREA + DICE})
    site.settle()
    tam = site.as_("Tam")
    assert "1 score</a> set by hand" in site.as_("instructor").page("/course/mini/")
    page = tam.get(re.search(r'(?s)id="outdated".*?href="([^"]+)"', tam.page("/mark/mini/"))[1])
    tam.do(tam.path_of(page), "save", **{"points-area": "4", "seen-area": 1})
    assert 'id="outdated"' not in tam.page("/mark/mini/")
    assert site.exported("final")["ben"] == "10"


def test_a_comment_on_code_follows_that_code_when_two_people_are_separated(site):
    site.write("inbox/zed.py", AREA)
    site.grade()
    site.run("link", "zed", "dot")
    tam = site.as_("Tam")
    page = tam.get(re.search(r'href="([^"]+)"><bdi>Dot', tam.page("/mark/mini/"))[1])
    tam.do(tam.path_of(page), "save", **{"comment-1": "Well put."})
    site.run("separate", "zed", "dot")
    assert ["Well put." in site.page(student) for student in ("zed", "dot")] == [True, False]


def test_an_answer_to_a_request_is_refused_where_it_would_mislead(site):
    instructor, path = site.as_("instructor"), "/grades/mini/regrades"
    site.run("mark", "mini", "cy", "why", "end")
    instructor.do("/course/mini/", "publish")
    site.as_("cy").do("/work/mini/feedback", "regrade", item="why", reason="Look again.")
    site.run("mark", "mini", "cy", "final", "5")
    [(key,)] = site.sql("SELECT key FROM students WHERE label = 'cy'")
    form = {"key": key, "item": "why", "answer": "You are right."}
    assert "set by hand" in instructor.post(path, "answer", **form, points="3").text
    instructor.do(path, "answer", **form)
    late = instructor.post(path, "answer", **form | {"answer": "A long reply."})
    assert (late.status_code, "A long reply." in late.text) == (409, True)
