"""Decoding a student's picture, to show it on a page or to turn it. Only the reader does this."""

import io
import math
import struct
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

import pillow_heif
from PIL import Image, ImageOps

from ..intake.limits import MB
from .documents import GIF, JPEG, PDF, PNG

_FORMATS = ("PNG", "JPEG", "GIF", "WEBP", "HEIF", "AVIF", "TIFF", "BMP")
_LOSSLESS = ("PNG", "GIF", "TIFF", "BMP")
_DECODING_ERRORS = (
    *(OSError, ValueError, SyntaxError, EOFError, LookupError, TypeError, RuntimeError),
    *(struct.error, UserWarning),
)
# A phone's 4,032 by 3,024 pixels are shown at half their size: 170 to the inch of an A4 sheet.
_SHOWN_PIXELS = 3_100_000
_LONGEST_SIDE = 30_000
_MOST_PIXELS = 130_000_000
_MOST_SCANNED_PAGES = 50
_SHOWN_QUALITY = 82
_TURNED_QUALITY = 95


class DamagedPicture(Exception):
    """The file is cut short, or no picture."""


class UnfitPicture(Exception):
    """Nothing is known to be wrong with the file. The message completes "<file> ..."."""


@dataclass(frozen=True)
class Encoded:
    """A file that any browser can show, with its media type."""

    content: bytes
    kind: str


def load_decoders() -> None:
    """Import all that decoding takes, before the process is confined."""
    pillow_heif.register_heif_opener(thumbnails=False, depth_images=False, aux_images=False)
    Image.init()
    Image.MAX_IMAGE_PIXELS = None  # `_upright` has a limit, which counts what is really decoded.


def preview(content: bytes) -> Encoded:
    """Check all of a picture, and copy it upright, small and with nothing but its pixels.

    The pages that a scanner has put into one TIFF become a PDF.
    """
    with _opened(content) as picture:
        if _has_several(picture):
            return _animation(picture) if picture.format == "GIF" else _scanned_pages(picture)
        is_drawing = picture.format in _LOSSLESS and (len(content) <= MB or picture.mode == "1")
        small = _small(picture)
    if is_drawing and len((exact := _as_png(small)).content) <= MB:
        return exact
    return _as_jpeg(small, _SHOWN_QUALITY)


def turned(content: bytes, turns: int) -> Encoded:
    """Turn a picture by some quarters, clockwise, with all of its pixels."""
    with _opened(content) as picture:
        if _has_several(picture):
            raise UnfitPicture("holds several pictures, so it cannot be turned here")
        is_lossless = picture.format in _LOSSLESS
        whole = _upright(picture).rotate(-90 * turns, expand=True)
    return _as_png(whole) if is_lossless else _as_jpeg(whole, _TURNED_QUALITY)


@contextmanager
def _opened(content: bytes) -> Iterator[Image.Image]:
    formats = [name for name in _FORMATS if name in Image.OPEN]
    try:
        with warnings.catch_warnings():
            # Pillow only warns of a TIFF's page that is cut off, and takes the others for all.
            is_tiff = content.startswith((b"II", b"MM"))
            warnings.filterwarnings("error" if is_tiff else "ignore", "Corrupt EXIF|Truncated")
            with Image.open(io.BytesIO(content), formats=formats) as picture:
                if picture.format == "HEIF" and _is_cut_heif(content):
                    raise DamagedPicture
                yield picture
    except _DECODING_ERRORS:
        raise DamagedPicture from None


def _is_cut_heif(content: bytes) -> bool:
    """A phone saves tiles, and the decoder leaves those that are missing blank, with no error.

    The file is a row of boxes, each of which begins with its size and its type.
    """
    start = 0
    has_pixels = False
    while start + 16 <= len(content):
        size, box, long_size = struct.unpack_from(">I4sQ", content, start)
        start += max(8, {0: len(content) - start, 1: long_size}.get(size, size))
        if box == b"mdat":
            if start > len(content):
                return True
            has_pixels = True
    return not has_pixels


def _has_several(picture: Image.Image) -> bool:
    """What follows the first picture in a phone's JPEG or HEIC is its depth, or a thumbnail."""
    return picture.format in ("GIF", "TIFF") and getattr(picture, "n_frames", 1) > 1


def _small(picture: Image.Image) -> Image.Image:
    share = math.sqrt(_SHOWN_PIXELS / (picture.width * picture.height))
    share = min(1, share, _LONGEST_SIDE / max(picture.size))
    longest = math.ceil(max(picture.size) * share)
    # A JPEG is decoded much faster at a half or a quarter, which is taken if it is nearly enough.
    nearly = 0.9 * share
    picture.draft(None, (math.ceil(picture.width * nearly), math.ceil(picture.height * nearly)))
    small = _upright(picture)
    small.thumbnail((longest, longest))
    return small


def _upright(picture: Image.Image) -> Image.Image:
    """Copy the pixels as a viewer shows them on white, in grey or in RGB."""
    _check_size(picture.width * picture.height)
    picture.load()
    try:
        plain = ImageOps.exif_transpose(picture)
    except _DECODING_ERRORS:  # Editors leave broken EXIF beside pixels that are whole.
        plain = picture.copy()
    if plain.mode.startswith("I"):  # A scanner's 16 bits of grey would be clipped to white.
        plain = plain.convert("I").point(lambda value: value / 256).convert("L")
    if plain.has_transparency_data:
        see_through = plain.convert("RGBA")
        plain = Image.new("RGB", plain.size, "white")
        plain.paste(see_through, mask=see_through)
    elif plain.mode not in ("L", "RGB"):
        plain = plain.convert("L" if plain.mode == "1" else "RGB")
    plain.info = {}
    return plain


def _check_size(pixels: int) -> None:
    if pixels > _MOST_PIXELS:
        raise UnfitPicture(f"has more than {_MOST_PIXELS // MB} million pixels")


def _frames(picture: Image.Image) -> Iterator[Image.Image]:
    for number in range(getattr(picture, "n_frames", 1)):
        picture.seek(number)
        yield picture


def _scanned_pages(picture: Image.Image) -> Encoded:
    if getattr(picture, "n_frames", 1) > _MOST_SCANNED_PAGES:
        raise UnfitPicture(f"has more than {_MOST_SCANNED_PAGES} pages")
    first, *others = map(_small, _frames(picture))
    file = io.BytesIO()
    undated = {"creationDate": None, "modDate": None}
    first.save(file, "PDF", save_all=True, append_images=others, resolution=170, **undated)
    return Encoded(file.getvalue(), PDF)


def _animation(picture: Image.Image) -> Encoded:
    _check_size(picture.width * picture.height * getattr(picture, "n_frames", 1))
    file = io.BytesIO()
    picture.save(file, "GIF", save_all=True, comment=b"")
    return Encoded(file.getvalue(), GIF)


def _as_png(picture: Image.Image) -> Encoded:
    file = io.BytesIO()
    picture.save(file, "PNG", compress_level=3)
    return Encoded(file.getvalue(), PNG)


def _as_jpeg(picture: Image.Image, quality: int) -> Encoded:
    file = io.BytesIO()
    picture.save(file, "JPEG", quality=quality)
    return Encoded(file.getvalue(), JPEG)
