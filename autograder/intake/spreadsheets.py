"""CSV files and workbooks as people really save them, read as text so that 00417 stays 00417."""

import codecs
import csv
import io
import re
import unicodedata
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path

from ..errors import UserError
from ..saved_text import SavedText, read_saved, stray_line
from ..text import shorten
from .cell_values import fold
from .id_columns import EMAIL_HEADINGS, ID_HEADINGS, plain_id
from .workbooks import Grid, Worksheet, read_worksheets

# A row with such headings is the header, whatever stands above it.
_HEADING = re.compile(
    r"(student|sis|user|full|first|last|given|family)*(id|sid|name|login|loginid|number)?"
    r"|identifier|email(address)?|surname|netid|points|score|grade|comments?|item|submittedat"
    r"|orgdefinedid"
)
EMPTY_CELLS = ("", "-", "\N{EN DASH}", "\N{EM DASH}")
"""What people and an LMS write in a cell that has no value."""
_HEADER_WITHIN = 30
_WORKBOOKS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")


@dataclass(frozen=True)
class Table:
    """A header and its rows: trimmed, of equal width, and without blank rows."""

    path: Path
    header: list[str]
    rows: list[list[str]]
    lines: list[int]  # each row's line in the file
    original_header: list[str]
    original: list[list[str]]  # each row's cells exactly as they were
    delimiter: str = ","
    bom: bool = False
    has_formats: bool = True  # as in a Worksheet
    notices: tuple[str, ...] = ()  # what whoever gave the file should know of how it was read

    def column(self, *aliases: str) -> int | None:
        """Find the column of the first alias, ignoring case, accents, spaces and punctuation."""
        keys = [squash(heading) for heading in self.header]
        for key in map(squash, aliases):
            found = [index for index, other in enumerate(keys) if key and other == key]
            if any(row[index] != row[found[0]] for index in found[1:] for row in self.rows):
                raise UserError(
                    f"{self.path} has two columns headed {self.header[found[0]]!r}. Remove one."
                )
            if found:
                return found[0]
        return None

    def refuse_percentages(self, column: int) -> None:
        """Refuse a column of points that may be percentages, where the file has no formats."""
        cells = [row[column] for row in self.rows if row[column][:1].isdigit()]
        are_fractions = all(re.fullmatch(r"[01](\.\d+)?", cell) for cell in cells)
        if not self.has_formats and are_fractions and any("." in cell for cell in cells):
            raise UserError(
                f"{self.path}: the column {self.header[column]!r} could hold points or "
                "percentages, and this kind of file does not show which. Save it as .xlsx or CSV."
            )

    def to_csv(self, rows: Iterable[Sequence[str]]) -> bytes:
        """Write the header and `rows`, in UTF-8 with this file's delimiter and byte-order mark."""
        text = io.StringIO()
        csv.writer(text, delimiter=self.delimiter).writerows([self.original_header, *rows])
        return text.getvalue().encode("utf-8-sig" if self.bom else "utf-8")


def squash(text: str) -> str:
    """Reduce a heading or a name to its letters and digits, in lower case and without accents."""
    return re.sub(r"[\W_]", "", fold(text))


_IDS = set(map(squash, ID_HEADINGS))
_EMAILS = set(map(squash, EMAIL_HEADINGS))


def read_table(path: Path | str) -> Table:
    path = Path(path)
    try:
        data = path.read_bytes()
    except OSError as error:
        raise UserError(f"{path} cannot be read: {error.strerror}.") from error
    notices = []
    has_formats = True
    if data.startswith(_WORKBOOKS):
        sheet = _choose_worksheet(data, path)
        delimiter = ","
        grid = sheet.grid
        has_formats = sheet.has_formats
        if sheet.lost_merges:
            notices.append(
                f"In {path.name}, a cell that is merged down several rows counts only for its "
                "first row. Save the file as .xlsx to have it count for each."
            )
    else:
        saved = _table_text(data, path)
        delimiter, grid = _delimited(saved.text.rstrip("\x1a"), path)
        notices += _say_guess(saved, path)
        if grid and delimiter == ",":
            _refuse_split_numbers(grid, path)
    if not grid:
        raise UserError(f"{path} is empty. It needs a header row, and a row for each student.")

    start = _find_header(grid)[1]
    notices += [say_skipped(path, *row, "it is above the header") for row in grid[:start]]
    grid = grid[start:]
    width = max(len(cells) for _, cells in grid)
    margin = min(next(i for i, cell in enumerate(cells) if cell.strip()) for _, cells in grid)
    padded = [(line, (cells + [""] * (width - len(cells)))[margin:]) for line, cells in grid]
    (_, original_header), *body = padded
    header = [_clean(cell) for cell in original_header]
    # Sheets pasted together repeat their header.
    body = [(line, cells) for line, cells in body if list(map(_clean, cells)) != header]
    while body and _is_footer(body[-1][1]):
        notices.append(say_skipped(path, *body.pop(), "it looks like a total or a closing remark"))
    rows = [[_clean(cell) for cell in cells] for _, cells in body]
    for index, key in enumerate(map(squash, header)):
        mark = "#" if key in ("orgdefinedid", "username") else ""  # Brightspace writes #00417.
        for row in rows if key in _IDS else ():
            row[index] = plain_id(row[index].removeprefix(mark))
    return Table(
        path=path,
        header=header,
        rows=rows,
        lines=[line for line, _ in body],
        original_header=original_header,
        original=[cells for _, cells in body],
        delimiter=delimiter,
        bom=data.startswith(codecs.BOM_UTF8),
        has_formats=has_formats,
        notices=tuple(notices),
    )


def say_skipped(path: Path, line: int, cells: Sequence[str], why: str) -> str:
    text = shorten(", ".join(filter(None, map(_clean, cells))), 60)
    return f"Skipped line {line} of {path.name}, {text!r}, since {why}."


def _say_guess(saved: SavedText, path: Path) -> list[str]:
    """A short file fits several encodings, so show what this one makes of its first accents."""
    words = [word for word in re.findall(r'[^\s,;|"]+', saved.text) if not word.isascii()]
    if not (saved.guess and words):
        return []
    examples = shorten(", ".join(list(dict.fromkeys(words))[:5]), 100)
    return [
        f"{path.name} is not UTF-8, so it was read as {saved.guess}: {examples}. "
        "If that is misspelt, save the file as CSV UTF-8 and give it again."
    ]


def _refuse_split_numbers(grid: Grid, path: Path) -> None:
    """Refuse a row such as `ada,why,1,5`, whose decimal comma has pushed it past the header."""
    (_, header), *body = grid[_find_header(grid)[1] :]
    for line, cells in body:
        if not any(cell.strip() for cell in cells[len(header) :]):
            continue
        for whole, fraction in pairwise(cells[1:]):
            if re.fullmatch(r" ?\d{1,3}", whole) and re.fullmatch(r"\d\d?", fraction):
                raise UserError(
                    f"{path}, line {line} has more cells than the header. If {whole},{fraction} "
                    f"is one number, write {whole}.{fraction}; if not, give every column a heading."
                )


def _clean(cell: str) -> str:
    """Trim a cell, and undo the two ways of making a spreadsheet keep leading zeros."""
    cell = unicodedata.normalize("NFC", re.sub("[\u200b\ufeff]", "", cell)).strip()
    match = re.fullmatch(r"""="([^"]*)"|'(\d+)""", cell)
    return match[match.lastindex or 0] if match else cell.replace("\xa0", " ")


def _is_footer(cells: list[str]) -> bool:
    """Tell whether a row is a line of totals or a closing remark, and so not a student."""
    first, *others = (fold(cell) for cell in cells if cell.strip())
    if len(cells) == 1 and first.isalpha():  # In a list of ids, `sum` is somebody's.
        return False
    pattern = r"(grand )?(totals?|sum|average|mean)\b[\d :]*(students)?|\d+ students|# .*|```"
    return bool(re.fullmatch(pattern, first)) and not any(map(str.isalpha, "".join(others)))


def _is_heading(cell: str) -> bool:
    key = squash(cell)
    return bool(key and _HEADING.fullmatch(key)) and not cell.rstrip().endswith(":")


def _find_header(grid: Grid) -> tuple[tuple[int, int], int]:
    """Return how much the best row looks like a header, and its index."""
    rows = [[cell for cell in cells if cell.strip()] for _, cells in grid[:_HEADER_WITHIN]]
    widths = sorted(map(len, rows))
    usual = widths[len(widths) // 2]

    def merit(index: int) -> tuple[int, int]:
        return sum(map(_is_heading, rows[index])), min(len(rows[index]), usual)

    best = max(range(len(rows)), key=merit)
    return merit(best), best


def _table_text(data: bytes, path: Path) -> SavedText:
    saved = read_saved(data)
    if "\0" in saved.text or re.match(r"%PDF|\s*<(\?xml|!doctype|html|table)", saved.text, re.I):
        raise UserError(f"{path} is not a table. Save it as CSV (UTF-8) or as .xlsx.")
    if line := stray_line(data):
        raise UserError(
            f"{path}, line {line} is not UTF-8, though other text in the file is. "
            "Type that line's accents again, and save the file as CSV UTF-8."
        )
    return saved


def _delimited(text: str, path: Path) -> tuple[str, Grid]:
    """Split the text at the delimiter that shows the best header."""
    declared = re.match(r'"?sep=(.)"?(?=[\r\n])', text)
    text = text[declared.end() :] if declared else text
    readings = []
    for delimiter in declared[1] if declared else ",;\t|":
        # The sentinel row is swallowed if a quotation mark is never closed.
        lines = io.StringIO(text + "\nend", newline="")
        # `Ada, "Quill, A"` is typed by hand, but Canvas indents "Points Possible" on purpose.
        quoted = rf'(?<![^{re.escape(delimiter)}\r\n])(?:"[^"]*")+'
        typed = f'{delimiter} "' in re.sub(quoted, "", text)
        reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=typed)
        grid = []
        line = 1
        with suppress(csv.Error):
            for cells in reader:
                if any(cell.strip() for cell in cells):
                    grid.append((line, cells))
                line = reader.line_num + 1
        closed = bool(grid) and grid[-1][1] == ["end"]
        readings.append((delimiter, grid[:-1] if closed else grid, closed))
    delimiter, grid, closed = max(readings, key=lambda r: _find_header(r[1])[0] if r[1] else (0, 0))
    if not closed:
        raise UserError(
            f"{path}, line {grid[-1][0] if grid else 1} or later: a quotation mark is never "
            "closed. Close it or remove it."
        )
    return delimiter, grid


def _choose_worksheet(data: bytes, path: Path) -> Worksheet:
    """Choose the open worksheet if it lists students, and else the one with the best header."""
    sheets = read_worksheets(data, path, _is_heading)
    if not sheets:
        return Worksheet("", [], [])

    def header(sheet: Worksheet) -> set[str]:
        return set(map(squash, sheet.grid[_find_header(sheet.grid)[1]][1])) - {""}

    filled = [sheet for sheet in sheets if sheet.grid[_find_header(sheet.grid)[1] + 1 :]]
    lists = [sheet for sheet in filled if header(sheet) & (_IDS | _EMAILS)]
    best = max(lists or sheets, key=lambda sheet: _find_header(sheet.grid)[0])
    chosen = sheets[0] if sheets[0] in lists else best
    for other in lists:
        if other.grid != chosen.grid and header(other) == header(chosen):
            raise UserError(
                f"{path} has the same columns in its worksheets {chosen.title!r} and "
                f"{other.title!r}. Put the rows that count in one, and save that one as CSV."
            )
    if chosen.uncomputed:
        raise UserError(
            f"{path}, cell {chosen.uncomputed[0]}: the formula was saved without its value. "
            "Open the file in a spreadsheet program, and save it again."
        )
    return chosen
