"""Finding a cached file, and writing one that other processes may be reading or writing too."""

import secrets
from collections.abc import Iterator
from contextlib import contextmanager
from importlib.resources import files
from pathlib import Path
from typing import BinaryIO


def read_cached(path: Path) -> bytes:
    """The release's own copy if it has one of that name, which spares a first start minutes."""
    shipped = files(__package__) / "precomputed" / path.name
    return (shipped if shipped.is_file() else path).read_bytes()


@contextmanager
def replacing(path: Path) -> Iterator[BinaryIO]:
    """A draft that takes the place of `path` once it is whole."""
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f"draft-{secrets.token_hex(8)}")
    with draft.open("wb") as file:
        yield file
    draft.replace(path)
