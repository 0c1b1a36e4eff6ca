import numpy as np
import pytest


def law_of_mean(n):
    masses = np.ones(1)
    for _ in range(n):
        masses = np.convolve(masses, np.full(6, 1 / 6))
    return np.arange(n, 6 * n + 1) / n, masses


@pytest.mark.exercise("area", points=3)
def test_area_random(student, check, rng):
    """The area is right for random rectangles."""
    cases = rng.uniform(0.5, 20, size=(20, 2)).tolist()
    check.agrees(student.area, lambda width, height: width * height, cases)


@pytest.mark.exercise("dice_mean", points=4)
def test_dice_mean_law(student, check, rng):
    """The mean of four dice has the right distribution."""
    check.law(check.sample(student.dice_mean, 4, rng, times=400), law_of_mean(4))


@pytest.mark.exercise("dice_mean", points=1)
def test_dice_mean_replays(student, check, rng):
    """All the randomness comes from rng."""
    check.replays(student.dice_mean, 50, rng)
