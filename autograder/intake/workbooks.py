"""The worksheets of an xlsx, xls or ods file, as the text that a spreadsheet shows."""

import io
import re
import warnings
import zipfile
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path
from typing import Any

from ..errors import UserError

Grid = list[tuple[int, list[str]]]
"""Rows, each with its line number."""

_MERGED_DOWN = re.compile(rb'number-rows-spanned="(?!1")')


@dataclass(frozen=True)
class Worksheet:
    """One worksheet's rows, without the blank ones."""

    title: str
    grid: Grid
    uncomputed: list[str]  # the cells whose formula was saved with no value
    has_formats: bool = True  # Without them, 0.85 cannot be told from 85%.
    lost_merges: bool = False  # whether the file has cells merged down, which `grid` lacks


def read_worksheets(data: bytes, path: Path, is_heading: Callable[[str], bool]) -> list[Worksheet]:
    """Read the visible worksheets that hold anything. In xlsx, the one that was open comes first.

    A cell that is merged down several rows counts for each, unless it is a heading.
    """
    # Only openpyxl tells of a cell's format, and only calamine reads the other kinds of file.
    read = _read_xlsx if b"xl/workbook.xml" in data else _read_other
    try:
        sheets = list(read(data, is_heading))
    except Exception as error:  # Both pass on whatever their zip and XML readers raise.
        raise UserError(
            f"{path} is damaged, has a password, or is no workbook. Save it as CSV or as .xlsx."
        ) from error
    return [sheet for sheet in sheets if sheet.grid]


def _read_other(data: bytes, is_heading: Callable[[str], bool]) -> Iterator[Worksheet]:
    from python_calamine import CalamineWorkbook, SheetVisibleEnum

    book = CalamineWorkbook.from_filelike(io.BytesIO(data))
    is_ods = b"META-INF/manifest.xml" in data  # calamine cannot tell where its merged cells are.
    lost_merges = is_ods and bool(_MERGED_DOWN.search(_ods_content(data)))
    for each in book.sheets_metadata:
        if each.visible != SheetVisibleEnum.Visible:
            continue
        sheet = book.get_sheet_by_name(each.name, load_merged_cells=not is_ods)
        texts = ([*map(_cell_text, row)] for row in sheet.to_python(skip_empty_area=False))
        rows = {line: row for line, row in enumerate(texts, 1) if "".join(row).strip()}
        for (top, column), (bottom, _) in [] if is_ods else sheet.merged_cell_ranges:
            _fill_down(rows, column, range(top + 1, bottom + 2), is_heading)
        yield Worksheet(
            title=each.name,
            grid=list(rows.items()),
            uncomputed=[],
            has_formats=False,
            lost_merges=lost_merges,
        )


def _ods_content(data: bytes) -> bytes:
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        return archive.read("content.xml")


def _read_xlsx(data: bytes, is_heading: Callable[[str], bool]) -> Iterator[Worksheet]:
    import openpyxl

    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        values = openpyxl.load_workbook(io.BytesIO(data), read_only=True, data_only=True)
        formulas = openpyxl.load_workbook(io.BytesIO(data))
        visible = [sheet for sheet in values.worksheets if sheet.sheet_state == "visible"]
        visible.sort(key=lambda sheet: sheet is not values.active)
        return iter([_read(sheet, formulas[sheet.title], is_heading) for sheet in visible])


def _read(values: Any, formulas: Any, is_heading: Callable[[str], bool]) -> Worksheet:
    values.reset_dimensions()
    rows: dict[int, list[str]] = {}
    uncomputed = []
    for line, cells in enumerate(values.rows, 1):
        texts = [_cell_text(cell.value, cell.number_format or "") for cell in cells]
        if "".join(texts).strip():
            rows[line] = texts
        for cell in cells:
            # A formula whose value is empty text has the type "str".
            is_blank = hasattr(cell, "row") and cell.value is None and cell.data_type == "n"
            if is_blank and formulas.cell(line, cell.column).data_type == "f":
                uncomputed.append(cell.coordinate)
    for merged in formulas.merged_cells.ranges:
        lines = range(merged.min_row, merged.max_row + 1)
        _fill_down(rows, merged.min_col - 1, lines, is_heading)
    return Worksheet(values.title, list(rows.items()), uncomputed)


def _fill_down(
    rows: dict[int, list[str]], column: int, lines: range, is_heading: Callable[[str], bool]
) -> None:
    """Copy a merged cell from the first of its `lines` to the others."""
    top = rows.get(lines[0], [])
    if column < len(top) and not is_heading(top[column]):
        for line in rows.keys() & lines[1:]:
            rows[line] += [""] * (column + 1 - len(rows[line]))
            rows[line][column] = top[column]


def _cell_text(value: Any, shown: str = "") -> str:
    """Return what a spreadsheet shows in the format `shown`, at full precision."""
    if isinstance(value, datetime):
        timed = "h" in shown.lower() or value.time() != datetime.min.time()
        return value.isoformat(" ") if timed else value.date().isoformat()
    if isinstance(value, int | float) and not isinstance(value, bool):
        if "%" in shown:
            return f"{value * 100:.15g}%"
        digits = str(int(value)) if value == int(value) else f"{value:.15g}"
        return digits.zfill(len(shown)) if set(shown) == {"0"} else digits
    return "" if value is None else str(value)
