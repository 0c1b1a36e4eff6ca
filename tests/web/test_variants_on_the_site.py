"""Variants on the site: each student's own handout, tests, hints and model answer."""

import io
import re
import shutil

import pytest
from coins import GENERAL, NAMES, Coins, by_value, script_in, solved, values_in
from serving import Server, links_in, pdf, wait_until_settled
from still_site import still_site

pytestmark = pytest.mark.full

ANSWER = "\n# %% [markdown]\n# ### Your answer: Making it fair\n# Toss twice.\n"
# No named mistake is like this, and both Cy and Dot make it.
SLIP = GENERAL.replace("p**n", "(1 - p) ** n")


def handout(visitor):
    response = visitor.get("/work/coins/handout.zip")
    assert "filename=coins.zip" in response.headers["Content-Disposition"]
    return script_in(io.BytesIO(response.content))


def upload(visitor, code):
    return visitor.checked(visitor.upload({"coins.py": code + ANSWER}, name="coins"))


@pytest.fixture(scope="module")
def term(tmp_path_factory):
    """Ada has typed in her own bias, and Ben has uploaded her file. Eve has joined late.

    `receipts` has what each of them saw.
    """
    office = Coins.make(tmp_path_factory.mktemp("variants") / "course")
    office.list_class(*NAMES)
    office.links = links_in(office.run("invite", "--roster", "class.csv"))
    with Server(office.root, "--jobs", "1") as server:
        server.visitor(server.link).do("/course/coins/", "open")
        wait_until_settled(office)
        office.roster(*NAMES, "eve", "flo")
        office.links |= links_in(office.run("invite", "eve", "flo"))
        visitors = {each: server.visitor(link) for each, link in office.links.items()}
        office.scripts = {each: handout(visitors[each]) for each in (*NAMES, "eve")}
        office.p = {each: values_in(script)[1] for each, script in office.scripts.items()}
        own = solved(office.scripts["ada"], by_value(office.p["ada"]))
        work = {"ada": own, "ben": own, "eve": by_value(office.p["eve"]), "flo": own}
        work |= {each: solved(office.scripts[each], SLIP) for each in ("cy", "dot")}
        office.receipts = {}
        for student, code in work.items():
            visitors[student].page("/work/")  # The assignment's page would give Flo a variant.
            office.receipts[student] = upload(visitors[student], code)
        wait_until_settled(office)
    assert "Traceback" not in server.errors
    return office


@pytest.fixture
def site(term, tmp_path):
    office = Coins(shutil.copytree(term.root, tmp_path / "course"))
    office.links = term.links
    with still_site(office) as served:
        yield served


def key_of(site, student):
    return site.office.sql(f"SELECT key FROM students WHERE label = '{student}'")[0][0]


def test_each_student_downloads_the_handout_that_was_released_for_them(term):
    assert {each: term.script(each) for each in NAMES}.items() < term.scripts.items()


def test_a_late_joiner_keeps_the_variant_of_their_first_download(site, term):
    assert {handout(site.as_("eve")) for _ in range(5)} == {term.scripts["eve"]}


def test_the_same_file_meets_each_senders_own_public_tests(term):
    assert "Passed" in term.receipts["ada"]
    assert "Failed" not in term.receipts["ada"]
    assert "Failed" in term.receipts["ben"]
    assert f"Multiply {term.p['ben']} by itself." in term.receipts["ben"]
    assert "This work began as the handout of variant" in term.receipts["ben"]


def test_the_same_file_meets_each_senders_own_hidden_tests(term):
    scores = term.column("score")
    assert (scores["ada"], scores["ben"], scores["eve"]) == ("5", "0", "5")


def test_public_results_are_not_kept_for_code_whose_variant_has_changed(site, term):
    site.office.run("settle", "coins", "ben", "--variant", values_in(term.scripts["ada"])[0])
    receipts = {}
    for student in ("ada", "ben"):
        visitor = site.as_(student)
        visitor.page("/work/coins/")
        receipts[student] = visitor.upload({"fairness.pdf": pdf("Twice")}, name="coins").text
    assert [each for each in receipts if "waits for the public" in receipts[each]] == ["ben"]


def test_a_marker_sees_the_students_values_and_edits_the_rubric_for_everybody(site, term):
    page = site.staff.page(f"/mark/coins/questions/fairness/{key_of(site, 'ben')}")
    p = term.p["ben"]
    assert f"<code>p = {p}</code>" in page
    assert f"Each order has probability {p} (1 - {p})." in page
    assert f"<span>Shows that both orders have probability {p}" in page
    assert 'value="Shows that both orders have probability {{ p }}' in page


def test_published_feedback_has_the_students_values_and_names_nobody_else(site, term):
    site.office.run("mark", "coins", "ben", "fairness", "pairs")
    site.office.run("publish", "coins")
    page = site.as_("ben").page("/work/coins/feedback")
    assert f"both orders have probability {term.p['ben']}" in page
    assert not re.search(r"\{\{|right for variant|\bada\b|Ada", page)
    assert "right for variant" in site.office.column("flags")["ben"]  # Staff are told.


def test_work_with_no_variant_is_settled_on_the_publish_page(site):
    assert 'id="unsettled-variant"' in site.staff.page("/course/coins/publish")
    ((flo,),) = site.office.sql("SELECT person FROM students WHERE label = 'flo'")
    refused = site.staff.post("/course/coins/publish", "variant", person=flo, variant="nine")
    assert "Give a number from 1 to 4" in refused.text
    done = site.staff.do("/course/coins/publish", "variant", person=flo, variant=2)
    assert 'id="unsettled-variant"' not in done.text
    assert values_in(handout(site.as_("flo")))[0] == 2


def test_a_mistake_that_is_named_in_one_variant_is_known_in_another(site):
    page = site.staff.page(f"/mark/coins/work/{key_of(site, 'cy')}/")
    assert "Variant" in page
    site.office.run("export", "coins", "--to", "json", status=None)
    lines = (site.office.folder / "grades.json").read_text().splitlines()
    (behaviour,) = re.findall(r'"behaviour": "(\w+)"', next(x for x in lines if '"cy"' in x[:20]))
    group = f"/mark/coins/groups/all_heads/{behaviour}"
    site.staff.do(group, "name", label="tails", sentence="These are all tails.")
    site.staff.do("/course/coins/", "grade")
    site.run_jobs()
    assert "These are all tails." in site.office.page("dot")


def test_handouts_with_new_parameters_are_not_released_past_the_sites_tests(site):
    site.office.edit("variants.py", "{", '{"n": rng.integers(5, 99), ')
    site.office.edit("coins.py", "p = 0.25", "p = 0.25\nn = 10")
    assert "Use `ltgrade open coins`" in site.office.release(status=1)


def test_the_site_draws_the_variants_afresh(tmp_path):
    office = Coins.make(tmp_path)
    office.roster("ada")
    office.release()
    office.edit("variants.py", "(11, 45)", "(55, 90)")
    with still_site(office) as site:
        assert "Draw the variants afresh" in site.staff.page("/course/coins/")
        site.staff.do("/course/coins/", "redraw")
        assert "no earlier handout holds" in site.run_jobs()
    assert office.given()["ada"][1] >= 0.55


def test_the_site_keeps_the_variants_that_have_work(site):
    assert "Draw the variants afresh" not in site.staff.page("/course/coins/")
    site.staff.do("/course/coins/", "redraw")
    said = site.run_jobs()
    assert "cannot be drawn afresh" in said
    assert "--redraw" not in said


def test_a_redraw_of_an_open_assignment_reaches_the_sites_tests(tmp_path):
    office = Coins.make(tmp_path)
    office.roster("ada")
    office.run("open", "coins", "--jobs", 1)
    office.edit("variants.py", "(11, 45)", "(55, 90)")
    office.release("--redraw")
    number, p = office.given()["ada"]
    values = f"SELECT json_extract(manifest, '$.variants[{number - 1}].p') FROM bundles"
    assert office.sql(f"{values} JOIN assignments ON bundle = digest") == [(p,)]
