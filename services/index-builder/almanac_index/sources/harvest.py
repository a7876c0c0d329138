"""What reading a source gives, and the limits on what is read."""

from collections.abc import Callable
from dataclasses import dataclass
from datetime import date

from almanac_contracts.pages import Record

# A file's size, and a workbook's once it is unpacked.
MAX_SOURCE_BYTES = 256 * 1024 * 1024
MAX_ROWS = 250_000
MAX_JSON_DEPTH = 64
# A README or an app file.
MAX_DOCUMENT_BYTES = 1024 * 1024

Advance = Callable[[int, int], None]
"""Told how many projects have been read, and how many there are."""


@dataclass(frozen=True)
class Remark:
    # A line, a row, a file or a Space.
    where: str
    # Worded alike for all remarks of one kind, so that a summary can count them.
    reason: str


@dataclass(frozen=True)
class Harvest:
    records: tuple[Record, ...]
    # What gave no record.
    skipped: tuple[Remark, ...]
    # What gave a record, but not all of it.
    warnings: tuple[Remark, ...]
    # `hf:ORG`, or the bare name of a file or folder: it is shown to visitors.
    origin: str
    as_of: date
