"""The calls that a test made on each of an answer's objects, in order."""

from .evidence import Call
from .failure import Foreign

_MOST_OBJECTS = 500
_LONGEST = 400


class Histories:
    """For each object, the call of the answer that made it and the first calls on it.

    A method, and any other object that an object gives, shares that object's history.
    """

    def __init__(self) -> None:
        self.all: list[list[Call]] = []
        self.complete = True  # whether every object has one
        self._by_handle: dict[int, list[Call]] = {}  # by the id of a result that a history holds

    def add(self, call: Call) -> None:
        """Enter a call that has its result."""
        gave_object = isinstance(call.result, Foreign)
        history = self._by_handle.get(id(call.target))
        if call.of_answer and gave_object:
            self.complete = len(self.all) < _MOST_OBJECTS
            if self.complete:
                history = []
                self.all.append(history)
        if history is not None and len(history) < _LONGEST:
            history.append(call)
            if gave_object:
                self._by_handle[id(call.result)] = history

    def up_to(self, call: Call) -> list[Call]:
        """The calls that led to one on an object, and that one; none if they are not all known."""
        history = self._by_handle.get(id(call.target), []) if self.complete else []
        if call in history:
            return history[: history.index(call) + 1]
        # A call that raised an error was never entered.
        return [*history, call] if 0 < len(history) < _LONGEST else []
