"""Reads a file of projects, in the format that its name gives."""

from pathlib import Path

from almanac_contracts.errors import BadInputError, TooLargeError
from almanac_index.sources.columns import Columns
from almanac_index.sources.harvest import MAX_SOURCE_BYTES, Gathering
from almanac_index.sources.json_rows import gather_json
from almanac_index.sources.rows import gather_rows
from almanac_index.sources.tables import delimited_rows, workbook_rows


def gather_file(path: Path, mapping: Columns) -> Gathering:
    if path.stat().st_size > MAX_SOURCE_BYTES:
        raise TooLargeError(f"larger than {MAX_SOURCE_BYTES >> 20} MB.")
    match path.suffix.lower():
        case ".json" | ".jsonl" | ".ndjson":
            return gather_json(_text(path), mapping)
        case ".csv" | ".tsv" | ".txt":
            return gather_rows(delimited_rows(_text(path), mapping), mapping)
        case ".xlsx" | ".xlsm":
            return gather_rows(workbook_rows(path, mapping), mapping)
    raise BadInputError(
        "not a .csv, .tsv, .xlsx, .json or .jsonl file. Unpack it or save it as one of those, "
        "or give a folder of READMEs."
    )


def _text(path: Path) -> str:
    try:
        return path.read_text(encoding="utf-8-sig")
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        raise BadInputError(
            f'line {line} is not UTF-8 text. Save the file as UTF-8 (in Excel, "CSV UTF-8").'
        ) from None
