"""Reads a file that a user has written an item a line."""

import sys
from pathlib import Path

from almanac_contracts.errors import BadInputError


def read_lines(file: Path) -> list[str]:
    """Blank ones too, so that they can be numbered. `-` is standard input."""
    try:
        content = sys.stdin.buffer.read() if str(file) == "-" else file.read_bytes()
        # Split as bytes: text also breaks at U+2028, in mid-item.
        lines = [line.decode("utf-8-sig") for line in content.splitlines()]
    except OSError as error:
        raise BadInputError(f"{file} cannot be read: {error.strerror}.") from error
    except UnicodeDecodeError as error:
        raise BadInputError(f"{file} is not UTF-8 text. Save it as UTF-8.") from error
    if b"\0" in content:
        raise BadInputError(f"{file} holds NUL bytes, as UTF-16 does. Save it as UTF-8.")
    return lines
