"""Reads JSON and JSON Lines, whichever of the two a file's name promises."""

import json
import re
from collections.abc import Iterator
from typing import Any

from almanac_contracts.errors import BadInputError, TooLargeError
from almanac_index.sources.harvest import MAX_JSON_DEPTH
from almanac_index.sources.rows import Row

_NOT_SPACE = re.compile(r"[^\s\ufeff]")


def json_rows(text: str) -> Iterator[Row]:
    """From objects one after another, a list of them, or an object with a `projects` list."""
    for line, value in _values(text):
        if isinstance(value, dict) and "title" not in value:
            value = value.get("projects", value)
        if isinstance(value, list):
            yield from (_row(f"record {n}", item) for n, item in enumerate(value, 1))
        else:
            yield _row(f"line {line}", value)


def _row(where: str, value: object) -> Row:
    if not isinstance(value, dict):
        raise BadInputError(f'{where} is not an object such as {{"title": "..."}}.')
    return Row(where, value)


def _values(text: str) -> Iterator[tuple[int, Any]]:
    """Each top-level value, with the line that it starts on."""
    # pandas writes NaN for an empty cell.
    decoder = json.JSONDecoder(parse_constant=lambda _: None)
    line, start, end = 1, 0, 0
    while found := _NOT_SPACE.search(text, end):
        line += text.count("\n", start, found.start())
        start = found.start()
        too_deep = TooLargeError(f"line {line} nests more than {MAX_JSON_DEPTH} levels deep.")
        try:
            value, end = decoder.raw_decode(text, start)
        except json.JSONDecodeError as error:
            raise BadInputError(
                f"the value that starts on line {line} is not valid JSON. "
                f"{error.msg.removesuffix(' at')} at line {error.lineno}, column {error.colno}."
            ) from None
        except ValueError:
            raise BadInputError(f"line {line} holds a number too long to read.") from None
        except RecursionError:
            raise too_deep from None
        if _is_too_deep(value):
            raise too_deep
        yield line, value


def _is_too_deep(value: object) -> bool:
    level: list[Any] = [value] if isinstance(value, dict | list) else []
    for _ in range(MAX_JSON_DEPTH):
        level = [
            child
            for parent in level
            for child in (parent.values() if isinstance(parent, dict) else parent)
            if isinstance(child, dict | list)
        ]
        if not level:
            return False
    return True
