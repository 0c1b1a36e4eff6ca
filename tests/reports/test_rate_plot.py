"""The plot of a rate, as a narrow screen shows it."""

from xml.etree import ElementTree

import pytest
from matplotlib.textpath import TextPath

from autograder.rendering.rate_plot import rate_svg
from autograder.result import Rate

PHONE_FONT_SIZE = 15  # as in feedback.css


@pytest.mark.parametrize("slope", [-0.5, None])
def test_the_legend_fits_in_a_phones_larger_letters(slope):
    """Matplotlib measures in DejaVu Sans, which is wider than the usual sans-serif fonts."""
    rate = Rate([1, 100], [1, 0.1], [1, 0.1], [0.5, 0.05], [2, 0.2], -1, slope, -0.6, -0.4)
    plot = ElementTree.fromstring(rate_svg(rate))
    ends = [
        float(line.get("x")) + TextPath((0, 0), line.text, size=PHONE_FONT_SIZE).get_extents().x1
        for line in plot.findall("{*}text")
    ]
    assert len(ends) == 2
    assert max(ends) < float(plot.get("width"))
