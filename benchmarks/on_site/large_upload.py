"""Other students' pages, while one uploads a large notebook and reloads its receipt eight times."""

import base64
import io
import json
import multiprocessing
import os
import statistics
import time
from concurrent.futures import ProcessPoolExecutor

from PIL import Image
from serving import Visitor

from .classroom import HOME, NAME, Classroom, against, percentile_95
from .processes import peak_megabytes, queue_process

OTHERS = 4
RELOADS = 8
UPLOADS = 3
PAUSE_SECONDS = 0.02


def with_pictures(notebook, megabytes):
    """Fill a notebook up with the output of a cell that plots noise, which does not compress."""
    document = json.loads(notebook)
    outputs = next(cell for cell in document["cells"] if cell["cell_type"] == "code")["outputs"]
    for _ in range(megabytes):
        picture = io.BytesIO()
        Image.frombytes("RGB", (500, 499), os.urandom(500 * 499 * 3)).save(picture, "PNG")
        data = {"image/png": base64.b64encode(picture.getvalue()).decode()}
        outputs.append({"output_type": "display_data", "metadata": {}, "data": data})
    return json.dumps(document).encode()


def upload_and_reload(address, link, path):
    visitor = Visitor(address)
    visitor.page("/enter/" + link.rpartition("/")[2])
    visitor.page(HOME)
    receipt = visitor.upload({path.name: path.read_bytes()}, NAME)
    assert "Receipt for attempt" in receipt.text, receipt.text
    for _ in range(RELOADS):
        visitor.page(visitor.path_of(receipt))


def browse(room, visitors, is_over):
    """Return the time of each page that the other students fetch, until something `is_over`."""
    room.pages.clear()
    while not (room.pages and is_over()):
        for student, visitor in visitors.items():
            for path in ("/work/", HOME, room.receipts[student]):
                visitor.page(path)
                time.sleep(PAUSE_SECONDS)
    return list(room.pages)


def compared(busy, idle):
    median = statistics.median(busy) / statistics.median(idle)
    found = against(percentile_95(busy), percentile_95(idle))
    return f"{found}; median {median:.2f}x, longest {1000 * max(busy):,.0f} ms"


def rows(plan):
    room = Classroom(plan.course, plan.folder, OTHERS + 1)
    *others, sender = room.students
    (notebook,) = room.work_of(sender, form="ipynb").values()
    path = plan.folder / "large.ipynb"
    uploading = []
    grading = []
    idle = []
    # The sender has a process of its own, so that its work is no part of the others' times.
    browser = ProcessPoolExecutor(1, multiprocessing.get_context("spawn"))
    with room.serve(), browser:
        browser.submit(percentile_95, [0, 1]).result()  # Now it has started.
        room.all_hand_in({student: room.work_of(student) for student in others}, seconds=1)
        room.settle()
        visitors = {student: room.visitor(student) for student in others}
        for _ in range(UPLOADS):
            path.write_bytes(with_pictures(notebook, plan.megabytes))
            until = time.monotonic() + plan.seconds / 10
            idle += browse(room, visitors, lambda until=until: time.monotonic() > until)
            sent = browser.submit(upload_and_reload, room.server.address, room.links[sender], path)
            uploading += browse(room, visitors, sent.done)
            sent.result()
            grading += browse(room, visitors, lambda: not room.office.sql("SELECT 1 FROM runs"))
            room.settle()
        assert room.office.rows(NAME)[sender]["status"] == "graded"
        server = peak_megabytes(room.server.process.pid)
        queue = peak_megabytes(queue_process(room.server).pid)
    what = f"a notebook of {path.stat().st_size / 1e6:.0f} MB is uploaded and reloaded"
    yield (
        f"Others' page time while {what}, against idle, 95th percentile",
        compared(uploading, idle),
    )
    yield "The same while it is graded", compared(grading, idle)
    yield (
        "Peak memory with that notebook",
        f"{server:.0f} MB in the server, {queue:.0f} MB in the queue",
    )
