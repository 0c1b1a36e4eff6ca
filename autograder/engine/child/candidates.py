"""Call many edited versions of an answer on one input, for the search for its faulty line."""

import time
from collections.abc import Callable, Iterable
from contextlib import suppress
from typing import Any

from .run_code import SOURCE_PREFIX, compiled
from .timer import Timer

# A larger result is a broadcast gone wrong, and would cost more to send than to work out.
_MOST_ENTRIES = 200_000


def try_versions(
    namespace: dict[str, Any],
    versions: Iterable[tuple[int, str]],
    call: Callable[[], Any],
    pack: Callable[[Any], Any],
    timer: Timer,
    seconds: float,
) -> list[Any]:
    """Put each version of a step into `namespace` in turn, and give the CPU time and the results.

    A result is a list that holds what `call` returned, or is empty if it failed. Each version may
    take `seconds`, and none is started once they have taken that long together.
    """
    started = time.thread_time()
    before = dict(namespace)
    results: list[Any] = []
    for step, source in versions:
        results.append([])
        timer.start(seconds)
        with suppress(BaseException):
            timer.run(exec, compiled(source, f"{SOURCE_PREFIX}{step}"), namespace)
            value = timer.run(call)
            if getattr(value, "size", 0) <= _MOST_ENTRIES:
                results[-1] = [pack(value)]
        namespace.update(before)
        if time.thread_time() - started > seconds:
            break
    timer.start(seconds)
    return [time.thread_time() - started, results]
