import numpy as np


def area__product(width, height):
    return np.prod([height, width])


def dice_mean__loop(n, rng):
    return sum(int(6 * rng.random()) + 1 for _ in range(n)) / n
