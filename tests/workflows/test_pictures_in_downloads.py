"""The pictures and plots of work from an LMS, on the saved feedback page."""

import pytest
from office import AREA
from picturing import code_cell, notebook, photographed, saved, shades_in, sheet, text_cell

pytestmark = pytest.mark.full


def test_a_saved_page_shows_the_plot_and_then_each_page_in_order(new_class):
    office = new_class
    heading = text_cell("### Your answer: Why it works")
    work = notebook(code_cell(AREA.decode()), heading, code_cell("plot()", 50))
    office.write("inbox/ada/mini.ipynb", work)
    office.write("inbox/ada/why-2.jfif", photographed(shade=100))
    office.write("inbox/ada/why-10.heic", photographed("HEIF", shade=150))
    office.write("inbox/ada/why-11.png", saved(sheet(shade=200), "PNG"))
    office.grade()
    page = office.page("ada")
    assert shades_in(page) == pytest.approx([50, 100, 150, 200], abs=3)
    assert "<script" not in page
