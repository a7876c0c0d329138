"""Named arrays as versioned bytes."""

import io
import zipfile
from typing import Any

import numpy as np

from almanac_contracts.errors import UnreadableFormatError


def pack(version: int, **arrays: Any) -> bytes:
    buffer = io.BytesIO()
    np.savez(buffer, version=version, **arrays)
    return buffer.getvalue()


def unpack(data: bytes, version: int, what: str) -> dict[str, Any]:
    try:
        arrays = dict(np.load(io.BytesIO(data)))
    except (OSError, ValueError, EOFError, zipfile.BadZipFile) as error:
        raise UnreadableFormatError(f"The field's {what} is damaged. Index it again.") from error
    if (found := arrays.pop("version", None)) != version:
        raise UnreadableFormatError(
            f"The field's {what} was written by another release, in format {found}. "
            "Upgrade, or index it again."
        )
    return arrays
