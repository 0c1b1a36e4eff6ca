def area__perimeter(width, height):
    """This is the distance around the rectangle, not the space inside it."""
    return 2 * (width + height)


def dice_mean__no_six(n, rng):
    """Your dice never show a six."""
    return rng.integers(1, 6, size=n).mean()


def dice_mean__exact(n, rng):
    """This is the expected value; the exercise asks you to roll the dice."""
    return 3.5
