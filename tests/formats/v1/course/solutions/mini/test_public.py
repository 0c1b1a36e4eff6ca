import pytest


@pytest.mark.exercise("area", points=1)
def test_area_example(student, check):
    """A 3 by 4 rectangle has area 12."""
    check.equal(student.area(3, 4), 12)


@pytest.mark.exercise("dice_mean", points=1)
def test_dice_mean_range(student, check, rng):
    """The mean of ten dice lies between 1 and 6."""
    mean = check.number(student.dice_mean(10, rng))
    check.that(1 <= mean <= 6, "A mean of dice lies between 1 and 6.", mean)
