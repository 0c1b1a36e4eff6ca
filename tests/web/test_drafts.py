"""A draft is saved, restored, downloaded and replaced, and no text of it is lost."""

import json
import random

import nbformat
import pytest
from drafting import AREA, DICE, PERIMETER, SOLVED, Tab, notebook
from handing_in import answer_on, enrol, text_of
from serving import pdf, with_answer
from still_site import still_site

pytestmark = pytest.mark.full


@pytest.fixture(scope="module")
def running(mid_term, tmp_path_factory):
    office = mid_term.copied(tmp_path_factory.mktemp("drafts"))
    ids = enrol(office, 40)
    with still_site(office) as site:
        site.ids = ids
        yield site


@pytest.fixture
def tab(running):
    return Tab(running.as_(next(running.ids)))


def test_a_draft_holds_what_differs_from_the_handout(tab):
    stub = next(
        c for c in json.loads(tab.download("notebook"))["cells"] if "def area" in c["source"]
    )
    tab.save({"code:area": AREA, "own:1:code:area": "area(2, 3)"})
    assert tab.cells == {"code:area": AREA, "own:1:code:area": "area(2, 3)"}
    assert tab.save({"code:area": stub["source"], "own:1:code:area": None})["cells"] == {}


def test_nobody_reaches_another_students_draft(running, tab):
    tab.save({"answer:why": "mine " * 30})
    tab.save({"answer:why": "gone"})
    (address,) = tab.earlier()
    other = Tab(running.as_(next(running.ids)))
    assert "mine" in tab.visitor.page(address)
    assert (other.cells, other.visitor.get(address).status_code) == ({}, 404)


def test_two_tabs_in_different_cells_keep_both(tab):
    second = Tab(tab.visitor)
    tab.save({"code:area": AREA})
    state = second.save({"code:dice_mean": DICE})
    assert (state["conflicts"], state["cells"]) == ([], {"code:area": AREA, "code:dice_mean": DICE})


def test_the_later_of_two_tabs_in_one_cell_is_told_and_its_text_is_kept(tab):
    second = Tab(tab.visitor)
    tab.save({"code:area": AREA})
    for _ in range(2):
        state = second.send({"code:area": PERIMETER}).json()
    assert (state["conflicts"], state["cells"]) == (["code:area"], {"code:area": AREA})
    (refused,) = tab.earlier()
    assert tab.restore(refused) == {"code:area": PERIMETER}


def test_a_save_whose_reply_was_lost_can_be_sent_again(tab):
    assert tab.send({"code:area": AREA}).json()["cells"] == {"code:area": AREA}
    assert tab.save({"code:area": AREA})["conflicts"] == []


def test_text_that_was_deleted_a_moment_after_it_was_typed_can_be_restored(tab):
    tab.save({"answer:why": "A short proof."})
    tab.save({"answer:why": ""})
    assert tab.restore(tab.earlier()[0]) == {"answer:why": "A short proof."}


def test_text_that_was_pasted_over_can_be_restored(tab):
    tab.save({"answer:why": "A long proof. " * 10})
    tab.save({"answer:why": "Something else" * 10})
    assert tab.restore(tab.earlier()[0]) == {"answer:why": "A long proof. " * 10}


def test_no_line_ending_lets_an_answer_out_of_its_comment_in_the_script(tab):
    tab.save({"answer:why": "One\r\nTwo\rThree"})
    assert tab.download("script").endswith(b"# One\n# Two\n# Three\n")


def test_lines_like_the_handouts_headings_neither_begin_nor_end_an_answer(tab):
    text = "One\n\n### Your answer: Why it works\n\nTwo\n\n## Hand in\n\nThree"
    draft = {"code:area": f"{AREA}\n# Your answer: Why it works\n# Old", "answer:why": text}
    tab.save(draft)
    (shown,) = answer_on(tab.visitor, tab.visitor.page(tab.hand_in()))
    assert shown.replace("\N{WORD JOINER}", "") == text
    for kind, file in (("notebook", "mini.ipynb"), ("script", "mini.py")):
        tab.replace({file: tab.download(kind)})
        assert tab.cells == draft


@pytest.mark.parametrize(
    ("cells", "said"),
    [
        ({"pages:why": "[]"}, "no cell of this draft"),
        ({"text": "The area is anything."}, "no cell of this draft"),
        ({"code:area": "#" * 100_001}, "100,000 characters"),
        ({f"own:{n}:": "#" * 100_000 for n in range(6)}, "500,000 characters"),
    ],
)
def test_an_edit_that_cannot_be_kept_is_refused_whole(tab, cells, said):
    refusal = tab.send({"code:dice_mean": DICE, **cells})
    assert (refusal.status_code, tab.cells) == (422, {})
    assert said in refusal.json()["error"]


def test_a_session_that_has_ended_is_told_so_as_data(tab):
    tab.visitor.session.cookies.clear()
    refusal = tab.send({"code:area": AREA})
    assert (refusal.status_code, "link" in refusal.json()["error"]) == (401, True)


def test_the_preview_is_what_the_receipt_shows(tab):
    text = "Hence\n$$\na\n+ b\n$$\n<script>alert(1)</script>\nIn [0, 1] it holds."
    html = tab.ask("preview", {"question": "why", "text": text}).json()["html"]
    tab.save({"answer:why": text})
    assert "<math" in html and "<script" not in html
    assert html in tab.visitor.page(tab.hand_in())


@pytest.mark.parametrize(("kind", "file"), [("notebook", "mini.ipynb"), ("script", "mini.py")])
def test_a_downloaded_draft_comes_back_as_it_was(running, kind, file):
    code = ["%time area(1, 2)", "def f(:", "\u00e9 = 1", "import numpy as np", "# A remark"]
    prose = ["In [0, 1], $f$ is convex.", "%% of it", "# A heading", "  - a list", "caf\u00e9"]
    for seed in range(3):
        chance = random.Random(seed)
        tab = Tab(running.as_(next(running.ids)))
        anchors = chance.sample(["code:given-numpy", "code:area", "code:dice_mean"], 2)
        draft = {f"own:{n}:{after}": chance.choice(code) for n, after in enumerate(anchors)}
        draft |= {"code:area": AREA, "answer:why": "\n\n".join(["So", *chance.sample(prose, 3)])}
        tab.save(draft)
        saved = tab.download(kind)
        tab.save(dict.fromkeys(draft))
        assert tab.replace({file: saved}).status_code == 200
        assert tab.download(kind) == saved
        assert tab.cells["code:area"] == AREA


def test_the_downloaded_notebook_is_valid_and_can_check_itself(tab):
    tab.save(SOLVED)
    notebook = nbformat.reads(tab.download("notebook").decode(), as_version=4)
    nbformat.validate(notebook)
    assert {AREA, 'lt.check("area")', "lt.submit()"} <= {cell.source for cell in notebook.cells}


def test_a_script_with_no_cells_is_cut_up_in_its_own_order(tab):
    tab.replace({"work.py": f"import numpy as np\nSIDES = 6\n{AREA}\n\nLOW = 1\n{DICE}\n"})
    cells = tab.cells
    assert (cells["code:area"], cells["code:dice_mean"]) == (AREA, DICE)
    script = tab.download("script").decode()
    places = [script.index(text) for text in ("SIDES", AREA, "LOW", DICE)]
    assert places == sorted(places)


def test_an_exercise_that_was_moved_up_is_not_undone_by_its_stub(tab):
    assert b"raise NotImplementedError" in tab.download("script")
    tab.replace({"mini.py": f"# %%\n{DICE}\n# %%\n{AREA}\n"})
    assert b"raise NotImplementedError" not in tab.download("script")


def test_the_draft_that_an_upload_replaced_can_be_restored(tab):
    tab.save(SOLVED)
    tab.replace({"mini.py": PERIMETER})
    assert tab.cells["code:area"] == PERIMETER
    assert tab.restore(tab.earlier()[0]) == SOLVED


@pytest.mark.parametrize(
    "files",
    [
        {"mini.ipynb": '{"cells": [{"cell_type": "co'},
        {"other.py": "def knn(x): ..."},
        {"why.pdf": pdf("a")},
    ],
)
def test_a_file_that_is_no_work_for_this_assignment_replaces_nothing(tab, files):
    tab.save(SOLVED)
    refusal = tab.replace(files)
    assert (refusal.status_code, tab.cells) == (422, SOLVED)
    assert "the draft is as it was" in refusal.text


def test_a_helper_that_cannot_come_into_the_draft_is_named(tab):
    page = tab.replace({"mini.py": f"import tools\n{AREA}", "tools.py": "ONE = 1"})
    assert "tools.py does not come along" in page.text


def test_a_helper_that_the_notebook_writes_comes_along(tab):
    work = notebook("%%writefile tools.py\nONE = 1", "import tools", AREA)
    page = tab.replace({"mini.ipynb": work, "tools.py": "ONE = 1"})
    assert (page.status_code, "not come along" in page.text) == (200, False)


def test_answers_in_the_file_that_is_not_taken_are_named(tab):
    untouched = tab.download("script")
    page = tab.replace({"mini.ipynb": notebook(DICE), "mini.py": untouched})
    assert (page.status_code, "other answers" in page.text) == (200, False)
    page = tab.replace({"mini.ipynb": notebook(DICE), "mini.py": AREA})
    assert "mini.py has other answers" in page.text


def test_an_answer_that_colab_exported_as_a_string_is_pointed_out(tab):
    page = tab.replace({"mini.py": f'{AREA}\n\n"""### Your answer: Why it works\n\nSo.\n"""\n'})
    assert "Any answer to why is among the code" in page.text


def test_one_press_hands_in_a_whole_draft_and_a_second_makes_no_attempt(tab):
    assert tab.save(SOLVED)["differs"]
    receipt = tab.press().json()["receipt"]
    assert answer_on(tab.visitor, tab.visitor.page(receipt)) == ["It is *linear*."]
    assert tab.press().json()["receipt"] == receipt
    assert (tab.look()["differs"], tab.state["standing"]) == (
        False,
        "This draft is handed in, as attempt 1.",
    )
    assert tab.save({"code:area": PERIMETER})["differs"]
    assert not tab.save({"code:area": AREA})["differs"]


def test_hand_in_first_says_what_is_missing(tab):
    tab.save({"code:area": AREA})
    reply = tab.press().json()
    assert reply["warnings"] == [
        "Not started: “The mean of n dice”.",
        "Not answered: “Why it works”.",
    ]
    assert "handed nothing in" in text_of(tab.visitor.page("/work/mini/"))
    assert "receipt" in tab.press(reply["agree"]).json()


def test_a_draft_with_no_answer_is_not_handed_in(tab):
    tab.save({"own:1:": "print(1)"})
    assert "no answer yet" in tab.press().json()["error"]


def test_a_draft_that_another_tab_has_changed_is_not_handed_in_unseen(tab):
    tab.save(SOLVED)
    Tab(tab.visitor).save({"code:area": PERIMETER})
    assert "another tab" in tab.press().json()["error"]


def test_a_thin_draft_does_not_displace_a_good_upload_unasked(tab):
    tab.visitor.page("/work/mini/")
    tab.visitor.upload(
        {"mini.py": with_answer(f"{AREA}\n{DICE}".encode(), "So."), "why.pdf": pdf("a")}
    )
    assert "did not come from the draft" in tab.save({"code:area": AREA})["standing"]
    lacking = tab.press().json()["warnings"][-1]
    assert all(
        word in lacking for word in ("code for “The mean", "text for “Why", "files for “Why")
    )


def test_an_upload_that_is_loaded_into_the_draft_is_the_same_work(tab):
    tab.visitor.page("/work/mini/")
    receipt = tab.visitor.upload(
        {"mini.py": with_answer(AREA.encode(), "So."), "why.pdf": pdf("a")}
    )
    tab.restore(f"{tab.base}history/attempts/{receipt.url.split('/')[-2]}")
    assert (tab.state["differs"], len(tab.state["pages"]["why"])) == (False, 1)
    tab.save({"code:dice_mean": DICE})
    assert answer_on(tab.visitor, tab.visitor.page(tab.hand_in())) == ["So.", pdf("a")]


def test_the_downloaded_notebook_that_is_uploaded_is_known_as_the_draft(tab):
    assert tab.save(SOLVED)["differs"]
    tab.visitor.page("/work/mini/")
    tab.visitor.upload({"mini.ipynb": tab.download("notebook")})
    assert not tab.look()["differs"]
