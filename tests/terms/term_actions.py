"""The list of what may happen in a random term, and the choice of what happens next."""

from collections.abc import Callable
from dataclasses import dataclass


@dataclass(frozen=True)
class Action:
    play: Callable  # takes the term and one of the choices, and may return a word on how it went
    choices: Callable  # lists whom or what it can be played on, as the term stands
    weight: float

    @property
    def name(self):
        return self.play.__name__


def action(weight, choices=lambda term: [None]):
    return lambda play: Action(play, choices, weight)


def actions_in(*modules):
    found = (each for module in modules for each in vars(module).values())
    return [each for each in found if isinstance(each, Action)]


def choose(term, actions, played):
    """Choose an action and its subject. One that has not been played gets likelier each step."""
    head_start = 2 + played.total() / 2
    possible = {each: choices for each in actions if (choices := list(each.choices(term)))}
    weights = [each.weight * (1 if each.name in played else head_start) for each in possible]
    (chosen,) = term.random.choices(list(possible), weights)
    return chosen, term.random.choice(possible[chosen])
