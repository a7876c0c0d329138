"""Reads CSV, TSV and XLSX, wherever the header stands and whatever parts the cells."""

import csv
import io
import zipfile
import zlib
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import closing, suppress
from dataclasses import dataclass
from functools import partial
from itertools import islice
from pathlib import Path
from typing import Any

from almanac_contracts.errors import BadInputError, TooLargeError
from almanac_index.sources.columns import Columns, recognise
from almanac_index.sources.harvest import MAX_SOURCE_BYTES
from almanac_index.sources.rows import Row

# Titles and notes may stand above the header.
_HEADER_WITHIN = 30
# Excel's own last row, and far more columns than any form has questions.
_LAST_ROW = 1_048_576
_LAST_COLUMN = 512

_Lines = Iterator[tuple[str, Sequence[object]]]
"""Where each line of a table is, and its cells."""


@dataclass(frozen=True)
class _Table:
    read: Callable[[], _Lines]
    header_at: int
    header: Sequence[str]
    columns: Columns


def delimited_rows(text: str, mapping: Columns) -> Iterator[Row]:
    """The delimiter is the one under which a header appears."""
    csv.field_size_limit(MAX_SOURCE_BYTES)
    tables = [_find_table(partial(_split, text, delimiter), mapping) for delimiter in ",;\t|"]
    return _rows(max(tables, key=_promise))


def workbook_rows(path: Path, mapping: Columns) -> Iterator[Row]:
    """From the visible sheet that looks most like projects, and any other with its columns."""
    # openpyxl takes a fifth of a second to import, and most builds never need it.
    from openpyxl import load_workbook

    try:
        with zipfile.ZipFile(path) as archive:
            # zipfile never yields more of a member than the size declared here.
            if sum(member.file_size for member in archive.infolist()) > MAX_SOURCE_BYTES:
                raise TooLargeError(f"unpacks to more than {MAX_SOURCE_BYTES >> 20} MB.")
        with closing(load_workbook(path, read_only=True, data_only=True)) as workbook:
            sheets = [sheet for sheet in workbook.worksheets if sheet.sheet_state == "visible"]
            tables = [_find_table(partial(_sheet_lines, sheet), mapping) for sheet in sheets]
            best = max(tables, key=_promise)
            for table in tables:
                if table.columns == best.columns:
                    yield from _rows(table)
    except (zipfile.BadZipFile, zlib.error, LookupError, SyntaxError, TypeError, ValueError):
        raise BadInputError(
            "not a readable .xlsx workbook. Save it again as one, with no password, or as CSV."
        ) from None


def _split(text: str, delimiter: str) -> _Lines:
    reader = csv.reader(io.StringIO(text), delimiter=delimiter, skipinitialspace=True, strict=True)
    start = 1
    try:
        for cells in reader:
            yield f"line {start}", cells
            start = reader.line_num + 1
    except csv.Error:
        raise BadInputError(
            f"the row that starts on line {start} has a stray or unclosed quotation mark. "
            'Put the whole cell in quotes, and write a quote inside it as "".'
        ) from None


def _sheet_lines(sheet: Any) -> _Lines:
    # Some writers state a sheet's size wrongly, and openpyxl would stop there.
    sheet.reset_dimensions()
    for number, cells in enumerate(islice(sheet.iter_rows(values_only=True), _LAST_ROW), 1):
        yield f"{sheet.title} row {number}", cells[:_LAST_COLUMN]


def _find_table(read: Callable[[], _Lines], mapping: Columns) -> _Table:
    candidates = [_Table(read, 0, (), {})]
    # The wrong delimiter trips over quotes. With the right one, `_rows` reports the same line.
    with suppress(BadInputError):
        for at, (_, cells) in enumerate(islice(read(), _HEADER_WITHIN)):
            names = _names(cells)
            candidates.append(_Table(read, at, names, recognise(names, mapping)))
    return max(candidates, key=_promise)


def _promise(table: _Table) -> tuple[int, int, int]:
    """Of lines with as many known headings, the earliest with several cells is the header."""
    return len(table.columns), min(2, sum(map(bool, table.header))), -table.header_at


def _names(cells: Iterable[object]) -> list[str]:
    return ["" if cell is None else str(cell).strip() for cell in cells]


def _rows(table: _Table) -> Iterator[Row]:
    # The first of two columns with one name is the one that is read.
    places = {name: table.header.index(name) for name in table.header[:_LAST_COLUMN] if name}
    for where, cells in islice(table.read(), table.header_at + 1, None):
        written = _names(cells)
        if not any(written) or written == table.header:
            continue
        # Devpost ends its header with "...", and goes on with further team members.
        spills = any(written[len(table.header) :]) and "..." not in places
        yield Row(
            where,
            {name: cells[at] if at < len(cells) else None for name, at in places.items()},
            ("more cells than the header has; a comma may need quotes",) if spills else (),
        )
