"""Text as staff's and students' programs save it, in whichever encoding."""

import re
from dataclasses import dataclass

# What spreadsheets and editors save as. The library knows many more, and short texts fit them all.
_ENCODINGS = (
    *("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"),
    *(f"cp{page}" for page in (850, 874, 932, 949, *range(1250, 1259))),
    *("gb18030", "big5", "mac-roman"),
)
# A Latin word, or three letters in a row, does not come about by chance in another encoding.
_UTF_8_WORD = re.compile("[a-z][\u00c0-\u024f]|[\u00c0-\u024f][a-z]|[\u0370-\ud7af]{3}")


@dataclass(frozen=True)
class SavedText:
    text: str
    guess: str  # the encoding, where the bytes do not show it for certain


def read_saved(data: bytes) -> SavedText:
    import chardet

    found = chardet.detect(data, include_encodings=_ENCODINGS, max_bytes=len(data) + 1)
    encoding = found["encoding"] or "utf-8"
    is_sure = data.isascii() or encoding.lower().startswith("utf")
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
