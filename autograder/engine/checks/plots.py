"""The checks of a plot's axes and curves."""

from collections.abc import Callable
from functools import cached_property
from typing import Any

import numpy as np

from ...result import Detail
from ...text import count
from .compare import Floats, given, require
from .describe import describe_value
from .exact import ExactChecks
from .failure import Failure
from .figure import Axes, Figure, Series
from .legend import NamedCurve, mixed_up

_SCALES = {"log": "logarithmic"}
_UNNAMED = "the expected curve"


class PlotChecks(ExactChecks):
    """The part of `Check` that reads figures. It looks at what is drawn, and not at how."""

    def axes(
        self,
        figure: Figure,
        *,
        panel: int | None = None,
        xscale: str | None = None,
        yscale: str | None = None,
        labelled: bool = False,
        legend: int = 0,
    ) -> Axes:
        """Return the only panel, or number `panel`, if it has these scales and labels.

        `labelled` asks for a label on each axis, and `legend` for at least so many entries.
        Twin axes are one panel, and each of them that shows a series must have the scales.
        """
        panels = self._panels(figure)
        found = count(len(panels), "panel")
        if panel is None:
            self.that(len(panels) == 1, "The figure should have one panel.", found)
        else:
            self.that(panel < len(panels), "The figure has too few panels.", found)
        axes = panels[panel or 0]
        for name, scale, drawn, label in (
            ("x", xscale, axes.xscale, axes.xlabel),
            ("y", yscale, axes.yscale, axes.ylabel),
        ):
            reason = f"The {name}-axis should be {_SCALES.get(scale or '', scale)}."
            if drawn == "mixed":
                reason += " Each of your twin axes has a scale of its own."
            self.that(scale in (None, drawn), reason, drawn, repr(scale))
            self.that(not labelled or bool(label.strip()), f"The {name}-axis has no label.")
        reason = f"The legend should name {count(legend, 'curve')}."
        self.that(len(axes.legend) >= legend, reason, axes.legend)
        return axes

    def curve(
        self,
        figure: Figure | Axes,
        x: Any,
        y: Any,
        *,
        name: str = _UNNAMED,
        rtol: float = 1e-6,
        atol: float = 0.0,
    ) -> Series:
        """Return the line, points or bars that go through the points (`x`, `y`) and no others.

        Where `y` is a function, as many other points of its graph do, if they span `x`.
        The tolerances are those of `y`. Students read `name` even for a hidden test.
        The test fails if the legend clearly mixes this curve up with one that it found earlier.
        """
        xs = given("x", x, (None,))
        require(xs.size, "check.curve needs at least one x.")
        ys = given("y", np.broadcast_to(y(xs), xs.shape) if callable(y) else y, xs.shape)
        panels = self._panels(figure)
        drawn = [series for axes in panels for series in (*axes._as_labelled, *axes.series)]

        def close(ours: Floats, theirs: Floats, rtol: float = rtol, atol: float = atol) -> bool:
            floor = 1e-3 * rtol * np.abs(theirs[np.isfinite(theirs)]).max(initial=0)
            return ours.shape == theirs.shape and np.allclose(ours, theirs, rtol, atol + floor)

        def fits(across: Floats, up: Floats) -> bool:
            if callable(y):
                return _on_graph(across, up, xs, y, close)
            ours = np.lexsort((up, across))
            theirs = np.lexsort((ys, xs))
            return close(across[ours], xs[theirs], 1e-6, 0) and close(up[ours], ys[theirs])

        with np.errstate(all="ignore"):
            if found := [each for each in drawn if fits(each.x, each.y)]:
                self._check_labels(name, found)
                return found[0]
            swapped = any(fits(each.y, each.x) for each in drawn)
        swap = f"The figure shows {name} with x and y swapped."
        shown = "; ".join(_describe(each.x, each.y) for each in drawn[:3]) or "no series"
        detail = Detail(
            called=self._last_call(),
            returned=shown + "; ..." * (len(drawn) > 3),
            expected=_describe(xs, ys),
            message=_first_miss(drawn, xs, ys, rtol, atol),
        )
        raise Failure(swap if swapped else f"The figure does not show {name}.", detail)

    @cached_property
    def _named_curves(self) -> list[NamedCurve]:
        """The curves that this test has found so far, of those that have a name and a label."""
        return []

    def _check_labels(self, name: str, found: list[Series]) -> None:
        # Where curves coincide, the label of any of them may be the one that is meant.
        labels = sorted({entry for series in found for entry in series._entries})
        curve = NamedCurve(name, labels)
        if name == _UNNAMED or not labels or curve in self._named_curves:
            return
        self._named_curves.append(curve)
        if pair := mixed_up(self._named_curves):
            wrong, owner = pair
            reason = f"The legend gives {wrong.name} the label of {owner.name}."
            shown = describe_value(wrong.labels[0])
            raise Failure(reason, Detail(self._last_call(), shown, f"a label for {wrong.name}"))

    def _panels(self, figure: Any) -> list[Axes]:
        require(isinstance(figure, Figure | Axes), 'Pass the result of an exercise of kind "plot".')
        panels = figure.axes if isinstance(figure, Figure) else [figure]
        self.that(bool(panels), "Your function drew nothing.")
        return panels


def _on_graph(
    x: Floats, y: Floats, span: Floats, function: Any, close: Callable[[Floats, Floats], bool]
) -> bool:
    """Whether the points reach both ends of `span`, and lie on the graph within it."""
    low = span.min()
    high = span.max()
    slack = 1e-6 * (high - low)
    if not (x.size and x.min() <= low + slack and x.max() >= high - slack):
        return False
    inside = (x >= low - slack) & (x <= high + slack)
    across = x[inside]
    up = y[inside]
    # A line that goes past an end may have too few points between them, as one from `axhline`.
    if across.size < span.size and not inside.all():
        across = np.union1d(across, span)
        up = np.interp(across, np.sort(x), y[np.argsort(x)])
    return across.size >= span.size and close(up, np.broadcast_to(function(across), across.shape))


def _first_miss(drawn: list[Series], x: Floats, y: Floats, rtol: float, atol: float) -> str:
    """Word where the series that follows a curve furthest leaves it, if one starts on it."""
    misses = []
    for series in drawn:
        if series.x.shape == x.shape and np.allclose(series.x, x):
            at = int(np.argmin(np.isclose(series.y, y, rtol, atol)))
            misses.append((at, series.y[at]))
    at, height = max(misses, default=(0, 0.0))
    if not at:
        return ""
    return f"At x = {x[at]:.10g}, the nearest curve has {height:.10g} and not {y[at]:.10g}."


def _describe(x: Floats, y: Floats) -> str:
    return f"x = {describe_value(x)}, y = {describe_value(y)}"
