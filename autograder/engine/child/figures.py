"""Call a function that draws, and read what it drew as plain data."""

import sys
import warnings
from collections.abc import Callable, Iterator
from contextlib import ExitStack
from typing import Any, NamedTuple

import numpy as np

from ..checks.figure import PICTURE_SIDE

_DPI = 80


class _Look(NamedTuple):
    """What a reader goes by, to tell which series an entry of a legend stands for."""

    colour: str
    style: str  # a line's dashes and marker, or the class of any other artist


class Drawing:
    """A plot's function, which gives the panels that it drew in place of its own result."""

    def __init__(self, function: Callable[..., Any]) -> None:
        self._function = function
        self._figures: list[Any] = []

    def __call__(self, *args: Any, **keywords: Any) -> list[list[dict[str, Any]]]:
        pyplot = sys.modules["matplotlib.pyplot"]
        made = list[Any]()
        create = pyplot.Figure.__init__

        def record(figure: Any, *args: Any, **keywords: Any) -> None:
            create(figure, *args, **keywords)
            made.append(figure)

        # As in a notebook, showing or clearing a figure finishes it, and the next starts afresh.
        changes: list[tuple[object, str, object]] = [
            (pyplot.Figure, "__init__", record),
            (pyplot, "show", lambda *args, **keywords: pyplot.close("all")),
            (pyplot, "clf", lambda: pyplot.close() if _has_data(pyplot.gcf()) else None),
        ]
        self._figures = []
        pyplot.close("all")
        with ExitStack() as undo:
            for owner, name, value in changes:
                undo.callback(setattr, owner, name, getattr(owner, name))
                setattr(owner, name, value)
            self._function(*args, **keywords)
        self._figures = list(filter(_has_data, made))
        return [_read_panel(twins) for figure in self._figures for twins in _panels(figure)]

    def picture(self) -> Any:
        """The pixels of the last figure that was drawn, or None."""
        if not self._figures:
            return None
        figure = self._figures.pop()
        self._figures.clear()
        return pixels(figure)


def pixels(figure: Any, dpi: int = _DPI) -> Any:
    """Draw a figure at `dpi`, or less if a page could not show that size."""
    from matplotlib.backends.backend_agg import FigureCanvasAgg

    figure.set_dpi(min(dpi, PICTURE_SIDE / max(figure.get_size_inches())))
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        # Jupyter cuts the picture to fit its labels. Here the axes make room for them. A
        # constrained layout does so already, and matplotlib may refuse to replace it.
        engine = figure.get_layout_engine()
        if engine is None or engine.adjust_compatible:
            figure.set_layout_engine("tight")
        canvas: Any = FigureCanvasAgg(figure)
        canvas.draw()
    return np.asarray(canvas.buffer_rgba())


def _has_data(figure: Any) -> bool:
    return any(axes.has_data() for axes in figure.axes)


def _panels(figure: Any) -> list[list[Any]]:
    """Group a figure's axes, so that each stands with its twins."""
    panels: list[list[Any]] = []
    for axes in figure.axes:
        if axes.get_label() == "<colorbar>":
            continue
        for twins in panels:
            if any(_are_twins(axes, other) for other in twins):
                twins.append(axes)
                break
        else:
            panels.append([axes])
    return panels


def _are_twins(axes: Any, other: Any) -> bool:
    """Twins share an axis, and lie in the same place."""
    groups = axes.get_shared_x_axes(), axes.get_shared_y_axes()
    if axes.figure is not other.figure or not any(each.joined(axes, other) for each in groups):
        return False
    ours, theirs = (each.get_position(original=True).bounds for each in (axes, other))
    return bool(np.allclose(ours, theirs))


def _read_panel(twins: list[Any]) -> list[dict[str, Any]]:
    """Read the axes of one panel. A legend on any of them serves them all."""
    children = [child for axes in twins for child in axes.get_children()]
    # A legend that `add_artist` has kept may be among the children twice.
    legends = dict.fromkeys(each for each in children if type(each).__name__ == "Legend")
    entries = [entry for each in (*legends, *twins[0].figure.legends) for entry in _entries(each)]
    return [_read_axes(axes, entries) for axes in twins]


def _entries(legend: Any) -> list[tuple[str, _Look | None]]:
    """The text of each entry, and the look of the sample beside it."""
    texts = [text.get_text() for text in legend.get_texts()]
    looks = [_look(sample) for sample in legend.legend_handles if sample is not None]
    if len(looks) != len(texts):
        return [(text, None) for text in texts]
    return list(zip(texts, looks, strict=True))


def _look(artist: Any) -> _Look | None:
    """Say how an artist looks, or None if it has no single colour."""
    from matplotlib import collections, colors, container, lines, patches

    style = type(artist).__name__
    if isinstance(artist, container.BarContainer):
        shared = {_look(bar) for bar in artist}
        return shared.pop() if len(shared) == 1 else None
    if isinstance(artist, lines.Line2D):
        paints = colors.to_rgba_array(artist.get_color())
        style = f"{artist.get_linestyle()} {artist.get_marker()}"
    elif isinstance(artist, patches.Patch):
        paints = colors.to_rgba_array(artist.get_facecolor())
    elif isinstance(artist, collections.Collection) and artist.get_array() is None:
        faces = colors.to_rgba_array(artist.get_facecolor())
        paints = faces if len(faces) else colors.to_rgba_array(artist.get_edgecolor())
    else:
        return None
    colours = {colors.to_hex(paint) for paint in paints}
    return _Look(colours.pop(), style) if len(colours) == 1 else None


def _entries_for(artist: Any, entries: list[tuple[str, _Look | None]]) -> list[str]:
    """The entries that look just as the artist does, or failing that, those of its colour.

    Its own label would not do: `legend` may be given other texts, or stand-ins for the artists.
    """
    own = _look(artist)
    if own is None:
        return []
    same = [text for text, look in entries if look == own]
    return same or [text for text, look in entries if look and look.colour == own.colour]


def _read_axes(axes: Any, entries: list[tuple[str, _Look | None]]) -> dict[str, Any]:
    figure = axes.figure
    titles = (axes.get_title(place) for place in ("center", "left", "right"))
    ticks = [_numbered_ticks(axes.xaxis), _numbered_ticks(axes.yaxis)]
    series = []
    for kind, artist, masked in _series(axes):
        label = str(artist.get_label() or "")
        label = "" if label.startswith("_") else label
        points = np.ma.filled(masked, np.nan)
        named = _entries_for(artist, entries) if entries else []
        series.append([kind, label, points, named])
        # The bars of a group stand beside their tick.
        labelled = _as_labelled(points, ticks, reach=0.5 if kind == "bars" else 1e-9)
        if not np.array_equal(labelled, points, equal_nan=True):
            series.append(["labelled", label, labelled, named])
    return {
        "title": " ".join(filter(None, titles)) or figure.get_suptitle(),
        "xlabel": _label(axes, "x") or figure.get_supxlabel(),
        "ylabel": _label(axes, "y") or figure.get_supylabel(),
        "xscale": axes.get_xscale(),
        "yscale": axes.get_yscale(),
        "xlim": np.array(axes.get_xlim(), float),
        "ylim": np.array(axes.get_ylim(), float),
        "legend": [text for text, _ in entries],
        "series": series,
    }


def _numbered_ticks(axis: Any) -> dict[float, float]:
    """Give the number that each place is labelled with, if the places are 0, 1, 2 and so on."""
    if type(axis.get_major_locator()).__name__ not in ("FixedLocator", "StrCategoryLocator"):
        return {}
    places = list(axis.get_majorticklocs())
    if places != list(range(len(places))):
        return {}
    labels = axis.get_major_formatter().format_ticks(places)
    try:
        numbers = [float(str(label).replace("\N{MINUS SIGN}", "-")) for label in labels]
    except ValueError:
        return {}
    return dict(zip(places, numbers, strict=True))


def _as_labelled(points: Any, ticks: list[dict[float, float]], reach: float) -> Any:
    """Read points by the labels of an axis, where each is within `reach` of one of its ticks."""
    labelled = points.copy()
    for column, numbers in enumerate(ticks):
        nearest = points[:, column].round()
        at_ticks = numbers and set(nearest) <= numbers.keys()
        if at_ticks and np.all(abs(points[:, column] - nearest) < reach):
            labelled[:, column] = [numbers[place] for place in nearest]
    return labelled


def _label(axes: Any, name: str) -> str:
    """Panels that share an axis need its label only once."""
    others = getattr(axes, f"get_shared_{name}_axes")().get_siblings(axes)
    labels = (getattr(each, f"get_{name}label")() for each in (axes, *others))
    return next(filter(None, labels), "")


def _series(axes: Any) -> Iterator[tuple[str, Any, Any]]:
    for line in filter(lambda line: line.get_visible(), axes.lines):
        points = _in_data(axes, line, line.get_xydata())
        joined = line.get_linestyle() != "None" and len(points) > 1
        yield "line" if joined else "points", line, points
    trimmings = [part for owner in axes.containers for part in owner.get_children()]  # error bars
    for each in filter(lambda each: each.get_visible(), axes.collections):
        if type(each).__name__ == "PathCollection":
            yield "points", each, np.ma.array(each.get_offsets(), float)
        elif type(each).__name__ == "LineCollection" and each not in trimmings:
            yield from (("line", each, _in_data(axes, each, p.vertices)) for p in each.get_paths())
    for bars in axes.containers:
        if type(bars).__name__ == "BarContainer":
            middles = np.reshape([bar.get_center() for bar in bars], (-1, 2))
            along = int(bars.orientation != "horizontal")
            middles[:, along] = bars.datavalues
            yield "bars", bars, middles


def _in_data(axes: Any, artist: Any, vertices: Any) -> Any:
    """A line right across the axes, as from `axhline`, has one coordinate as a share of them."""
    points = np.array(vertices, float)
    in_data = artist.get_transform().contains_branch_seperately(axes.transData)
    for column, (low, high) in enumerate((axes.get_xlim(), axes.get_ylim())):
        if not in_data[column]:
            points[:, column] = low + (high - low) * points[:, column]
    return points
