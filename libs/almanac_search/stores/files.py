"""Fields in a folder.

Each build is a folder that never changes, and a one-line file names the current one, so
replacing that file is the whole swap. A reader holds its files open and outlives their deletion.
"""

import dataclasses
import io
import os
import shutil
import weakref
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any, get_args

import numpy as np
from filelock import FileLock, Timeout
from numpy.typing import NDArray

from almanac_contracts.errors import UnavailableError
from almanac_contracts.models import Vectors
from almanac_contracts.pages import Page
from almanac_search.array_index import SearchArrays
from almanac_search.search_index import Entry, Terms
from almanac_search.stores.packing import pack_entry, unpack_entry
from almanac_search.stores.store import Build, Manifest, Part, being_built, damaged

_CURRENT = "current"
_PARTS: tuple[Part, ...] = get_args(Part)


class FileStore:
    def __init__(self, root: Path) -> None:
        self._root = root

    def names(self) -> list[str]:
        return sorted(path.parent.name for path in self._root.glob(f"*/{_CURRENT}"))

    def current(self, name: str) -> str | None:
        with self._reaching(name):
            try:
                return (self._root / name / _CURRENT).read_text("ascii", "replace").strip()
            except FileNotFoundError:
                return None

    def open(self, name: str) -> "FileBuild | None":
        while (build := self.current(name)) is not None:
            try:
                return FileBuild(self._root / name / build, name)
            except (OSError, ValueError, EOFError) as error:
                # Otherwise a refresh swept this build away just as it was being opened.
                if self.current(name) == build:
                    raise damaged(name, error) from error
        return None

    @contextmanager
    def lock(self, name: str) -> Iterator[None]:
        lock = FileLock(self._root / f"{name}.lock", blocking=False)
        with self._reaching(name):
            try:
                lock.acquire()
            except Timeout:
                raise being_built(name) from None
        try:
            yield
        finally:
            lock.release()

    def publish(self, build: Build) -> None:
        info = build.manifest.info
        folder = self._root / info.name / info.build
        with self._reaching(info.name):
            # What a killed build left behind may be taking up the space that this one needs.
            self._sweep(info.name)
            try:
                _write_build(folder, build)
                _write(folder / _CURRENT, [f"{info.build}\n".encode()])
                (folder / _CURRENT).replace(folder.parent / _CURRENT)
                _sync(folder.parent)
            finally:
                self._sweep(info.name)

    def remove(self, name: str) -> None:
        with self._reaching(name):
            (self._root / name / _CURRENT).unlink()
            shutil.rmtree(self._root / name)

    def _sweep(self, name: str) -> None:
        current = self.current(name)
        for folder in (self._root / name).glob("*/"):
            if folder.name != current:
                shutil.rmtree(folder, ignore_errors=True)

    @contextmanager
    def _reaching(self, name: str) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            raise UnavailableError(
                f"The store of the field {name} failed: {error.strerror}. Nothing was changed."
            ) from error


class FileBuild:
    def __init__(self, folder: Path, name: str) -> None:
        self.manifest = Manifest.parse((folder / "manifest.json").read_bytes(), name)
        self._numbers = _map(folder / "page-numbers.npy")
        self._pages = _Records(folder / "pages.jsonl")
        self._entries = _Records(folder / "entries.bin")
        self._parts = _Records(folder / "parts.bin")
        self._search = SearchArrays(
            *(_map(folder / f"search-{each.name}.npy") for each in dataclasses.fields(SearchArrays))
        )

    def nearest(self, vector: Vectors, n: int) -> list[int]:
        return self._search.nearest(vector, n)

    def matching(self, terms: Terms, n: int) -> list[int]:
        return self._search.matching(terms, n)

    def entries(self, numbers: Sequence[int]) -> list[Entry]:
        rows = self._numbers.searchsorted(numbers).tolist()
        return [unpack_entry(self._page_at(row), self._entries[row]) for row in rows]

    def page(self, number: int) -> Page | None:
        rows = np.flatnonzero(self._numbers == number)
        return self._page_at(rows[0]) if len(rows) else None

    def pages(self) -> list[Page]:
        return [self._page_at(row) for row in range(len(self._numbers))]

    def part(self, name: Part) -> bytes:
        return self._parts[_PARTS.index(name)]

    def _page_at(self, row: int) -> Page:
        return Page.model_validate_json(self._pages[row])


class _Records:
    """Byte strings end to end in one file, with their offsets in another.

    They are read, not mapped: passage vectors are most of a field's size, and a map would let
    the few that each verdict touches pile up in the process's resident memory.
    """

    def __init__(self, path: Path) -> None:
        self._offsets = _map(path.with_suffix(".offsets.npy"))
        self._file = os.open(path, os.O_RDONLY)
        weakref.finalize(self, os.close, self._file)
        if os.fstat(self._file).st_size != self._offsets[-1]:
            raise ValueError(f"{path.name} has the wrong size")

    def __getitem__(self, row: int) -> bytes:
        start, end = self._offsets[row : row + 2].tolist()
        return os.pread(self._file, end - start, start)


def _map(path: Path) -> NDArray[Any]:
    return np.asarray(np.load(path, mmap_mode="r"))


def _write_build(folder: Path, build: Build) -> None:
    folder.mkdir(parents=True)
    entries = {entry.page.page: entry for entry in build.entries}
    _write(folder / "manifest.json", [build.manifest.model_dump_json(indent=2).encode()])
    _write_array(folder / "page-numbers.npy", np.array([p.page for p in build.pages], np.int64))
    _write_records(
        folder / "pages.jsonl", (f"{page.model_dump_json()}\n".encode() for page in build.pages)
    )
    _write_records(
        folder / "entries.bin",
        (b"" if page.blank else pack_entry(entries[page.page]) for page in build.pages),
    )
    _write_records(folder / "parts.bin", (build.parts[name] for name in _PARTS))
    for name, array in vars(SearchArrays.of(build.entries)).items():
        _write_array(folder / f"search-{name}.npy", array)
    _sync(folder)


def _write_records(path: Path, records: Iterable[bytes]) -> None:
    sizes = _write(path, records)
    _write_array(path.with_suffix(".offsets.npy"), np.cumsum([0, *sizes], dtype=np.int64))


def _write_array(path: Path, array: NDArray[Any]) -> None:
    # `np.save` writes through C's buffers, which do not report every failure on a full disk.
    header = io.BytesIO()
    np.lib.format.write_array_header_1_0(header, np.lib.format.header_data_from_array_1_0(array))
    _write(path, [header.getvalue(), array.data])


def _write(path: Path, chunks: Iterable[bytes | memoryview]) -> list[int]:
    """Returns the size of each chunk, once all are safely on disk."""
    with path.open("wb") as file:
        sizes = [file.write(chunk) for chunk in chunks]
    _sync(path)
    return sizes


def _sync(path: Path) -> None:
    descriptor = os.open(path, os.O_RDONLY)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)
