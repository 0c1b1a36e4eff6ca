"""A convergence curve as an inline SVG log-log plot."""

import math
import statistics
from collections.abc import Iterable
from dataclasses import dataclass
from html import escape

from ..result import Rate
from ..text import printable, shorten

_WIDTH = 480
_HEIGHT = 320
_LEFT = 66
_RIGHT = 464
_TOP = 50
_BOTTOM = 276
_KEY_LENGTH = 23  # The legend starts at the very edge, since a phone gets larger letters.
_YOURS = "#1f6fd0"
_THEORY = "#2e9e5b"
_OUTSIDE = "#d6402b"
_MAX_TICKS = 7


@dataclass(frozen=True)
class _Axis:
    """A scale that maps powers of ten from `low` to `high` onto pixels from `start` to `end`."""

    low: float
    high: float
    start: int
    end: int

    @classmethod
    def around(cls, values: Iterable[float], start: int, end: int) -> "_Axis":
        logs = [math.log10(value) for value in values if value > 0] or [0.0]
        margin = max(0.06 * (max(logs) - min(logs)), 0.05)
        return cls(low=min(logs) - margin, high=max(logs) + margin, start=start, end=end)

    def __call__(self, value: float) -> float:
        """Return a value's pixel. A value with no logarithm lies on the axis's low end."""
        share = (math.log10(value) - self.low) / (self.high - self.low) if value > 0 else 0.0
        return round(self.start + share * (self.end - self.start), 1)

    def ticks(self) -> list[float]:
        powers = range(max(math.floor(self.low), -307), min(math.ceil(self.high), 307) + 1)
        for digits in (range(1, 10), (1, 2, 5), (1,)):
            values = [digit * 10.0**power for power in powers for digit in digits]
            values = [value for value in values if self.low <= math.log10(value) <= self.high]
            if len(values) <= _MAX_TICKS:
                break
        return _thinned(values)


def rate_svg(rate: Rate) -> str:
    """Draw the student's curve over the band in which right code lands.

    Text takes the page's colour.
    """
    x = _Axis.around(rate.sizes, _LEFT, _RIGHT)
    y = _Axis.around([*rate.observed, *rate.expected, *rate.low, *rate.high], _BOTTOM, _TOP)

    def points(values: list[float]) -> list[str]:
        return [f"{x(size)},{y(value)}" for size, value in zip(rate.sizes, values, strict=True)]

    yours = _slope(rate)
    theory = _expected_slope(rate)
    band = " ".join(points(rate.high) + points(rate.low)[::-1])
    parts = [
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {_WIDTH} {_HEIGHT}" '
        f'width="{_WIDTH}" role="img" font-family="sans-serif" font-size="12" '
        'fill="currentColor" style="max-width:100%;height:auto">',
        f"<title>Log-log plot of {_text(rate.y_label)} against {_text(rate.x_label)}; "
        f"{yours}; {theory}</title>",
        *_frame(rate, x, y),
        f'<polygon points="{band}" fill="{_THEORY}" fill-opacity=".22"/>',
        _curve(points(rate.expected), _THEORY),
        _curve(points(rate.observed), _YOURS),
    ]
    for size, value, low, high in zip(rate.sizes, rate.observed, rate.low, rate.high, strict=True):
        colour = _YOURS if low <= value <= high else _OUTSIDE
        # A hollow point has no logarithm, and stands on the axis.
        fill = colour if value > 0 else "none"
        parts.append(
            f'<circle cx="{x(size)}" cy="{y(value)}" r="3.5" stroke="{colour}" fill="{fill}">'
            f"<title>{value:.4g} at {size:g}; accepted: {low:.4g} to {high:.4g}</title></circle>"
        )
    for row, colour, label in ((14, _YOURS, yours), (32, _THEORY, theory)):
        parts.append(_curve([f"0,{row}", f"{_KEY_LENGTH},{row}"], colour))
        parts.append(f'<text x="{_KEY_LENGTH + 4}" y="{row + 4}">{label}</text>')
    return "".join(parts) + "</svg>"


def _frame(rate: Rate, x: _Axis, y: _Axis) -> list[str]:
    grid = [f"M{_LEFT} {_TOP}H{_RIGHT}V{_BOTTOM}H{_LEFT}Z"]
    labels = []
    for size in _thinned(rate.sizes):
        grid.append(f"M{x(size)} {_TOP}V{_BOTTOM}")
        label = f"{size:g}" if size >= 100 else f"{size:.3g}"
        labels.append(f'<text x="{x(size)}" y="{_BOTTOM + 16}">{label}</text>')
    for value in y.ticks():
        grid.append(f"M{_LEFT} {y(value)}H{_RIGHT}")
        place = f'x="{_LEFT - 6}" y="{y(value) + 4:.1f}"'
        labels.append(f'<text {place} text-anchor="end">{value:g}</text>')
    return [
        f'<path d="{"".join(grid)}" fill="none" stroke="currentColor" stroke-opacity=".18"/>',
        '<g text-anchor="middle">',
        *labels,
        f'<text x="{(_LEFT + _RIGHT) // 2}" y="{_HEIGHT - 8}">{_text(rate.x_label)}</text>',
        f'<text transform="translate(13 {(_TOP + _BOTTOM) // 2}) rotate(-90)">'
        f"{_text(rate.y_label)}</text></g>",
    ]


def _curve(points: list[str], colour: str) -> str:
    dashes = ' stroke-dasharray="5 4"' if colour == _THEORY else ""
    line = " ".join(points)
    return f'<polyline points="{line}" fill="none" stroke="{colour}" stroke-width="1.8"{dashes}/>'


def _slope(rate: Rate) -> str:
    if rate.slope is None:
        return "yours: no slope, as some values are not positive"
    if rate.slope_low is None or rate.slope_high is None:
        return f"yours: slope {rate.slope:.2f}"
    return f"yours: slope {rate.slope:.2f} ({rate.slope_low:.2f} to {rate.slope_high:.2f})"


def _expected_slope(rate: Rate) -> str:
    """Give the dashed line's own slope, which at these sizes may be far from the theorem's."""
    limit = f"{rate.exponent:.2f} in the limit"
    if min(rate.expected) <= 0:
        return f"{_text(rate.line)}: slope {limit}"
    logs = [[math.log(value) for value in values] for values in (rate.sizes, rate.expected)]
    slope = statistics.linear_regression(logs[0], logs[1]).slope
    return f"{_text(rate.line)}: slope {slope:.2f} here, {limit}"


def _thinned(values: list[float]) -> list[float]:
    return values[:: math.ceil(len(values) / _MAX_TICKS) or 1]


def _text(label: str) -> str:
    return escape(printable(shorten(label, 60)))
