"""A price list from CSV or XLSX, as people save them."""

import csv
import io
import re
import zipfile
from collections.abc import Iterator, Sequence
from decimal import Decimal
from itertools import islice
from typing import NamedTuple

import chardet
import openpyxl
from pydantic import BaseModel, ValidationError

from app_kit.errors import AppError, TooLargeError
from quillwright.job import MOST_ITEMS, Item

Row = Sequence[object]

# Likeliest first.
_HEADINGS = {
    "description": (
        "(item|product|part)?desc(ription)?",
        "(item|product|part)?name",
        "items?|products?|parts?|materials?|services?|article",
    ),
    "rate": (
        "(unit)?(sell(ing)?|sales?|retail)(price)?",
        "(unit|list)?(price|rate)s?(each|perunit|excl?vat|exvat)?",
        "(unit)?cost(price|each)?",
    ),
    "unit": ("units?|uom|unitofmeasure|per",),
    "code": ("sku|(item|product|part)?(code|no|number|id)|ref",),
}
_HEADER_WITHIN = 30
_MOST_UNPACKED = 200 * 1024**2
_PRICE = re.compile(
    r"(?:[^\w\s(+-]|[A-Z]{1,3}\$?|kr\.?)?\s*(\d[\d.,'’\s]*|[.,]\d+)\s*(?:[^\w\s%]|[A-Z]{3}|kr\.?|zł)?"
)


class Imported(BaseModel):
    items: list[Item]
    skipped: list[str]


class _Entry(NamedTuple):
    where: str
    cells: dict[str, object]


def read_catalogue(content: bytes) -> Imported:
    tables = _sheets(content) if content.startswith(b"PK") else _text_table(content)
    entries = [entry for name, rows in tables for entry in _entries(name, rows)]
    if not entries:
        raise AppError(
            "No prices were found. Save a CSV or XLSX with columns headed Description and Price."
        )
    if len(entries) > MOST_ITEMS:
        raise TooLargeError(f"A price list has at most {MOST_ITEMS:,} rows.")
    mark, found = _decimal_mark(entries), Imported(items=[], skipped=[])
    for where, cells in entries:
        texts = {name: " ".join(str(cell).split()) for name, cell in cells.items()}
        try:
            item = Item.model_validate(texts | {"rate": _price(cells["rate"], mark, where)})
        except ValidationError as error:
            part = "price" if error.errors()[0]["loc"] == ("rate",) else error.errors()[0]["loc"][0]
            found.skipped.append(f"{where}: “{texts['description'][:60]}” has no usable {part}.")
        else:
            found.items.append(item)
    found.items = list({item.model_dump_json(): item for item in found.items}.values())
    if not found.items:
        raise AppError(f"No row has a price. {found.skipped[0]}")
    return found


def _sheets(content: bytes) -> list[tuple[str, list[Row]]]:
    try:
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            if sum(member.file_size for member in archive.infolist()) > _MOST_UNPACKED:
                raise TooLargeError(f"That workbook unpacks to over {_MOST_UNPACKED >> 20} MB.")
        book = openpyxl.load_workbook(io.BytesIO(content), read_only=True, data_only=True)
        visible = [sheet for sheet in book.worksheets if sheet.sheet_state == "visible"]
        for sheet in visible:
            sheet.reset_dimensions()
        return [(f"{s.title}, row", list(islice(s.values, 10 * MOST_ITEMS))) for s in visible]
    except (zipfile.BadZipFile, LookupError, SyntaxError, TypeError, ValueError) as error:
        raise AppError("That is not a whole XLSX workbook. Save it again, or as CSV.") from error


def _text_table(content: bytes) -> list[tuple[str, list[Row]]]:
    encodings = ["utf-8", "utf-8-sig", "utf-16", "cp1252"]
    try:
        text = content.decode(
            chardet.detect(content, include_encodings=encodings)["encoding"] or "utf-8"
        )
        for delimiter in ",;\t|":
            rows = csv.reader(
                io.StringIO(text, newline=None), delimiter=delimiter, skipinitialspace=True
            )
            if any(map(_columns, islice(rows, _HEADER_WITHIN))):
                lines = io.StringIO(text, newline=None)
                return [
                    (
                        "Row",
                        list(
                            csv.reader(
                                lines, delimiter=delimiter, skipinitialspace=True, strict=True
                            )
                        ),
                    )
                ]
    except (csv.Error, UnicodeError) as error:
        raise AppError(f"That CSV cannot be read ({error}). Save it again as CSV UTF-8.") from error
    return []


def _columns(row: Row) -> dict[str, int]:
    names = [
        re.sub(r"\(.*?\)|\[.*?\]|\b(gbp|usd|eur)\b|[\W_]", "", str(cell).lower()) for cell in row
    ]
    columns, doubled = {}, []
    for part, forms in _HEADINGS.items():
        fitting = (
            [at for at, name in enumerate(names) if re.fullmatch(form, name)] for form in forms
        )
        if places := next(filter(None, fitting), None):
            columns[part] = places[0]
            doubled += places if part == "rate" and len(places) > 1 else []
    if not {"description", "rate"} <= columns.keys():
        return {}
    if doubled:
        both = " and ".join(f"“{row[at]}”" for at in doubled)
        raise AppError(
            f"{both} could each be the price. Keep one, or head the right one “Sell price”."
        )
    return columns


def _entries(name: str, rows: list[Row]) -> Iterator[_Entry]:
    header = next((row for row in rows[:_HEADER_WITHIN] if _columns(row)), None)
    if header is None:
        return
    columns, start = _columns(header), rows.index(header) + 1
    for number, row in enumerate(rows[start:], start + 1):
        if any(row[len(header) :]) and name == "Row":
            raise AppError(
                f"Row {number} has more cells than the header. Quote any text with a comma."
            )
        cells = {
            part: row[at] if at < len(row) and row[at] is not None else ""
            for part, at in columns.items()
        }
        if (str(cells["description"]).strip() or cells["rate"]) and row != header:
            yield _Entry(f"{name} {number}", cells)


def _digits(cell: object) -> str:
    match = _PRICE.fullmatch(cell.strip()) if isinstance(cell, str) else None
    return re.sub(r"['’\s]", "", match[1]) if match else ""


def _decimal_mark(entries: list[_Entry]) -> str | None:
    """ "1,200" could be either, so the column's other prices decide."""
    telling = r"(?:^0?|[.,]\d{3})([.,])\d+$|([.,])(?:\d{1,2}|\d{4,})$"
    found = (re.search(telling, _digits(entry.cells["rate"])) for entry in entries)
    marks = {match[1] or match[2] for match in found if match}
    return marks.pop() if len(marks) == 1 else None


def _price(cell: object, mark: str | None, where: str) -> Decimal | None:
    if isinstance(cell, int | float) and not isinstance(cell, bool):
        return Decimal(f"{round(cell, 6):f}".rstrip("0").rstrip("."))
    if not (digits := _digits(cell)):
        return None
    own = re.search(r"([.,])\d{1,2}$", digits)
    if not (mark := own[1] if own else mark) and not digits.isdigit():
        raise AppError(f"{where}: “{cell}” could be thousands or decimals. Write it as 1200.00.")
    grouping = "," if mark != "," else "."
    if not re.fullmatch(rf"(\d*|\d{{1,3}}(\{grouping}\d{{3}})+)(\{mark or '.'}\d+)?", digits):
        return None
    return Decimal(digits.replace(grouping, "").replace(",", "."))
