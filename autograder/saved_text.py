"""Text as staff's and students' programs save it, in whichever encoding."""

import re
from dataclasses import dataclass

# What spreadsheets and editors save as. The library knows many more, and short texts fit them all.
_ENCODINGS = (
    *("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"),
    *(f"cp{page}" for page in (850, 874, 932, 949, *range(1250, 1259))),
    *("gb18030", "big5", "mac-roman"),
)
# One accent fits several code pages about equally well, and this one is by far the most used.
_ODDS = {"Windows-1252": 1.7}
_SEPARATORS = re.compile(rb"[,;\t\r\n]")
# A Latin word, or three letters of another script, is not UTF-8 by chance.
_UTF_8_WORD = re.compile("[a-z][\u00c0-\u024f]|[\u00c0-\u024f][a-z]|(?:[\u0370-\ud7af] ?){3}")


@dataclass(frozen=True)
class SavedText:
    text: str
    guess: str  # the encoding, where the bytes do not show it for certain


def read_saved(data: bytes) -> SavedText:
    import chardet

    # Ids and addresses would outweigh the few names that tell one code page from another.
    accented = b" ".join(part for part in _SEPARATORS.split(data) if not part.isascii())
    sample = data if b"\0" in data else accented
    fits = chardet.detect_all(
        sample, ignore_threshold=True, include_encodings=_ENCODINGS, max_bytes=len(sample) + 1
    )
    best = max(fits, key=lambda fit: fit["confidence"] * _ODDS.get(fit["encoding"] or "", 1))
    encoding = best["encoding"] or "utf-8"
    is_sure = encoding.lower().startswith("utf")
    return SavedText(data.decode(encoding, "replace"), "" if is_sure else encoding)


def stray_line(data: bytes) -> int | None:
    """Find the first line that is not UTF-8, in a file of which other parts are.

    No one encoding reads such a file, so it has to be refused.
    """
    try:
        data.decode()
    except UnicodeDecodeError as error:
        if b"\0" not in data and _UTF_8_WORD.search(data.decode(errors="replace")):
            return data.count(b"\n", 0, error.start) + 1
    return None
