"""Reads a file of projects, in the format that its name gives."""

from pathlib import Path

from almanac_contracts.errors import BadInputError, TooLargeError
from almanac_index.sources.columns import Columns
from almanac_index.sources.harvest import MAX_SOURCE_BYTES
from almanac_index.sources.json_rows import json_rows
from almanac_index.sources.rows import Gathering, gather_rows


def gather_file(path: Path, mapping: Columns) -> Gathering:
    if path.stat().st_size > MAX_SOURCE_BYTES:
        raise TooLargeError(f"larger than {MAX_SOURCE_BYTES >> 20} MB.")
    match path.suffix.lower():
        case ".json" | ".jsonl" | ".ndjson":
            rows = json_rows(_text(path))
        case _:
            raise BadInputError("not a .csv, .tsv, .xlsx, .json or .jsonl file.")
    return gather_rows(rows, mapping)


def _text(path: Path) -> str:
    try:
        return path.read_text(encoding="utf-8-sig")
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        raise BadInputError(
            f'line {line} is not UTF-8 text. Save the file as UTF-8 (in Excel, "CSV UTF-8").'
        ) from None
