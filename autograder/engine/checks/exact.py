"""The checks that right code passes every time. They spend nothing of the budget."""

import pickle
from collections.abc import Callable, Iterable, Sequence
from functools import partial
from itertools import compress
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

from ...result import Detail
from ...variants import Values
from . import proportion, steps
from .cache import remember
from .compare import (
    Floats,
    Mismatch,
    Shape,
    compare,
    first_difference,
    given,
    read,
    read_indices,
    require,
)
from .describe import MOST_ITEMS, describe_value
from .evidence import Call, Comparison, Recent, describe_calls, find_origin, numbers, results_of
from .failure import Answer, Failure, Foreign, Misuse, TestFault

T = TypeVar("T")
_UNSET: Any = object()


class ExactChecks:
    """The deterministic half of `Check`."""

    def __init__(
        self,
        rng: np.random.Generator,
        last_call: Callable[[], str],
        recent: Callable[[], Recent],
        cache: dict[Any, Any],
        allows: Callable[[Call], bool],
    ) -> None:
        self._allows = allows
        self._rng = rng
        self._last_call = last_call
        self._recent = recent
        self._cache = cache
        self._compared: list[Comparison] = []
        self._root = int(rng.integers(2**63))
        self._slots = 0
        self._part_marks: tuple[float, Failure] | None = None

    def equal(
        self,
        got: Any,
        expected: Any,
        rtol: float = 1e-6,
        atol: float = 0.0,
        cap: float | None = None,
    ) -> None:
        """`got` has the structure, shape and values of `expected`, or of it capped at `cap`."""
        _require_tolerances(rtol, atol, cap)
        self._settle([_comparison(got, self._recent(), expected, rtol, atol, cap)])

    def agrees(
        self,
        answer: Answer,
        reference: Callable[..., Any],
        cases: Iterable[Sequence[Any]],
        *,
        rtol: float = 1e-6,
        atol: float = 0.0,
        cap: float | None = None,
    ) -> None:
        """`answer(*case)` equals `reference(*case)` for each case, in one round trip."""
        _require_tolerances(rtol, atol, cap)
        require_answer(answer)
        batch = [case for case in _batch(cases) if self._allows(Call(answer.__name__, tuple(case)))]
        if not batch:
            return
        calls = self._call_each(answer, batch)
        self._settle(
            [
                _comparison(call.result, [[call]], wanted, rtol, atol, cap)
                for call, wanted in zip(calls, self._solve(reference, batch), strict=True)
            ]
        )

    def scales_like(
        self,
        answer: Answer,
        reference: Callable[..., Any],
        cases: Iterable[Sequence[Any]],
        *,
        spread: float = 2.0,
    ) -> None:
        """`answer(*case)` is `reference(*case)` times a positive constant, give or take `spread`.

        The largest ratio of the two, over the cases, is at most `spread` times the smallest.
        """
        require_answer(answer)
        require(given("spread", spread, ()) >= 1, "spread is a ratio, so at least 1.")
        batch = _batch(cases)
        require(len(set(map(len, batch))) == 1, "Every case needs the same number of arguments.")
        right = given("The reference's values", self._solve(reference, batch), (len(batch),))
        require((right > 0).all(), "The reference must be positive on every case.")
        require(
            not proportion.is_within(np.log(right), spread),
            f"The reference varies by a factor of only {spread:g} or less over these cases, so "
            "a constant would pass. Use cases that lie further apart.",
        )
        allowed = [self._allows(Call(answer.__name__, tuple(case))) for case in batch]
        batch = list(compress(batch, allowed))
        if len(batch) < 2:
            return
        calls = self._call_each(answer, batch)
        for call in calls:
            try:
                proportion.require_positive(read(call.result, ()))
            except Mismatch as problem:
                raise self._failure(problem, call.result, "one positive number", [[call]]) from None
        wanted = proportion.Proportion(
            cases=batch,
            log_right=np.log(right[allowed]),
            spread=spread,
            names=proportion.parameter_names(reference),
        )
        # One comparison of all the results, with no expected value: no result is wrong by itself,
        # so no cause or example may be drawn from one, and the reference's values stay unseen.
        whole = Comparison(
            got=[call.result for call in calls],
            recent=[calls],
            judge=wanted.judge,
            describe=lambda: f"a multiple of the right formula, within a factor of {spread:g}",
        )
        self._settle([whole])

    def number(self, got: Any) -> float:
        """`got` as a float, if it is one finite number."""
        return float(self.array(got, ()))

    def array(self, got: Any, shape: Shape | int | None = None) -> Floats:
        """`got` as an array of finite floats. None in `shape` stands for any length."""
        wanted = _shape(shape)
        try:
            return read(got, wanted)
        except Mismatch as problem:
            raise self._failure(problem, got, _describe_shape(wanted)) from None

    def indices(self, got: Any, count: int) -> NDArray[np.intp]:
        """`got` as an array of whole numbers from 0 to `count` - 1, such as some agents' arms."""
        require_count("count", count)
        try:
            return read_indices(got, count)
        except Mismatch as problem:
            raise self._failure(problem, got, f"whole numbers from 0 to {count - 1}") from None

    def together(self, objects: Sequence[Any]) -> Any:
        """A group of the student's objects, whose `ask` and `tell` call a method on them all."""
        require(
            isinstance(objects, list | tuple) and objects,
            "check.together needs a list of objects, as from student.Agent.repeat(101, ...).",
        )
        for each in objects:
            if not isinstance(each, Foreign):
                problem = Mismatch("Wrong type: a plain value where an object is expected.")
                raise self._failure(problem, each, "an object with methods")
        return objects[0]._group(list(objects))

    def argmin(self, got: Any, scores: Any, rtol: float = 1e-9, atol: float = 0.0) -> None:
        """`got` indexes a smallest score along the last axis, under any rule for ties."""
        _require_tolerances(rtol, atol, None)
        table = given("scores", scores, finite=False)
        require(table.ndim and table.shape[-1], "scores needs a last axis that is not empty.")
        scale = np.abs(np.where(np.isfinite(table), table, 0.0)).max(axis=-1, keepdims=True)
        best = table <= table.min(axis=-1, keepdims=True) + rtol * scale + atol

        def judge(value: Any) -> None:
            index = read(value, table.shape[:-1])
            if (index != np.round(index)).any():
                raise Mismatch("Returned a fraction where an index is expected.")
            if ((index < 0) | (index >= table.shape[-1])).any():
                raise Mismatch("Returned an index out of range; indices count from 0.")
            is_best = np.take_along_axis(best, index.astype(int)[..., None], axis=-1)[..., 0]
            if not is_best.all():
                right = np.where(is_best, index, table.argmin(axis=-1))
                raise Mismatch(
                    "Wrong choice: another one does better.", first_difference(index, right)
                )

        def describe() -> str:
            return f"{describe_value(table.argmin(axis=-1))}, or any tie"

        self._settle([Comparison(got=got, recent=self._recent(), judge=judge, describe=describe)])

    def that(self, condition: Any, reason: str, got: Any = _UNSET, expected: Any = "") -> None:
        """`condition` holds, in every entry. Students read `reason` even for a hidden test."""
        require(isinstance(reason, str) and reason, "check.that needs a sentence as its reason.")
        require(np.asarray(condition).dtype == bool, "check.that needs a boolean condition.")
        if not np.all(condition):
            shown = expected if isinstance(expected, str) else describe_value(expected)
            raise self._failure(
                Mismatch(reason, _first_false(condition, got, expected)), got, shown
            )

    def credit(self, fraction: float, reason: str) -> None:
        """The test earns at most this share of its points. Students read `reason` if it is less."""
        require(isinstance(reason, str) and reason, "check.credit needs a sentence as its reason.")
        share = round(float(given("The fraction", fraction, (), finite=False)), 9)
        if not 0 <= share <= 1:
            raise TestFault(f"check.credit needs a fraction from 0 to 1, not {share:g}. Clip it.")
        if share < (self._part_marks[0] if self._part_marks else 1):
            self._part_marks = abs(share), self._failure(Mismatch(reason), _UNSET, "")

    def _proof(
        self, order: list[str], written: dict[str, dict[str, Any]], values: Values | None = None
    ) -> None:
        """Grade a proof in steps. Its test is written for the TA, and stored in gradebooks."""
        rules = {
            label: steps.StepRule(**rule).filled(values or {}) for label, rule in written.items()
        }
        if reason := " ".join(steps.faults(order, rules)):
            self.credit(steps.share_earned(order, rules), reason)

    def once(self, make: Callable[[np.random.Generator], T]) -> T:
        """Return `make(rng)`, computed again only when a value that `make` reads has changed."""
        require(callable(make), "check.once needs a function of a generator.")
        self._slots += 1
        seed = [self._root, self._slots]
        value = remember(
            self._cache, self._slots, (make, seed), lambda: make(np.random.default_rng(seed))
        )
        shared: T = _frozen(value)
        return shared

    def sample(self, answer: Answer, *args: Any, times: int, shape: Shape | int = ()) -> Floats:
        """The results of `times` calls, each of shape `shape`, stacked along a first axis."""
        require_answer(answer)
        require_count("times", times)
        wanted = _shape(shape) or ()
        results = answer.repeat(times, *args)
        try:
            return read(results, (times, *wanted))
        except Mismatch:
            # One result alone gives the clearer message, unless they only differ in length.
            return self.array([self.array(got, wanted) for got in results])

    def replays(self, answer: Answer, *args: Any, times: int = 8) -> list[Any]:
        """The same generator state gives the same result. Returns `times` independent results."""
        require_answer(answer)
        require_count("times", times)
        is_rng = [isinstance(arg, np.random.Generator) for arg in args]
        require(any(is_rng), "check.replays needs the generator among the arguments.")
        seeds = self._rng.integers(2**63, size=(times, len(args))).tolist()
        cases = [
            [np.random.default_rng(row[i]) if is_rng[i] else arg for i, arg in enumerate(args)]
            for row in seeds + seeds
        ]
        results = answer.map(cases)
        for first, second in zip(results[:times], results[times:], strict=True):
            try:
                compare(second, first, 1e-9, 0.0, None)
            except Misuse as unusable:
                assert isinstance(unusable.__cause__, Mismatch)
                raise self._failure(unusable.__cause__, first, "numbers") from None
            except Mismatch as difference:
                problem = Mismatch(
                    "The same generator state gave two different results; "
                    "take every random number from the rng argument.",
                    difference.message,
                )
                raise self._failure(problem, second, f"{describe_value(first)} again") from None
        return results[:times]

    def _call_each(self, answer: Answer, cases: list[Sequence[Any]]) -> list[Call]:
        """Call the answer on each case, in one round trip."""
        results = answer.map(cases)
        direct = any(last[0].of_answer for last in self._recent()[-1:])
        return [
            Call(name=answer.__name__, args=tuple(case), of_answer=direct, result=got)
            for case, got in zip(cases, results, strict=True)
        ]

    def _settle(self, comparisons: list[Comparison]) -> None:
        """Keep them all as evidence, and fail at the first that is wrong."""
        self._compared += comparisons
        for each in comparisons:
            try:
                each.judge(each.got)
            except Mismatch as problem:
                raise self._failure(problem, each.got, each.describe(), each.recent) from None
            each.failed = False

    def _failure(
        self, problem: Mismatch, got: Any, expected: str, recent: Recent = (), shown: str = ""
    ) -> Failure:
        """Word a failure. `shown` describes `got`, which the test may have worked out itself."""
        called = self._last_call()
        message = problem.message
        recent = recent or self._recent()
        shown = "" if got is _UNSET else shown or describe_value(got)
        if shown and recent:
            origin = find_origin(recent, got)
            calls = origin.calls if origin else recent[-1]
            called = describe_calls(calls, len(calls[0].result) if calls[0].repeated else 1)
            if not (origin and origin.whole):
                message = f"From what was returned, the test took {shown}. {message}".strip()
                shown = describe_value(results_of(calls))
        return Failure(
            problem.reason,
            Detail(called=called, returned=shown, expected=expected, message=message),
        )

    def _solve(self, reference: Callable[..., Any], cases: list[Sequence[Any]]) -> list[Any]:
        """Return the reference's results, reused only for the same reference and cases."""
        require(callable(reference), "The check needs a function as its reference.")
        self._slots += 1
        try:
            packed = pickle.dumps(cases)
        except (pickle.PicklingError, TypeError, AttributeError):
            return [reference(*case) for case in cases]

        def solve() -> list[Any]:
            # It works on copies, so a miss leaves the test's arrays and generators as a hit does.
            return [reference(*case) for case in pickle.loads(packed)]

        return list(remember(self._cache, self._slots, (reference, packed), solve))


def require_count(name: str, value: Any, least: int = 1) -> None:
    if not (isinstance(value, int | np.integer) and value >= least):
        raise Misuse(f"{name} must be a whole number, at least {least}, not {value!r}.")


def _first_false(condition: Any, got: Any, expected: Any) -> str:
    """Word where a condition on a long array fails, since only its start is shown."""
    holds = np.asarray(condition)
    if got is _UNSET or (values := numbers(got)) is None or values.size <= MOST_ITEMS:
        return ""
    if holds.shape != values.shape:
        return first_difference(got, expected)
    first = tuple(np.argwhere(~holds)[0].tolist())
    return f"It first fails at entry {list(first)}, which is {values[first]:.10g}."


def _batch(cases: Iterable[Sequence[Any]]) -> list[Sequence[Any]]:
    batch = list(cases)
    require(
        batch and all(isinstance(case, tuple | list) for case in batch),
        "cases must hold at least one tuple of arguments; write (x,) for one argument.",
    )
    return batch


def _comparison(
    got: Any, recent: Recent, expected: Any, rtol: float, atol: float, cap: float | None
) -> Comparison:
    judge = partial(compare, expected=expected, rtol=rtol, atol=atol, cap=cap)
    describe = partial(_describe_expected, expected, cap)
    return Comparison(
        got=got,
        recent=recent,
        judge=judge,
        describe=describe,
        expected=expected,
        atol=atol,
        cap=cap,
    )


def require_answer(answer: Any) -> None:
    require(hasattr(type(answer), "map"), "Pass the student's function itself, as student.name.")


def _require_tolerances(rtol: float, atol: float, cap: float | None) -> None:
    require(min(given("rtol and atol", [rtol, atol], (2,))) >= 0, "Tolerances cannot be negative.")
    if cap is not None:
        given("cap", cap, ())


def _shape(shape: Any) -> Shape | None:
    if shape is None:
        return None
    lengths = tuple(shape) if isinstance(shape, tuple | list) else (shape,)
    for length in lengths:
        if length is not None:
            require_count("Each length in a shape", length, 0)
    return tuple(None if length is None else int(length) for length in lengths)


def _describe_shape(shape: Shape | None) -> str:
    if shape is None:
        return "finite numbers"
    return f"an array of shape {shape}".replace("None", "any") if shape else "one finite number"


def _describe_expected(expected: Any, cap: float | None) -> str:
    return describe_value(expected) + ("" if cap is None else f" (a cap at {cap:g} is allowed)")


def _frozen(value: Any) -> Any:
    """Read-only arrays in fresh containers: one run of a test cannot alter the next one's data."""
    if isinstance(value, np.ndarray):
        value.flags.writeable = False
    elif type(value) in (list, tuple):
        return type(value)(map(_frozen, value))
    elif type(value) is dict:
        return {key: _frozen(part) for key, part in value.items()}
    return value
