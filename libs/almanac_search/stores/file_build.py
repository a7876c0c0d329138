"""Reads one build's folder: all of it when it is sound, and what is left when it is not."""

import os
import weakref
from collections.abc import Sequence
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from almanac_contracts.models import Vectors
from almanac_contracts.pages import Page
from almanac_search.array_index import SearchArrays
from almanac_search.search_index import Entry, Terms
from almanac_search.stores import file_layout as layout
from almanac_search.stores.integrity import (
    check_entry,
    checked_part,
    first_readable,
    reading,
    require,
)
from almanac_search.stores.packing import unpack_entry
from almanac_search.stores.store import Manifest, Part, Remains
from groundwork.spool import Lazy

_PAGES_AT_ONCE = 1_000
_ZIP_START = b"PK\x03\x04"


class FileBuild:
    """Opening one reads every file once, and raises `DamagedFieldError` unless all are sound."""

    def __init__(self, folder: Path, name: str) -> None:
        self._name = name
        self._paths = [str(folder / file) for file in (layout.CHECKSUMS, *layout.SUMMED)]
        self._stamps = list(map(_stamp, self._paths))
        with reading(name):
            self.manifest = Manifest.parse((folder / layout.MANIFEST).read_bytes(), name)
            if is_summed := (folder / layout.CHECKSUMS).exists():
                sums = _read_checksums(folder)
                for file in layout.SUMMED:
                    require(layout.checksum(folder / file) == sums[file], file)
            self._numbers = _map(folder / layout.NUMBERS)
            self._pages = _Records(folder / layout.PAGES)
            self._entries = _Records(folder / layout.ENTRIES)
            self._parts = _Records(folder / layout.PARTS_FILE)
            self._search = SearchArrays(*(_map(folder / file) for file in layout.SEARCH.values()))
            if not is_summed:
                self._cross_check(folder)
                # A home that cannot be written to is cross-checked at every start instead.
                with suppress(OSError):
                    layout.protect(folder, self.part("ledger"))

    def was_touched(self) -> bool:
        return list(map(_stamp, self._paths)) != self._stamps

    def nearest(self, vector: Vectors, n: int) -> list[int]:
        return self._search.nearest(vector, n)

    def matching(self, terms: Terms, n: int) -> list[int]:
        return self._search.matching(terms, n)

    def entries(self, numbers: Sequence[int]) -> list[Entry]:
        rows = self._numbers.searchsorted(numbers).tolist()
        with reading(self._name):
            return [unpack_entry(self._page_at(row), self._entries[row]) for row in rows]

    def numbered(self, numbers: Sequence[int]) -> dict[int, Page]:
        rows = np.flatnonzero(np.isin(self._numbers, numbers)).tolist()
        return {page.page: page for page in map(self._page_at, rows)}

    def pages(self) -> Sequence[Page]:
        return Lazy(range(len(self._numbers)), self._page_at)

    def part(self, name: Part) -> bytes:
        return self._parts[layout.PARTS.index(name)]

    def _page_at(self, row: int) -> Page:
        with reading(self._name):
            return Page.model_validate_json(self._pages[row])

    def _cross_check(self, folder: Path) -> None:
        """Tests the files against each other, for want of checksums."""
        info = self.manifest.info
        require(info.build == folder.name and info.pages == len(self._numbers), layout.MANIFEST)
        for name in layout.PARTS:
            checked_part(name, self.part(name))
        cited = []
        for row, number in enumerate(self._numbers.tolist()):
            page = _strict_page(self._pages[row], self._name)
            require(page.page == number, layout.NUMBERS)
            if not page.blank:
                cited.append(number)
        search = self._search
        require(len(cited) == info.searchable == len(search.vectors), layout.MANIFEST)
        require(search.numbers.tolist() == cited, layout.SEARCH["numbers"])
        require((search.terms[1:] >= search.terms[:-1]).all(), layout.SEARCH["terms"])
        fingerprint = 0
        for start in range(0, len(cited), _PAGES_AT_ONCE):
            entries = self.entries(cited[start : start + _PAGES_AT_ONCE])
            for entry in entries:
                check_entry(entry)
            some = SearchArrays.of(entries)
            stored = search.vectors[start : start + _PAGES_AT_ONCE]
            require(np.array_equal(some.vectors, stored), layout.SEARCH["vectors"])
            fingerprint += _fingerprint(some, start)
        require(fingerprint % 2**64 == _fingerprint(search, 0), "the index of words")


def read_remains(folder: Path, name: str) -> Remains:
    """Returns what can still be read of a build. No offsets are used, since they may be wrong."""
    sums = first_readable(partial(_read_checksums, folder)) or {}

    def sound(file: str) -> bytes:
        require(file not in sums or layout.checksum(folder / file) == sums[file], file)
        return (folder / file).read_bytes()

    manifest = first_readable(
        lambda: Manifest.parse(sound(layout.MANIFEST), name),
        lambda: Manifest.parse(sound(layout.SPARE_MANIFEST), name),
    )
    ledger = first_readable(
        lambda: checked_part("ledger", sound(layout.SPARE_LEDGER)),
        lambda: checked_part("ledger", sound(layout.PARTS_FILE).partition(_ZIP_START)[0]),
    )
    lines = first_readable(lambda: sound(layout.PAGES).splitlines()) or []
    pages = (first_readable(partial(_strict_page, line, name)) for line in lines)
    listed = first_readable(lambda: _map(folder / layout.NUMBERS).tolist()) or []
    return Remains.of(manifest, ledger, list(pages), listed)


class _Records:
    """Byte strings end to end in one file, with their offsets in another.

    They are read, not mapped: passage vectors are most of a field's size, and a map would let
    the few that each verdict touches pile up in the process's resident memory.
    """

    def __init__(self, path: Path) -> None:
        self._offsets = _map(path.with_name(layout.offsets_of(path.name)))
        self._file = os.open(path, os.O_RDONLY)
        weakref.finalize(self, os.close, self._file)
        fits = self._offsets[0] == 0 and self._offsets[-1] == os.fstat(self._file).st_size
        require(fits and (self._offsets[1:] >= self._offsets[:-1]).all(), path.name)

    def __getitem__(self, row: int) -> bytes:
        start, end = self._offsets[row : row + 2].tolist()
        return os.pread(self._file, end - start, start)


def _map(path: Path) -> NDArray[Any]:
    return np.asarray(np.load(path, mmap_mode="r"))


def _stamp(path: str) -> tuple[int, int] | None:
    """Returns what changes whenever a file is written to or replaced."""
    try:
        status = os.stat(path)  # noqa: PTH116 (a `Path` doubles the cost, on every request)
    except (OSError, ValueError):
        return None
    return status.st_mtime_ns, status.st_ctime_ns


def _read_checksums(folder: Path) -> dict[str, str]:
    return layout.Checksums.model_validate_json((folder / layout.CHECKSUMS).read_bytes()).xxh3_64


def _strict_page(line: bytes, name: str) -> Page:
    """Refuses unknown keys, since one wrong letter in a key would drop its text unnoticed."""
    page = Page.model_validate_json(line, extra="forbid")
    require(page.field == name, layout.PAGES)
    return page


def _fingerprint(search: SearchArrays, first_row: int) -> int:
    """Returns a sum over the inverted index that does not depend on its order."""
    rows = (search.rows + (first_row + 1)).astype(np.uint64)
    return int((rows * search.terms * search.weights.view(np.uint32)).sum())
