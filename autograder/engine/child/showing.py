"""Run one cell of a notebook, and send what it prints and draws as soon as it does."""

import builtins
import io
import sys
import warnings
from collections.abc import Callable
from typing import Any

from ..source.plan import CellLoad
from . import paths
from .figures import pixels
from .run_code import SOURCE_PREFIX, Modules, compiled, line_of
from .stand_ins import STAND_INS

_DPI = 100
# A statement above the cell gets at least this, so that the definitions after a slow one are made.
_LEAST_SECONDS = 0.2


class Screen(io.TextIOBase):
    """Standard output and the figures' window. Nothing is sent until it is switched on.

    It sends a little more than `load` allows, so that the grader can tell that there was more.
    """

    encoding = "utf-8"

    def __init__(self, load: CellLoad, send: Callable[[str, Any], None]) -> None:
        self._send = send
        self._is_on = False
        self._longest_value = load["characters"] + 1
        self._characters_left = load["characters"] + 1
        self._pictures_left = load["pictures"] + 1
        self.buffer = sys.stdout.buffer
        sys.stdout = sys.stderr = self
        for owner in (builtins, STAND_INS["IPython.display"]):
            vars(owner).update(display=self.display)
        if pyplot := sys.modules.get("matplotlib.pyplot"):
            # pyplot sets an attribute on `show`, which a bound method would refuse.
            vars(pyplot).update(show=lambda *args, **keywords: self.show_all())
            pyplot.Figure.show = lambda figure, *args, **keywords: self._show(figure)

    def switch_on(self) -> None:
        self.show_all()
        self._is_on = True
        warnings.simplefilter("default", RuntimeWarning)
        warnings.simplefilter("default", UserWarning)
        warnings.showwarning = self._warn

    def write(self, text: str) -> int:
        if not isinstance(text, str):
            raise TypeError(f"write() argument must be str, not {type(text).__name__}")
        if self._is_on and (kept := text[: self._characters_left]):
            self._characters_left -= len(kept)
            self._send("text", paths.without_folder(kept))
        return len(text)

    def reconfigure(self, **settings: Any) -> None:
        pass

    def display(self, *values: Any, **options: Any) -> None:
        for value in values:
            if _is_figure(value):
                self._show(value)
            else:
                print(repr(value), file=self)

    def show_value(self, value: Any) -> None:
        """Show the cell's last value, however much was printed before it."""
        if _is_figure(value):
            self._show(value)
        elif value is not None:
            self._send("value", paths.without_folder(repr(value)[: self._longest_value]))

    def show_all(self) -> None:
        """As in a notebook, showing the figures finishes them."""
        if pyplot := sys.modules.get("matplotlib.pyplot"):
            for number in pyplot.get_fignums():
                self._show(pyplot.figure(number))

    def _show(self, figure: Any) -> None:
        try:
            has_content = figure.axes or figure.texts or figure.images
            if self._is_on and self._pictures_left and has_content:
                self._pictures_left -= 1
                self._send("picture", pixels(figure, _DPI) if self._pictures_left else None)
        finally:
            if pyplot := sys.modules.get("matplotlib.pyplot"):
                pyplot.close(figure)

    def _warn(self, message: Any, category: type[Warning], *args: Any, **keywords: Any) -> None:
        """Show a warning without the path of the library that gave it."""
        frame: Any = sys._getframe()
        while frame and not line_of(frame, frame.f_lineno):
            frame = frame.f_back
        if frame:
            print(f"{category.__name__}: {message}", file=self)


def _is_figure(value: Any) -> bool:
    module = sys.modules.get("matplotlib.figure")
    return bool(module) and isinstance(value, module.Figure)  # type: ignore[union-attr]


class CellModules(Modules):
    """The statements above a cell, which have run and shared one budget, and then the cell's."""

    def __init__(self, load: CellLoad, **others: Any) -> None:
        self._cell = load
        self._left = load["above_seconds"]
        self._has_started = False
        self._is_above = True
        super().__init__(load["above"], borrowed={}, **others)

    def _start_timer(self) -> None:
        if self._is_above:
            self._left -= self._timer.elapsed() if self._has_started else 0
            self._has_started = True
            index = self._running[-1]
            step = self._steps[index]
            most = self._cell["above_seconds"] if step["needed"] else self._load["seconds"]
            seconds = max(min(most, self._left), _LEAST_SECONDS)
            self._announce(index, seconds)
            self._timer.start(seconds)

    def run_cell(self, screen: Screen) -> None:
        """Run the cell's own statements, and let out the error that stops them."""
        self._is_above = False
        self._steps.update(self._cell["steps"])
        namespace = vars(self.main)
        self._announce(-1, self._cell["seconds"])
        self._timer.start(self._cell["seconds"])
        self._timer.run(screen.switch_on)
        for index, step in self._cell["steps"]:
            name = f"{SOURCE_PREFIX}{index}"
            if self._cell["has_value"] and index == self._cell["steps"][-1][0]:
                value = self._timer.run(eval, compiled(step["source"], name, "eval"), namespace)
                self._timer.run(screen.show_value, value)
            else:
                self._timer.run(exec, compiled(step["source"], name), namespace)
        self._timer.run(screen.show_all)
