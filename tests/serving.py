"""A real `ltgrade serve` on loopback, and visitors who use it over HTTP."""

import csv
import html
import io
import re
import subprocess
import time

import psutil
import requests
from office import BIN
from PIL import Image

RUBRIC = """
[[questions]]
name = "why"
title = "Why it works"
points = 3
rubric = [
    { id = "linear", points = 2, text = "Uses linearity." },
    { id = "end", points = 1, text = "Concludes." },
]
"""
MODEL_ANSWER = """
# %% [markdown]
# ## Why it works
# ### BEGIN SOLUTION
# Expectation is linear, whatever the dependence.
# ### END SOLUTION
"""
ROSTER = (
    "student,name,email\nada,Ada Quill,ada@example.edu\nben,Ben Moss,ben@example.edu\n"
    "cy,Cy Reed,cy@example.edu\ndot,Dot Hazel,dot@example.edu\n"
)
# One blank page. A browser's viewer takes the keyboard's focus if it cannot open a PDF.
PDF = b"""%PDF-1.4
1 0 obj <</Type /Catalog /Pages 2 0 R>> endobj
2 0 obj <</Type /Pages /Kids [3 0 R] /Count 1>> endobj
3 0 obj <</Type /Page /Parent 2 0 R /MediaBox [0 0 595 842]>> endobj
trailer <</Root 1 0 R>>
"""


def pdf(text):
    """A whole PDF, which differs from that of any other text."""
    return PDF + f"% {text}\n%%EOF\n".encode()


def photograph(shade=0):
    """A JPEG with enough detail that a part of it cannot pass for the whole."""
    picture = Image.merge(
        "RGB", [Image.linear_gradient("L")] * 2 + [Image.new("L", (256, 256), shade)]
    )
    picture.save(saved := io.BytesIO(), "JPEG")
    return saved.getvalue()


def with_answer(code, text):
    return code + f"\n# %% [markdown]\n# ### Your answer: Why it works\n# {text}\n".encode()


def wait_for(condition, seconds=240):
    """Return the first true value of `condition()`."""
    give_up = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < give_up, "It never happened."
        time.sleep(0.05)
    return value


def wait_until_settled(office, seconds=240):
    """Wait until the queues are empty, and grades.csv has all that they gave."""
    unfinished = """SELECT 1 FROM jobs WHERE state IN ('waiting', 'running')
        UNION SELECT 1 FROM runs WHERE NOT faults
        UNION SELECT 1 FROM assignments a WHERE name NOT LIKE '%~%' AND (
            written NOT LIKE edition || ' %'
            OR EXISTS (SELECT 1 FROM touches WHERE assignment = a.id AND id > touch_seen))"""
    wait_for(lambda: not office.sql(unfinished), seconds)


def hidden_fields(response, form=""):
    """Those of a page, or of its first form that has the text `form`."""
    text = next(each for each in response.text.split("<form")[1:] if form in each)
    pairs = re.findall(r'type="hidden" name="([^"]+)" value="([^"]*)"', text)
    return [(name, html.unescape(value)) for name, value in pairs]


def links_in(text):
    """The links of `invite`'s CSV, by the student's id or the name of the member of staff."""
    return {row["student"] or row["name"]: row["link"] for row in csv.DictReader(io.StringIO(text))}


class Server:
    """`said` has the lines that it printed on starting, and `errors` all that it wrote later."""

    def __init__(self, folder, *options, command="serve", environment=None):
        self.folder, self._command, self._environment = folder, [command, *options], environment
        self.port = 0
        self.start()

    def start(self):
        with (self.folder / "errors.log").open("a") as errors:
            self.process = subprocess.Popen(
                [BIN / "ltgrade", *self._command, "--port", str(self.port)],
                cwd=self.folder,
                env=self._environment,
                stdout=subprocess.PIPE,
                stderr=errors,
                text=True,
            )
        self.said = []
        for line in self.process.stdout:
            self.said.append(line.strip())
            if self.said[1:] and self.said[-2].startswith("Serving"):
                break
        assert self.said and "/enter/" in self.said[-1], self.errors
        self.link = self.said[-1]
        self.port = self.port or self._listening_port()
        self.address = f"http://127.0.0.1:{self.port}"

    def _listening_port(self):
        connections = psutil.Process(self.process.pid).net_connections()
        return next(each.laddr.port for each in connections if each.status == "LISTEN")

    @property
    def errors(self):
        return (self.folder / "errors.log").read_text()

    def stop(self):
        self.process.terminate()
        self.process.communicate(timeout=30)

    def kill(self):
        self.process.kill()
        self.process.communicate(timeout=30)

    def visitor(self, link=None):
        visitor = Visitor(self.address)
        if link:
            visitor.page("/enter/" + link.rpartition("/")[2])
        return visitor

    def __enter__(self):
        return self

    def __exit__(self, *exception):
        if self.process.poll() is None:
            self.stop()


class Visitor:
    """Somebody with a browser's cookies, who sends the token of the last form that they saw."""

    def __init__(self, address):
        self.address, self.session, self.token = address, requests.Session(), ""
        self.session.trust_env = False  # No proxy.

    def get(self, path, **options):
        return self._noting_the_token(self.session.get(self.address + path, timeout=60, **options))

    def page(self, path):
        response = self.get(path)
        assert response.status_code == 200, response.text
        return response.text

    def post(self, path, action="", files=None, **fields):
        data = {"csrf_token": self.token, "action": action, **fields}
        response = self.session.post(self.address + path, data, files=files, timeout=60)
        return self._noting_the_token(response)

    def do(self, path, action, files=None, **fields):
        response = self.post(path, action, files, **fields)
        assert response.status_code == 200, response.text
        return response

    def upload(self, files, name="mini", **fields):
        parts = [("files", each) for each in files.items()]
        return self.post(f"/work/{name}/", "upload", parts, **fields)

    def path_of(self, response):
        return response.url.removeprefix(self.address)

    def checked(self, receipt):
        """Wait for the public results of an upload, and return its page."""
        assert receipt.status_code == 200, receipt.text
        wait_for(lambda: self.get(self.path_of(receipt) + "?poll").status_code == 200)
        return self.page(self.path_of(receipt))

    def mark(self, page, *ticks, **fields):
        """Send the marking form that the response `page` holds."""
        hidden = dict(re.findall(r'name="(attempt|seen)" value="(\d+)"', page.text))
        return self.post(self.path_of(page), "save", ticks=ticks, **hidden | fields)

    def _noting_the_token(self, response):
        is_page = response.headers.get("Content-Type", "").startswith("text/html")
        if found := is_page and re.search(r'name="csrf_token" value="([^"]+)"', response.text):
            self.token = found[1]
        return response
