"""Checks and runs in the workspace, asked for over HTTP as its page does."""

import time

UNFINISHED = ("waiting", "slow", "explaining")


class Checker:
    """Somebody who has opened an assignment's workspace."""

    def __init__(self, visitor, name="mini"):
        self.visitor = visitor
        self.base = f"/work/{name}/draft/"
        self.token = self.get("").json()["token"]

    def get(self, path):
        return self.visitor.get(self.base + path, headers={"Accept": "application/json"})

    def send(self, body):
        headers = {"Accept": "application/json", "X-CSRFToken": self.token}
        address = f"{self.visitor.address}{self.base}checks"
        return self.visitor.session.post(address, json=body, headers=headers, timeout=60)

    def ask(self, cells, *exercises, run=None):
        """Return the first reply. A cell's key may be given as the name of its exercise."""
        keyed = {key if ":" in key else f"code:{key}": text for key, text in cells.items()}
        what = {"run": run} if run else {"exercises": list(exercises or cells)}
        response = self.send({**what, "cells": keyed})
        assert response.status_code == 200, response.text
        return response.json()

    def again(self, check):
        response = self.get(f"checks/{check['id']}")
        assert response.status_code == 200, response.text
        return response.json()

    def polls(self, check):
        """Yield a check's replies, asking for each at the page's own times."""
        pause = 0.15
        yield check
        while check["state"] in UNFINISHED:
            if check["state"] != "waiting":
                pause = max(pause, 0.4)
            time.sleep(pause)
            pause = min(1.3 * pause, 2)
            yield (check := self.again(check))

    def follow(self, check, states=UNFINISHED, seconds=240):
        """Return the first reply that is in none of these states."""
        give_up = time.monotonic() + seconds
        for reply in self.polls(check):
            assert time.monotonic() < give_up, reply
            if reply["state"] not in states:
                return reply
        raise AssertionError("A check that has ended stays as it is.")

    def check(self, cells, *exercises, run=None):
        return self.follow(self.ask(cells, *exercises, run=run))

    def last(self):
        return self.get("checks").json()["exercises"]
