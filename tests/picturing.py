"""Pictures as phones, scanners and notebooks save them, and a way to tell how one lies."""

import base64
import io
import json
import re

import pillow_heif
from PIL import Image

pillow_heif.register_heif_opener()

ORIENTATION = 0x0112
ARTIST = 0x013B
NAME = "Ada Quill"
CORNERS = ("top left", "top right", "bottom right", "bottom left")
# What a camera has done to the upright scene, for each value of the tag that undoes it.
_AS_STORED = {
    2: Image.Transpose.FLIP_LEFT_RIGHT,
    3: Image.Transpose.ROTATE_180,
    4: Image.Transpose.FLIP_TOP_BOTTOM,
    5: Image.Transpose.TRANSPOSE,
    6: Image.Transpose.ROTATE_90,
    7: Image.Transpose.TRANSVERSE,
    8: Image.Transpose.ROTATE_270,
}


def sheet(size=(96, 128), shade=230):
    """A sheet of paper whose top left quarter is black."""
    picture = Image.new("RGB", size, (shade,) * 3)
    picture.paste("black", (0, 0, size[0] // 2, size[1] // 2))
    return picture


def saved(picture, format, **options):
    picture.save(file := io.BytesIO(), format, **options)
    return file.getvalue()


def photographed(format="JPEG", orientation=6, size=(96, 128), shade=230):
    """A sheet that is stored on its side, with tags that turn it and name its owner."""
    picture = sheet(size, shade)
    if orientation in _AS_STORED:
        picture = picture.transpose(_AS_STORED[orientation])
    tags = Image.Exif()
    tags.update({ORIENTATION: orientation, ARTIST: NAME})
    return saved(picture, format, exif=tags.tobytes(), comment=NAME, xmp=NAME.encode())


def lie(content):
    """The size of a picture's stored pixels, and the corner that is black."""
    picture = Image.open(io.BytesIO(content)).convert("L")
    quarters = picture.resize((2, 2), Image.Resampling.BOX)
    shades = [quarters.getpixel(place) for place in ((0, 0), (1, 0), (1, 1), (0, 1))]
    return picture.size, CORNERS[shades.index(min(shades))]


def shade_of(content):
    picture = Image.open(io.BytesIO(content)).convert("L")
    return picture.getpixel((picture.width - 1, picture.height - 1))


def encoded(shade, format="PNG"):
    return base64.b64encode(saved(sheet(shade=shade), format)).decode()


def shades_in(html):
    """The shade of each picture that stands in some HTML itself."""
    found = re.findall(r'src="data:image/\w+;base64,([^"]+)"', html)
    return [shade_of(base64.b64decode(each)) for each in found]


def text_cell(text, **pasted):
    """`image=100` pastes a sheet of that shade as image.png."""
    pictures = {f"{name}.png": {"image/png": encoded(shade)} for name, shade in pasted.items()}
    return {"cell_type": "markdown", "source": text, "attachments": pictures}


def code_cell(code, *shades, outputs=()):
    """A cell that has drawn a sheet of each shade."""
    plots = [{"output_type": "display_data", "data": {"image/png": encoded(n)}} for n in shades]
    return {"cell_type": "code", "source": code, "outputs": [*plots, *outputs]}


def notebook(*cells):
    return json.dumps({"cells": cells}).encode()
