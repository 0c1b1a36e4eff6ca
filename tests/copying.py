"""Answers to the miniature course that are long enough for a copy of them to tell."""

import random

AREA = """
def area(width, height):
    rows, rest = divmod(height, 1)
    strips = [max(width, 0) * 1.0 for row in range(int(rows))]
    total = 0
    while len(strips) > 0:
        total = total + strips.pop()
    if rest > 0 and not isinstance(rest, bool):
        total += float(rest) * width
    return round(total, 12)
"""
RENAMED = (
    AREA.replace("total", "t").replace("strips", "pieces").replace("    t = 0", "    t = 0  # So")
)
PROSE = (
    "Cut the rectangle into strips of unit height, and notice that each strip holds as many unit "
    "squares as the width. Stacking the strips adds their areas, because no two of them overlap, "
    "and whatever is left at the top is a fraction of one more strip."
)
REWORDED = PROSE.replace("notice", "see").replace("Stacking", "Piling up").upper()


def made_up(name, rng: random.Random, lines=8):
    """A function of random arithmetic, with ten tokens a line."""
    known = ["width", "height"]
    body = []
    for line in range(lines):
        first, second = rng.choices(known, k=2)
        call = rng.choice(["abs", "float", "int", "round"])
        signs = rng.choices("+-*/%", k=2)
        body.append(f"v{line} = {call}({first} {signs[0]} {rng.randrange(99)}) {signs[1]} {second}")
        known.append(f"v{line}")
    return "\n    ".join([f"def {name}(width, height):", *body, f"return {known[-1]}\n"])
