"""The `check` fixture. This half holds the checks that spend from the false-failure budget."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

import numpy as np

from ...result import Detail, Rate
from . import measuring, rate_curve, regret, significance
from .budget import ALPHA, Budget
from .compare import Floats, Mismatch, given, require
from .evidence import Call, Comparison, Recent
from .exact import require_answer, require_count
from .failure import Answer, Failure
from .laws import Law, as_law
from .learner import Experiment, Family, Inputs, judge
from .plots import PlotChecks

# A number for each size: a function of the size, or a sequence as long as `sizes`.
PerSize = Callable[[Any], float] | Sequence[float]
_STRICT = 2e-3


class Check(PlotChecks):
    """One for each run of a test. docs/checks.md is the reference."""

    def __init__(
        self,
        rng: np.random.Generator,
        *,
        last_call: Callable[[], str],
        cache: dict[Any, Any],
        budget: Budget,
        recent: Callable[[], Recent] = tuple,
        allows: Callable[[Call], bool] = lambda call: True,
    ) -> None:
        super().__init__(rng, last_call, recent, cache, allows)
        self._budget = budget
        self._rate: Rate | None = None

    def law(self, values: Any, law: Any, *, alpha: float = ALPHA) -> None:
        """`values` are independent draws from `law`."""
        self._budget.spend(alpha)
        exact = as_law(law)
        sample = self.array(values, (None,))
        self._match([sample], [self._recent()], [exact], alpha)

    def same_law(self, values: Any, reference: Any, *, alpha: float = ALPHA) -> None:
        """`values` and `reference` are independent draws from one law."""
        self._budget.spend(alpha)
        other = given("reference", reference, (None,))
        sample = self.array(values, (None,))
        self._match([sample], [self._recent()], [other], alpha)

    def probability(
        self, successes: Any, trials: int, p: float, at_most: bool = False, *, alpha: float = ALPHA
    ) -> None:
        """`successes` counts an event of probability `p` (or at most `p`) in independent trials."""
        self._budget.spend(alpha)
        require_count("trials", trials)
        require(0 <= given("p", p, ()) <= 1, "p must lie between 0 and 1.")
        count = self.number(successes)
        whole = round(count)
        try:
            # A count is often a frequency times `trials`, perhaps in float32.
            if not 0 <= whole <= trials or abs(count - whole) > 1e-6 * trials:
                raise Mismatch("The result is not a possible count of the trials.")
            significance.match_probability(whole, trials, p, at_most, alpha)
        except Mismatch as problem:
            expected = f"{'at most ' * at_most}about {p * trials:.4g} in {trials} trials"
            raise self._failure(problem, successes, expected) from None

    def mean(
        self,
        values: Any,
        expected: float,
        bounds: tuple[float, float],
        at_most: bool = False,
        *,
        alpha: float = ALPHA,
    ) -> None:
        """`values` are independent, within `bounds`, with mean `expected` (or at most that)."""
        self._budget.spend(alpha)
        least, most = given("bounds", bounds, (2,)).tolist()
        true = float(given("expected", expected, ()))
        require(least < most and least <= true <= most, "Need bounds[0] <= expected <= bounds[1].")
        sample = self.array(values, (None,))
        wanted = f"values from {least:g} to {most:g} with mean {'at most ' * at_most}{true:.4g}"
        try:
            significance.match_mean(sample, true, (least, most), at_most, alpha)
        except Mismatch as problem:
            if at_most:
                self._keep_draws(sample, (), coarse=True)
            raise self._rejection(problem, (), sample, wanted, sample) from None

    def seldom_above(
        self,
        draw: Callable[[], Any],
        ceiling: float,
        *,
        probability: float,
        batches: int,
        enough: float | None = None,
        alpha: float = ALPHA,
    ) -> None:
        """An error is above `ceiling` with at most this probability. `draw()` gives a new batch.

        The check passes as soon as the share that is above is at most `enough`, or `probability`.
        """
        self._budget.spend(alpha)
        require(callable(draw), "draw must be a function that returns a batch of errors.")
        require_count("batches", batches)
        limit = float(given("ceiling", ceiling, ()))
        require(0 < given("probability", probability, ()) < 1, "Need 0 < probability < 1.")
        share = probability if enough is None else float(given("enough", enough, ()))
        errors = np.empty(0)
        for _ in range(batches):
            batch = self.array(draw(), (None,))
            require(batch.size, "draw returned no errors.")
            errors = np.append(errors, batch)
            above = int(np.sum(errors > limit))
            # Passing early spares a good answer most of the work, and adds no false failure.
            if above / len(errors) <= share:
                return
        try:
            significance.match_probability(above, len(errors), probability, True, alpha)
        except Mismatch:
            problem = Mismatch(
                "The error is above the ceiling too often.",
                f"Of {len(errors)} errors, {above} are above the ceiling of {limit:.4g}. "
                f"Their median is {np.median(errors):.4g}.",
            )
            expected = f"an error above {limit:.4g} at most {probability:.0%} of the time"
            self._keep_draws(errors, self._recent(), coarse=True)
            raise self._rejection(problem, (), errors, expected, errors) from None

    def rate(
        self,
        draw: Callable[[Any], Any],
        *,
        sizes: Sequence[Any],
        exponent: float,
        reps: int,
        law: Callable[[Any], Any] | None = None,
        reference: Callable[[Any, np.random.Generator], Any] | None = None,
        summary: str = "mean",
        x: PerSize | None = None,
        x_label: str = "n",
        y_label: str | None = None,
        alpha: float = ALPHA,
    ) -> None:
        """At each size n, `draw(n)` gives `reps` draws from `law(n)`, or like `reference(n, rng)`.

        The verdict rests on those laws alone. The other arguments shape the plot.
        """
        self._budget.spend(alpha)
        scaling = _scaling(sizes, x, exponent, summary, x_label, y_label)
        require(
            callable(law) != callable(reference),
            "check.rate needs one function: law(n) or reference(n, rng).",
        )
        require_count("reps", reps, significance.LEAST_SAMPLE if law else 1)

        def prepare(rng: np.random.Generator) -> list[tuple[Any, rate_curve.Band]]:
            if law is not None:
                laws = [as_law(law(n)) for n in sizes]
                return [(each, rate_curve.law_band(each, reps, summary)) for each in laws]
            assert reference is not None
            others = [given("The reference", reference(n, rng), (None,)) for n in sizes]
            require(all(map(len, others)), "The reference returned no values.")
            return [(each, rate_curve.sample_band(each, reps, summary)) for each in others]

        targets, bands = zip(*self.once(prepare), strict=True)
        if reference:
            least = significance.least_ranked(min(map(len, targets)), alpha / len(sizes))
            _require_reps(reps, max(least, significance.LEAST_SAMPLE), "for a rank test to fail")
        samples, calls = self._collect(draw, sizes, reps)
        self._rate = rate_curve.curve(scaling, samples, bands)
        self._match(samples, calls, targets, alpha / len(sizes))

    def learner_rate(
        self,
        draw: Callable[[Any], Any],
        sizes: Sequence[Any],
        band: tuple[float, float],
        ceiling: PerSize,
        *,
        exponent: float,
        reps: int,
        x_label: str = "n",
        y_label: str = "median excess risk",
        alpha: float = ALPHA,
    ) -> None:
        """The median of `draw(n)` is at most `ceiling(n)`, and its log-log slope lies in `band`."""
        self._budget.spend(alpha)
        scaling = _scaling(sizes, None, exponent, "median", x_label, y_label)
        steepest, flattest = given("band", band, (2,), finite=False).tolist()
        require(steepest <= exponent <= flattest, "Need band[0] <= exponent <= band[1].")
        ceilings = _per_size("ceiling", ceiling, sizes)
        require_count("reps", reps)
        least = significance.least_for_median(alpha / len(sizes))
        _require_reps(reps, max(least, significance.LEAST_SAMPLE), "to bound a median")
        rank = significance.median_rank(reps, alpha / len(sizes))

        samples, calls = self._collect(draw, sizes, reps)
        self._rate = rate_curve.curve(
            scaling, samples, rate_curve.ceiling_bands(scaling, samples, ceilings)
        )
        lows, highs = np.sort(samples)[:, [rank - 1, -rank]].T
        for i in np.flatnonzero(lows > ceilings):
            problem = Mismatch(
                "The error is above the ceiling.",
                f"At {x_label} = {scaling.x[i]:.4g} the median error is "
                f"{np.median(samples[i]):.4g}, and the ceiling is {ceilings[i]:.4g}.",
            )
            self._keep_draws(samples[i], calls[i], coarse=True)
            expected = f"a median of at most {ceilings[i]:.4g}"
            raise self._rejection(problem, calls[i], samples[i], expected, samples[-1])
        lowest, greatest = rate_curve.slope_range(scaling.x, lows, highs)
        if lowest > flattest or greatest < steepest:
            problem = Mismatch(
                f"The error shrinks too {'slowly' if lowest > flattest else 'fast'} as "
                f"{x_label} grows.",
                f"The slope lies between {lowest:.3g} and {greatest:.3g}.",
            )
            expected = f"a log-log slope between {steepest:.3g} and {flattest:.3g}"
            self._keep_draws(samples[-1], calls[-1], coarse=True)
            raise self._rejection(problem, calls[-1], samples[-1], expected, samples[-1])

    def learns(
        self,
        learner: Answer,
        family: Family,
        *,
        sizes: tuple[int, int],
        noise: float,
        exponent: float,
        slope: float,
        ceiling: float,
        inputs: Inputs | None = None,
        alpha: float = ALPHA,
    ) -> None:
        """On targets from `family(n, rng)`, the error falls at `slope` and ends under `ceiling`.

        `learner(x_train, y_train, x_test)` must do both in at least half of all rounds.
        """
        self._budget.spend(alpha)
        scaling = _scaling(sizes, None, exponent, "median", "n", "median excess risk")
        require(len(sizes) == 2 and sizes[0] < sizes[1], "sizes must be (smaller, larger).")
        for n in sizes:
            require_count("Each size", n)
        require(hasattr(type(learner), "map"), "Pass the learner itself, as student.name.")
        require(callable(family), "family must be a function of the size and a generator.")
        require(exponent <= given("slope", slope, ()) <= 0, "Need exponent <= slope <= 0.")
        require(given("noise", noise, ()) >= 0, "noise is a standard deviation, so at least 0.")
        require(given("ceiling", ceiling, ()) > 0, "ceiling must be positive.")
        rng = np.random.default_rng(self._rng.integers(2**63))
        experiment = Experiment(
            learner=learner, family=family, noise=noise, inputs=inputs, rng=rng, read=self.array
        )
        self._rate, problem = judge(experiment, scaling, slope, ceiling, alpha)
        if problem:
            expected = f"a log-log slope of at most {slope:.3g}, to an error under {ceiling:.3g}"
            detail = Detail(called=self._last_call(), expected=expected, message=problem.message)
            self._keep_draws(np.array(self._rate.observed), self._recent(), coarse=True)
            raise Failure(problem.reason, detail)

    def exponent(
        self,
        answer: Answer,
        problem: measuring.Problem,
        *,
        budget: int,
        width: float,
        coverage: float = 0.9,
        smallest: int = 1,
        values: int = 100_000,
        cost: Callable[[Any], Any] | None = None,
        alpha: float = ALPHA,
    ) -> None:
        """`answer(box, budget)` measures the secret exponent of each new `problem(rng)`.

        It returns (estimate, low, high). With probability `coverage` or more, that interval must
        both hold the exponent and be at most `width` wide.
        """
        self._budget.spend(alpha)
        require_answer(answer)
        require(callable(problem), "problem must be a function of a generator.")
        require(cost is None or callable(cost), "cost must be a function of an array of sizes.")
        require_count("smallest", smallest)
        require_count("budget", budget, 2 * smallest)
        require(budget < 2**53, "budget must be below 2**53, so that it is counted exactly.")
        require_count("values", values, 2)
        require(given("width", width, ()) > 0, "width must be positive.")
        require(0.5 <= given("coverage", coverage, ()) <= 0.99, "Need 0.5 <= coverage <= 0.99.")
        survey = measuring.Survey(
            answer=answer,
            problem=problem,
            allowance=measuring.Allowance(
                budget=budget, smallest=smallest, values=values, cost=cost or np.sum
            ),
            width=width,
            rng=np.random.default_rng(self._rng.integers(2**63)),
            read=self.array,
        )
        try:
            intervals, fault = measuring.judge(survey, coverage, alpha)
        except Mismatch as wrong:
            detail = Detail(called=self._last_call(), message=wrong.message)
            raise Failure(wrong.reason, detail) from None
        # An answer is taken for a named mistake only if its errors and its widths are both alike.
        errors = np.array([each.estimate - each.exponent for each in intervals])
        widths = np.array([(each.high - each.low) / each.widest for each in intervals])
        self._keep_draws(widths, (), coarse=bool(fault))
        if fault:
            detail = Detail(
                called=f"{answer.__name__} on {len(intervals)} boxes",
                expected=f"a narrow enough interval with the exponent, {coverage:.0%} of the time",
                message=fault.message,
            )
            raise Failure(fault.reason, detail, sample=errors)

    def regret(
        self,
        play: Callable[[int], Any],
        *,
        horizons: Sequence[int],
        ceiling: PerSize,
        exponent: float,
        slope: float | None = None,
        floor: float | None = None,
        alpha: float = ALPHA,
    ) -> None:
        """After each of `horizons` rounds, the mean regret of a run is at most `ceiling(T)`.

        `play(t)` plays round t of many independent runs, and returns the regret that each adds.
        In half of the runs, the regret grows at most at `slope` and ends at `floor` or above.
        """
        self._budget.spend(alpha)
        require(callable(play), "play must be a function of the round, which counts from 0.")
        promise = _promise(horizons, ceiling, slope, floor)
        theorem = float(given("exponent", exponent, ()))
        level = alpha / promise.tests
        try:
            regrets = regret.play_out(play, promise.horizons, level)
        except Mismatch as problem:
            raise Failure(problem.reason, Detail(called=self._last_call())) from None
        self._rate = regret.curve(regrets, promise, theorem)
        if breach := regret.find_breach(regrets, promise, level):
            detail = Detail(
                called=f"{regrets.shape[1]} runs of {promise.horizons[-1]} rounds",
                expected=breach.expected,
                message=breach.message,
            )
            self._keep_draws(regrets[-1], (), coarse=True)
            raise Failure(breach.reason, detail, sample=regrets[-1])

    def _keep_draws(self, values: Floats, recent: Recent, coarse: bool) -> None:
        """Keep as evidence some draws that have no one right law, and the calls behind them."""
        self._compared.append(
            Comparison(
                got=values,
                recent=recent,
                judge=lambda _: None,
                describe=str,
                sampled=True,
                coarse=coarse,
            )
        )

    def _collect(
        self, draw: Callable[[Any], Any], sizes: Sequence[Any], reps: int
    ) -> tuple[list[Floats], list[Recent]]:
        """Every size before any verdict, so that a wrong answer still gets its whole curve."""
        require(callable(draw), "draw must be a function of the size.")
        samples = []
        calls = []
        for n in sizes:
            samples.append(self.array(draw(n), (reps,)))
            calls.append(self._recent())
        return samples, calls

    def _match(
        self, samples: list[Floats], calls: list[Recent], targets: Sequence[Any], alpha: float
    ) -> None:
        """Test each sample against its target, which is a law or another sample."""
        cases = list(zip(samples, calls, targets, strict=True))
        for sample, recent, target in cases:
            judge = partial(_resembles, target)
            self._compared.append(
                Comparison(got=sample, recent=recent, judge=judge, describe=str, sampled=True)
            )
        for sample, recent, target in cases:
            try:
                _test(sample, target, self._rng, alpha)
            except Mismatch as problem:
                describe: Any = _describe_law if isinstance(target, Law) else _describe_sample
                expected = describe(target)
                raise self._rejection(problem, recent, sample, expected, samples[-1]) from None

    def _rejection(
        self, problem: Mismatch, recent: Recent, sample: Floats, expected: str, kept: Floats
    ) -> Failure:
        failure = self._failure(problem, sample, expected, recent, _describe_sample(sample))
        failure.sample = kept
        return failure


def _test(sample: Floats, target: Any, rng: np.random.Generator, alpha: float) -> None:
    match: Any = significance.match_law if isinstance(target, Law) else significance.match_sample
    match(sample, target, rng, alpha)


def _resembles(target: Any, sample: Floats) -> None:
    """The test that a guess at a cause must pass. It decides no grade, and so can be strict."""
    _test(sample, target, np.random.default_rng(0), _STRICT)


def _scaling(
    sizes: Any, x: PerSize | None, exponent: float, summary: str, x_label: str, y_label: str | None
) -> rate_curve.Scaling:
    require(isinstance(sizes, Sequence | np.ndarray), "sizes must be a list.")
    require(summary in ("mean", "median"), 'summary must be "mean" or "median".')
    points = _per_size("sizes" if x is None else "x", sizes if x is None else x, sizes)
    require(len(set(points)) > 1, "A rate needs at least two different sizes.")
    slope = float(given("exponent", exponent, ()))
    return rate_curve.Scaling(
        x=points, exponent=slope, summary=summary, x_label=x_label, y_label=y_label or summary
    )


def _promise(
    horizons: Any, ceiling: PerSize, slope: float | None, floor: float | None
) -> regret.Promise:
    require(isinstance(horizons, Sequence | np.ndarray), "horizons must be a list.")
    for horizon in horizons:
        require_count("Each horizon", horizon)
    rounds = [int(horizon) for horizon in horizons]
    require(rounds[1:] and rounds == sorted(set(rounds)), "Give two or more horizons, rising.")
    ceilings = _per_size("ceiling", ceiling, rounds)
    if slope is not None:
        require(0 <= given("slope", slope, ()) < 1, "slope must be from 0 to below 1.")
    if floor is not None:
        require(not callable(floor), "floor is one number, for the last horizon.")
        require(0 < given("floor", floor, ()) < ceilings[-1], "Need 0 < floor < the last ceiling.")
    return regret.Promise(horizons=rounds, ceilings=ceilings, floor=floor, slope=slope)


def _require_reps(reps: int, least: int, purpose: str) -> None:
    require(
        reps >= least,
        f"{reps} replicates are too few {purpose} at this level. Use at least reps={least}.",
    )


def _per_size(name: str, source: Any, sizes: Sequence[Any]) -> Floats:
    numbers = given(name, [source(n) for n in sizes] if callable(source) else source, (len(sizes),))
    require((numbers > 0).all(), f"{name} must be positive, to go on a log-log plot.")
    return numbers


def _describe_law(law: Law) -> str:
    mean, deviation = law.moments()
    return f"independent values with mean near {mean:.3g}, standard deviation near {deviation:.3g}"


def _describe_sample(sample: Floats) -> str:
    if not len(sample):
        return "no values"
    with np.errstate(all="ignore"):
        return (
            f"{len(sample)} values with mean {sample.mean():.3g}, median {np.median(sample):.3g}, "
            f"standard deviation {sample.std():.3g}"
        )
