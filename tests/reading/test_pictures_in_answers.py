"""The confined reader shows each photograph, pasted picture and plot of an answer."""

import io
import random
from dataclasses import replace

import pypdf
import pytest
from picturing import (
    NAME,
    code_cell,
    encoded,
    lie,
    notebook,
    photographed,
    saved,
    shade_of,
    shades_in,
    sheet,
    text_cell,
)
from PIL import Image

from autograder.engine.imported.outline import fingerprint
from autograder.handed_in.written import documents
from autograder.reading import reader
from autograder.reading.documents import OTHER, PDF
from autograder.reading.spool import pieces
from autograder.spec import Place, Question

WHY = Question("why", "Why", 3)
HEADING = text_cell("### Your answer: Why")
UPRIGHT = ((96, 128), "top left")
PASTED = "![](attachment:image.png)"
full = pytest.mark.full


def parts_in(code, others, question=WHY, previewed=None):
    def whole(content):
        return content and b"".join(pieces(content))

    with reader.found_answers([question], code, others, previewed) as found:
        return [
            replace(part, html=(whole(part.html) or b"").decode(), preview=whole(part.preview))
            for part in found[question.name]
        ]


def document(name, content):
    [part] = parts_in({}, {name: content})
    return part


def typed(*cells, beside=None):
    [part] = parts_in({"hw.ipynb": notebook(*cells)}, beside or {})
    return part


def scan(pages, **options):
    first, *others = (sheet(shade=250 - page) for page in range(pages))
    return saved(first, "TIFF", save_all=True, append_images=others, **options)


@pytest.mark.parametrize(
    ("name", "format"),
    [
        ("why.HEIC", "HEIF"),
        ("why.jfif", "JPEG"),
        ("why.jpg", "HEIF"),
        *(
            pytest.param(*each, marks=full)
            for each in (
                ("why.heif", "HEIF"),
                ("why.avif", "AVIF"),
                ("why.webp", "WEBP"),
                ("why.png", "PNG"),
                ("why.tif", "TIFF"),
            )
        ),
    ],
)
def test_a_photograph_is_shown_upright_and_without_its_tags(name, format):
    content = photographed(format)
    part = document(name, content)
    assert part.kind in ("image/jpeg", "image/png")
    assert lie(part.preview) == UPRIGHT
    assert NAME.encode() in content and NAME.encode() not in part.preview
    assert not Image.open(io.BytesIO(part.preview)).getexif()


@full
@pytest.mark.parametrize("format", ["JPEG", "HEIF"])
@pytest.mark.parametrize("orientation", range(1, 9))
def test_every_orientation_is_undone(format, orientation):
    assert lie(document("why.jpg", photographed(format, orientation)).preview) == UPRIGHT


@full
def test_a_phones_photograph_is_shown_at_half_its_size():
    part = document("why.jpg", photographed(size=(3024, 4032)))
    assert lie(part.preview) == ((1512, 2016), "top left")


@full
@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("why.bmp", saved(sheet(), "BMP")),
        ("why.gif", saved(sheet(), "GIF")),
        ("why.jpeg", saved(sheet().convert("CMYK"), "JPEG")),
        ("why.jpg", saved(sheet(), "JPEG", exif=b"Exif\0\0II*\0\xff\xff\xff\x7f")),
        ("why.jpe", saved(sheet(), "MPO", save_all=True, append_images=[sheet((8, 8))])),
        (
            "why.png",
            saved(
                sheet().convert("L").convert("I").point(lambda n: n * 256).convert("I;16"), "PNG"
            ),
        ),
        ("why.tiff", saved(sheet(shade=255).convert("1"), "TIFF", compression="group4")),
    ],
    ids=["bitmap", "palette", "ink", "broken tags", "with depth", "deep grey", "fax"],
)
def test_what_scanners_and_editors_save_is_shown_in_its_own_shades(name, content):
    part = document(name, content)
    assert lie(part.preview) == UPRIGHT
    assert shade_of(part.preview) == pytest.approx(255 if name == "why.tiff" else 230, abs=3)


@full
def test_black_ink_on_a_clear_ground_is_shown_on_white():
    ink = Image.new("RGBA", (96, 128))
    ink.paste((0, 0, 0, 255), (0, 0, 48, 64))
    assert shade_of(document("why.png", saved(ink, "PNG")).preview) == 255


def test_every_page_of_a_scanners_tiff_is_shown():
    part = document("why.tif", scan(3))
    assert (part.kind, len(pypdf.PdfReader(io.BytesIO(part.preview)).pages)) == (PDF, 3)


def test_a_cut_heic_is_damaged():
    part = document("why.heic", photographed("HEIF")[:-20])
    assert part.damage == "why.heic is damaged, cut short, or no HEIC file."


@full
@pytest.mark.parametrize(
    "format", ["JPEG", "HEIF", "AVIF", "WEBP", "PNG", "tiles", "scan", "packed scan"]
)
def test_a_picture_that_is_cut_anywhere_is_damaged(format):
    if "scan" in format:
        content = scan(3, compression="tiff_lzw" if "packed" in format else None)
    elif format == "tiles":  # as a phone saves a HEIC
        content = saved(Image.effect_noise((256, 256), 40).convert("RGB"), "HEIF", tile_size=64)
    else:
        content = saved(Image.effect_noise((96, 128), 40).convert("RGB"), format)
    # The last few bytes of some formats hold no pixel.
    ends = random.Random(26).sample(range(1, len(content) - 30), 25)
    parts = parts_in({}, {f"why {end}.jpg": content[:end] for end in ends})
    assert [part.file for part in parts if not part.damage] == []
    assert len(parts) == 25


@full
def test_a_picture_with_too_many_pixels_is_a_file_to_download():
    part = document("why.png", saved(Image.new("1", (12_000, 12_000)), "PNG"))
    assert (part.kind, part.damage, part.preview) == (OTHER, "", None)


def test_a_picture_that_has_a_preview_is_not_decoded_again():
    files = {"why.jpg": photographed()}
    [first] = parts_in({}, files)
    [again] = parts_in({}, files, previewed={first.fingerprint: first.kind})
    assert (again.kind, again.fingerprint, again.preview) == (first.kind, first.fingerprint, None)


@pytest.mark.parametrize(
    "paths",
    [
        [f"why-{number}.jpg" for number in range(1, 13)],
        ["why.jpg", "Why (2).jpg", "why (10).jpg"],
        ["why_1.png", "WHY 2.jpg", "why-03.heic", "why page 4.pdf"],
        ["9 why.jpg", "10 why.jpg"],
    ],
)
def test_pages_are_in_the_order_of_their_numbers(paths):
    assert documents([WHY], paths[::-1]) == {"why": paths}


def test_two_cells_that_each_paste_image_png_show_both():
    part = typed(HEADING, text_cell(PASTED, image=100), text_cell(PASTED, image=200))
    assert shades_in(part.html) == [100, 200]


def test_a_change_to_the_first_of_two_pasted_pictures_is_a_new_answer():
    second = text_cell(PASTED, image=200)
    old, new = (typed(HEADING, text_cell(PASTED, image=shade), second) for shade in (100, 101))
    assert old.fingerprint != new.fingerprint


@full
def test_a_split_cell_shows_the_picture_that_its_other_half_kept():
    part = typed(HEADING, text_cell("First.", image=100), text_cell(PASTED))
    assert shades_in(part.html) == [100]


@full
def test_a_picture_may_be_given_a_width_by_a_tag():
    tag = '<img src="attachment:image.png" width="400" onerror="alert(1)"/>'
    part = typed(HEADING, text_cell(tag, image=100), text_cell(tag, image=200))
    assert shades_in(part.html) == [100, 200]
    assert "onerror" not in part.html


@full
def test_a_large_picture_that_colab_pasted_into_the_text_is_shown():
    link = f"data:image/bmp;base64,{encoded(100, 'BMP')}"
    text = "**Thus**\n\n" + f"![image.png]({link})\n\n" * 3  # 150,000 characters
    part = typed(HEADING, text_cell(text))
    assert shades_in(part.html) == [100] * 3
    assert "<strong>Thus</strong>" in part.html


@full
def test_a_photograph_that_the_text_links_to_is_shown():
    beside = {"my page.heic": photographed("HEIF", shade=200)}
    part = typed(HEADING, text_cell("![](my%20page.heic)"), beside=beside)
    assert shades_in(part.html) == [pytest.approx(200, abs=3)]


@full
def test_an_exported_script_beside_its_notebook_hides_no_picture():
    script = f"# %% [markdown]\n# ### Your answer: Why\n# {PASTED}\n".encode()
    files = {"a.py": script, "hw.ipynb": notebook(HEADING, text_cell(PASTED, image=100))}
    assert [shades_in(part.html) for part in parts_in(files, {})] == [[100]]


def test_a_plot_stands_under_the_code_that_drew_it():
    html = typed(code_cell("a()", 50), HEADING, code_cell("b()", 100, 200), text_cell("So.")).html
    assert shades_in(html) == [100, 200]
    assert html.index("b()") < html.index("<img") < html.index("So.")


def test_an_outputs_markup_never_reaches_the_page():
    data = {"image/svg+xml": "<svg onload='steal()'/>", "text/html": "<b>steal</b>"}
    fake = {"image/png": '"><script>steal()</script>'}
    html = typed(HEADING, code_cell("b()", outputs=[{"data": data}, {"data": fake}, 3])).html
    assert "steal" not in html and "<img" not in html
    assert "This code drew a figure that cannot be shown here." in html


DEFINITIONS = "def risk(n):\n    return noise(n)\n\ndef noise(n):\n    return 1 / n\nother = 1\n"


def plotting(definitions=DEFINITIONS, shades=(100,)):
    return typed(code_cell(definitions), HEADING, code_cell("plot(risk(3))", *shades)).fingerprint


def test_running_a_notebook_again_leaves_its_answer_the_same():
    assert plotting(shades=[101]) == plotting()


@full
def test_a_change_to_other_code_leaves_a_plot_the_same_answer():
    assert plotting(DEFINITIONS.replace("other = 1", "import os\nother = 2"), [101]) == plotting()


@full
def test_a_change_to_what_a_plot_draws_is_a_new_answer():
    assert plotting(DEFINITIONS.replace("1 / n", "2 / n"), [101]) != plotting()


@full
def test_a_plot_that_was_missing_makes_a_new_answer():
    assert plotting(shades=[]) != plotting()


def imported(given, *cells):
    place = Place("hw.ipynb", cells=(), above=(), below=(), given=tuple(map(fingerprint, given)))
    parts = parts_in({"hw.ipynb": notebook(*cells)}, {}, replace(WHY, place=place))
    return [shades_in(part.html) for part in parts]


def test_an_imported_question_shows_what_the_students_code_drew():
    assert imported(["..."], code_cell("plot(3)", 100)) == [[100]]


@full
def test_an_imported_question_shows_the_handouts_plot_beside_the_students_words():
    assert imported(["plot(w)"], code_cell("plot(w)", 100), text_cell("It falls.")) == [[100]]


@full
def test_a_plot_is_the_answer_where_the_handout_has_all_of_its_code():
    assert imported(["plot(w)"], code_cell("plot(w)", 100)) == [[100]]


@full
def test_the_empty_axes_of_an_untouched_stub_are_no_answer():
    assert imported(["subplots()\n..."], code_cell("subplots()\n...", 100)) == []


@full
def test_the_whole_notebook_has_its_pictures_where_the_answers_place_is_in_doubt():
    cells = [text_cell(PASTED, image=50), text_cell(PASTED, image=100), code_cell("b()", 200)]
    assert shades_in(typed(*cells).html) == [50, 100, 200]
