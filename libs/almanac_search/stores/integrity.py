"""How a store tells that what it reads is not what it wrote.

Builds have checksums. The first release stored none, so its builds are tested for sense instead.
"""

import errno
import io
import json
import zipfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TypeVar

import numpy as np

from almanac_contracts.errors import AlmanacError
from almanac_search.search_index import Entry
from almanac_search.stores.store import DamagedFieldError, Part

T = TypeVar("T")

# Vectors that were normalised in bfloat16 are up to 0.4% off.
_LENGTH_TOLERANCE = 0.02
# A lack of permission, memory or file handles says nothing about the build, and may pass.
_DAMAGE = {errno.EINVAL, errno.EIO, errno.EISDIR, errno.ENAMETOOLONG, errno.ENOENT, errno.ENOTDIR}


class CorruptionError(ValueError):
    """Its message says which piece of a build is wrong."""


@contextmanager
def reading(name: str) -> Iterator[None]:
    """Raises `DamagedFieldError` for whatever a parser makes of corrupt bytes."""
    try:
        yield
    except (AlmanacError, MemoryError):
        raise
    except CorruptionError as error:
        raise DamagedFieldError.of(name, str(error)) from error
    except Exception as error:
        if isinstance(error, OSError) and error.errno not in _DAMAGE:
            raise
        # A parser's own words may quote a private page, or a path.
        raise DamagedFieldError.of(name, "a piece of it is missing or unreadable") from error


def first_readable(*attempts: Callable[[], T]) -> T | None:
    """Returns the result of the first attempt that meets no damage."""
    for attempt in attempts:
        try:
            with reading(""):
                return attempt()
        except DamagedFieldError:
            continue
    return None


def require(holds: object, piece: str) -> None:
    if not holds:
        raise CorruptionError(f"{piece} is not as it was written")


def check_entry(entry: Entry) -> None:
    lengths = np.linalg.norm(entry.vectors, axis=1)
    require(len(lengths) and (abs(lengths - 1) < _LENGTH_TOLERANCE).all(), "a page's vector")


def checked_part(name: Part, data: bytes) -> bytes:
    """Returns the part. The ledger is JSON; the others are zip files, with CRCs of their own."""
    if name == "ledger":
        require(json.loads(data).keys() >= {"version", "marks"}, "the ledger")
    else:
        require(zipfile.ZipFile(io.BytesIO(data)).testzip() is None, f"the {name}")
    return data
