"""The handout's notebook in a real kernel, in a folder that holds nothing else, as in Colab."""

import io
import shutil
import zipfile
from pathlib import Path

import nbformat
import pytest
from jupyter_client import KernelManager
from kinds import fill, split_in_two
from office import MINICOURSE, QUESTION, Office

from autograder.course import find_course
from autograder.course.handout.contents import handout_files, handout_zip
from autograder.engine.source import make_plan, wanted
from autograder.handed_in.written import PROMPT

pytestmark = pytest.mark.full

ANSWERS = {"area": "return width * height", "dice_mean": "return rng.integers(1, 7, n).mean()"}
NO_STAFF = "import sys; sys.modules.update(autograder=None, lt_reference=None)"


class Runtime:
    """A kernel that starts in an empty folder, and the browser in front of it."""

    def __init__(self, folder, assignment):
        self.content, self.browser = folder / "content", folder / "browser"
        for each in (self.content, self.browser / "chosen", self.browser / "downloads"):
            each.mkdir(parents=True)
        self.handout, self._files = handout_zip(assignment), handout_files(assignment)
        self._manager = None

    def start(self, in_colab=True):
        self.stop()
        self._manager = KernelManager()
        self._manager.start_kernel(cwd=self.content)
        self._client = self._manager.client()
        self._client.start_channels()
        self._client.wait_for_ready(120)
        self._client.execute(NO_STAFF, silent=True)
        if in_colab:
            stand_in = str(Path(__file__).with_name("colab_stand_in.py"))
            install = f"__import__('runpy').run_path({stand_in!r})['install']"
            self._client.execute(f"{install}({str(self.browser)!r})", silent=True)

    def stop(self):
        if self._manager:
            self._client.stop_channels()
            self._manager.shutdown_kernel()
            self._manager = None

    def open(self, name="mini.ipynb"):
        """Solve a notebook in the browser, and return its code cells."""
        notebook = nbformat.reads(self._files[name], 4)
        for cell in notebook.cells:
            cell.source = fill(cell.source, ANSWERS).replace(PROMPT, "Expectation is linear.")
        nbformat.write(notebook, self.browser / "open.ipynb")
        return [cell.source for cell in notebook.cells if cell.cell_type == "code"]

    def choose(self, name, content):
        (self.browser / "chosen" / name).write_bytes(content)

    def run(self, source, cell_id=None):
        """Run a cell, and return all the text that it shows. Colab sends its id like this."""
        content = {"code": source, "silent": False, "stop_on_error": False}
        request = self._client.session.msg("execute_request", content)
        request["metadata"] = {"colab": {"cell_id": cell_id or source}}
        self._client.shell_channel.send(request)
        shown = ""
        while True:
            message = self._client.get_iopub_msg(timeout=120)
            if message["parent_header"].get("msg_id") != request["header"]["msg_id"]:
                continue
            output = message["content"]
            if output.get("execution_state") == "idle":
                return shown
            assert "traceback" not in output, "\n".join(output["traceback"])
            shown += output.get("text", "") + output.get("data", {}).get("text/plain", "")

    def packed(self):
        with zipfile.ZipFile(self.browser / "downloads/mini-submission.zip") as archive:
            return sorted(set(archive.namelist()) - {"ltgrade-submission.json"})


@pytest.fixture
def office(tmp_path):
    office = Office(shutil.copytree(MINICOURSE, tmp_path / "course"))
    office.append("assignment.toml", QUESTION)
    return office


@pytest.fixture
def start(office, tmp_path, request):
    def start(in_colab=True):
        runtime = Runtime(tmp_path, find_course(office.root).assignment("mini"))
        request.addfinalizer(runtime.stop)
        runtime.start(in_colab)
        return runtime

    return start


def test_run_all_checks_and_downloads_a_zip_that_earns_full_points(start, office):
    runtime = start()
    runtime.choose("mini.zip", runtime.handout)
    shown = " ".join("".join(map(runtime.run, runtime.open())).split())
    assert "Choose mini.zip" in shown
    assert "dice_mean 1/1 passed" in shown
    assert "Warning" not in shown
    assert runtime.packed() == ["mini-colab.ipynb"]

    office.write("inbox/ada.zip", (runtime.browser / "downloads/mini-submission.zip").read_bytes())
    office.grade()
    assert [office.rows()["ada"][name] for name in ANSWERS] == ["4", "6"]
    assert "Expectation is linear." in office.page("ada")


def test_a_wrong_upload_can_be_put_right_and_a_restart_needs_none(start):
    runtime = start()
    set_up = runtime.open()[0]
    assert "That was not the handout" in runtime.run(set_up)  # The upload is cancelled.
    runtime.choose("mini.zip", b"a download that failed")
    assert "That was not the handout" in runtime.run(set_up)

    # Safari unzips a download, and the student zips it again, here with its enclosing folder.
    zipfile.ZipFile(io.BytesIO(runtime.handout)).extractall(runtime.browser / "home/week 1")
    shutil.make_archive(runtime.browser / "chosen/mini", "zip", runtime.browser / "home")
    assert "Ready" in runtime.run(set_up)

    runtime.start()
    assert runtime.run(set_up).startswith("Ready")


def test_an_edited_cell_replaces_its_earlier_run(start):
    runtime = start()
    runtime.choose("mini.zip", runtime.handout)
    runtime.run(runtime.open()[0])
    runtime.run("def area(w, h):\n    return w * h", cell_id="one")
    assert "1/1" in runtime.run("lt.check('area')")
    runtime.run("def rectangle(w, h):\n    return w * h", cell_id="one")
    assert "Run the cell that defines area" in runtime.run("lt.check('area')")


def test_a_browser_that_does_not_answer_leads_to_the_way_by_hand(start):
    runtime = start()
    runtime.choose("mini.zip", runtime.handout)
    runtime.run(runtime.open()[0])
    folder = runtime.content / "handout/mini"
    (runtime.browser / "open.ipynb").rename(folder / "mini (1).ipynb")
    assert f"drag that file into {folder} in the Files panel" in runtime.run("lt.submit()")
    assert list((runtime.browser / "downloads").iterdir()) == []
    runtime.run("lt.submit('mini (1).ipynb')")
    assert runtime.packed() == ["mini (1).ipynb"]


def test_another_notebook_and_a_pdf_are_packed_from_the_handouts_folder(start, office):
    split_in_two(office.root)
    runtime = start()
    runtime.choose("mini.zip", runtime.handout)
    runtime.open("shapes.ipynb")
    shapes = (runtime.browser / "open.ipynb").read_bytes()
    *cells, submit = runtime.open("dice.ipynb")
    for cell in cells:
        runtime.run(cell)
    (runtime.content / "handout/mini/shapes.ipynb").write_bytes(shapes)
    (runtime.content / "handout/mini/why.pdf").write_bytes(b"%PDF-1.4")
    assert "Warning" not in runtime.run(submit)
    assert runtime.packed() == ["mini-colab.ipynb", "shapes.ipynb", "why.pdf"]


def test_a_notebook_alone_outside_colab_says_what_to_do(start):
    runtime = start(in_colab=False)
    assert "Unzip the whole handout" in runtime.run(runtime.open()[0])


def test_the_set_up_cell_costs_a_wrong_answer_no_second_pass(office):
    assignment = find_course(office.root).assignment("mini")
    notebook = {"mini.ipynb": handout_files(assignment, solved=True)["mini.ipynb"]}
    plan = make_plan(notebook, "mini", wanted(assignment.spec))
    assert plan["answers"]["area"]["quick"]
    assert plan["notes"] == []


def test_the_set_up_cell_has_two_lines(office):
    files = handout_files(find_course(office.root).assignment("mini"))
    cells = nbformat.reads(files["mini.ipynb"], 4).cells
    assert len(next(c.source for c in cells if c.cell_type == "code").splitlines()) == 2


def test_the_set_up_cell_raises_no_doubt_about_what_an_exercise_forbids(office):
    manifest = office.root / "solutions/mini/assignment.toml"
    forbidding = 'points = 4\nforbid = ["numpy.prod"]'
    manifest.write_text(manifest.read_text().replace("points = 4", forbidding, 1))
    assignment = find_course(office.root).assignment("mini")
    notebook = {"mini.ipynb": handout_files(assignment, solved=True)["mini.ipynb"]}
    plan = make_plan(notebook, "mini", wanted(assignment.spec))
    assert (plan["flags"], plan["warnings"]) == ([], [])
