"""Somebody at work in the workspace, who sends what its page sends."""

import json
import re

AREA = "def area(width, height):\n    return width * height"
PERIMETER = "def area(width, height):\n    return 2 * (width + height)"
DICE = "def dice_mean(n, rng):\n    return rng.integers(1, 7, size=n).mean()"
SOLVED = {"code:area": AREA, "code:dice_mean": DICE, "answer:why": "It is *linear*."}


def notebook(*code):
    cells = [{"cell_type": "code", "source": each, "metadata": {}} for each in code]
    return json.dumps({"cells": cells, "metadata": {}, "nbformat": 4, "nbformat_minor": 2})


class Tab:
    """One open page. Its edits start from the draft as it last saw that."""

    def __init__(self, visitor, name="mini"):
        self.visitor = visitor
        self.base = f"/work/{name}/draft/"
        self.look()

    def ask(self, path="", body=None):
        headers = {"Accept": "application/json", "X-CSRFToken": getattr(self, "token", "")}
        method = "GET" if body is None else "POST"
        address = self.visitor.address + self.base + path
        return self.visitor.session.request(method, address, json=body, headers=headers, timeout=60)

    def _took(self, response):
        assert response.status_code == 200, response.text
        self.state = response.json()
        self.token = self.state["token"]
        return self.state

    def look(self):
        return self._took(self.ask())

    @property
    def cells(self):
        return self.look()["cells"]

    def send(self, cells):
        seen = self.state["cells"]
        edits = [{"key": key, "base": seen.get(key), "text": text} for key, text in cells.items()]
        return self.ask(body={"edits": edits})

    def save(self, cells):
        return self._took(self.send(cells))

    def press(self, agreed=None):
        return self.ask("hand-in", {"revision": self.state["revision"], "agreed": agreed})

    def hand_in(self):
        """Agree to any warning, and return the address of the receipt."""
        reply = self.press().json()
        reply = self.press(reply["agree"]).json() if "agree" in reply else reply
        assert "receipt" in reply, reply
        return reply["receipt"]

    def download(self, kind):
        return self.visitor.get(self.base + kind).content

    def replace(self, files):
        self.visitor.page(self.base + "history")
        parts = [("files", each) for each in files.items()]
        return self.visitor.post(self.base + "history", "replace", parts)

    def earlier(self):
        """The addresses of the earlier drafts, the newest first."""
        return re.findall(r'href="([^"]+/history/\d+)"', self.visitor.page(self.base + "history"))

    def restore(self, address):
        self.visitor.page(address)
        self.visitor.do(address, "restore")
        return self.cells
