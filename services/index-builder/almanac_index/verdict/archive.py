"""Named arrays as versioned bytes."""

import io
from typing import Any
from zipfile import BadZipFile

import numpy as np

from almanac_contracts.errors import UnreadableFormatError


def pack_arrays(version: int, **arrays: Any) -> bytes:
    buffer = io.BytesIO()
    np.savez(buffer, version=version, **arrays)
    return buffer.getvalue()


def unpack_arrays(data: bytes, version: int, what: str) -> dict[str, Any]:
    try:
        arrays = dict(np.load(io.BytesIO(data)))
    except (BadZipFile, EOFError, OSError, ValueError) as error:
        raise UnreadableFormatError(f"The stored {what} is damaged: {error}") from error
    if (found := arrays.get("version")) != version:
        raise UnreadableFormatError(
            f"The stored {what} has format {found}, and this release reads format {version}."
        )
    return arrays
