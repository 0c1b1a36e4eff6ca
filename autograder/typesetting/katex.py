"""KaTeX, run in this process by an embedded JavaScript engine."""

import threading
from collections.abc import Sequence
from functools import cache
from typing import Any, NamedTuple

from .built import read_built

_MOST_KEPT = 10_000_000  # characters of HTML


class Request(NamedTuple):
    latex: str
    is_displayed: bool


class Reply(NamedTuple):
    html: str
    fault: str  # why there is no HTML


class _Engine:
    """Keeps its replies, since the pages of a class mostly show the same formulas."""

    def __init__(self) -> None:
        import dukpy  # It is slow to import, and many commands show no formula.

        self._interpreter: Any = dukpy.JSInterpreter()
        self._interpreter.evaljs(read_built("katex.js").decode())
        self._replies: dict[Request, Reply] = {}
        self._kept = 0

    def answer(self, requests: Sequence[Request]) -> list[Reply]:
        if self._kept > _MOST_KEPT:
            self._replies.clear()
            self._kept = 0
        # A call costs about as much as a formula does, so there is one for them all.
        if new := [each for each in dict.fromkeys(requests) if each not in self._replies]:
            replies = self._interpreter.evaljs("typesetAll(dukpy.formulas)", formulas=new)
            for request, (html, fault) in zip(new, replies, strict=True):
                self._replies[request] = Reply(html, fault)
                self._kept += len(request.latex) + len(html) + len(fault)
        return [self._replies[each] for each in requests]


_engine = cache(_Engine)
_one_at_a_time = threading.Lock()


def render_all(requests: Sequence[Request]) -> list[Reply]:
    if not requests:
        return []
    with _one_at_a_time:
        return _engine().answer(requests)
