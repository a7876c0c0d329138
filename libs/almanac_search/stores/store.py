"""What a build of a field consists of, and what is asked of a store that keeps builds."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass, field
from typing import Literal, Protocol, Self, get_args

from pydantic import AwareDatetime, ValidationError

from almanac_contracts.base import Value
from almanac_contracts.errors import (
    BadInputError,
    ConflictError,
    UnknownFieldError,
    UnreadableFormatError,
)
from almanac_contracts.fields import FIELD_NAME, FIELD_NAME_RULE, FieldInfo
from almanac_contracts.models import Embedder
from almanac_contracts.packs import EventPack
from almanac_contracts.pages import Page
from almanac_search.search_index import Entry, SearchIndex
from almanac_search.stores.graves import Grave
from almanac_search.verdict.passages import READING_VERSION
from groundwork.spool import Spool, batches

Part = Literal["ledger", "background", "calibration", "chart", "survey"]
"""What a build holds beside its pages. To a store, each is plain bytes."""


GENERIC_PACK_NAME = "Hackathon"
_ENTRIES_AT_ONCE = 1_000


class DamagedFieldError(UnreadableFormatError):
    @classmethod
    def of(cls, name: str, cause: str) -> Self:
        return cls(
            f"The field {name} is damaged ({cause}). Repair it with "
            f"`almanac index --field {name}`, or from its source with "
            f"`almanac index SOURCE --field {name}`. Its privacy and page numbers are kept."
        )


def field_title(name: str, pack: EventPack) -> str:
    """Returns the event's name, or the field's own where its pack names no event."""
    return name if pack.name == GENERIC_PACK_NAME else pack.name


class Provenance(Value):
    """Where a build was made, and by what."""

    build_source: str = "local"
    builder: str = "almanac index"
    # Known only where the builder's own process ran a GGUF.
    llama_cpp_python_version: str | None = None
    modal_app: str | None = None


class Manifest(Value):
    # 2 where some entries are sketches, which earlier releases cannot read.
    format: Literal[1, 2] = 1
    info: FieldInfo
    pack: EventPack
    # The READING_VERSION that made the passages and their vectors.
    reading: int
    # The `--column` pairs that its source was read with, which every refresh uses again.
    columns: tuple[str, ...] = ()
    provenance: Provenance = Provenance()
    # The pages that were taken down. They are kept here alone, so that one can be put back.
    hidden: tuple[Page, ...] = ()
    # When an organiser last changed the pack. The first two releases did not note it.
    pack_set_at: AwareDatetime | None = None

    @classmethod
    def parse(cls, data: str | bytes, name: str) -> Self:
        try:
            manifest = cls.model_validate_json(data)
        except ValidationError as error:
            if error.errors()[0]["loc"] == ("format",):
                raise UnreadableFormatError(
                    f"A newer release built the field {name}. Upgrade the Almanac to read it."
                ) from error
            raise DamagedFieldError.of(name, "its manifest is unreadable") from error
        # With one wrong letter in its key, a safeguard would fall back to its default: off.
        stated = manifest.model_fields_set | manifest.info.model_fields_set
        if manifest.info.name != name or not stated >= {"private", "columns"}:
            raise DamagedFieldError.of(name, "its manifest is not as it was written")
        # The first release stored the generic pack's name as a title.
        info = manifest.info.model_copy(update={"title": field_title(name, manifest.pack)})
        return manifest.model_copy(update={"info": info})


class StoredBuild(SearchIndex, Protocol):
    """One build, read on demand. It stays readable after the next one is published."""

    @property
    def manifest(self) -> Manifest: ...

    def was_touched(self) -> bool:
        """Whether it may differ from when it was opened. Cheap enough to ask on every request."""

    def numbered(self, numbers: Sequence[int]) -> dict[int, Page]:
        """Returns those of the pages that exist."""

    def pages(self) -> Sequence[Page]:
        """Returns every page, in page order."""

    def part(self, name: Part) -> bytes: ...


def entries_of(stored: StoredBuild, pages: Iterable[Page]) -> Iterator[Entry]:
    for numbers in batches((page.page for page in pages if not page.blank), _ENTRIES_AT_ONCE):
        yield from stored.entries(numbers)


@dataclass(frozen=True)
class Build:
    """One build, whole and apart from any store."""

    manifest: Manifest
    # Both in page order. Blank pages have no entry.
    pages: Sequence[Page]
    entries: Sequence[Entry]
    parts: Mapping[Part, bytes]

    def paired(self) -> Iterator[tuple[Page, Entry | None]]:
        entries = iter(self.entries)
        return ((page, None if page.blank else next(entries)) for page in self.pages)

    @classmethod
    def load(cls, stored: StoredBuild) -> Self:
        pages = Spool(stored.pages())
        entries = Spool(entries_of(stored, pages))
        parts = {name: stored.part(name) for name in get_args(Part)}
        return cls(stored.manifest, pages, entries, parts)


@dataclass(frozen=True)
class Remains:
    """What can still be trusted of a damaged build."""

    manifest: Manifest | None = None
    ledger: bytes | None = None
    # By number, in page order. A page whose text is lost is known by its number alone.
    pages: Mapping[int, Page | None] = field(default_factory=dict)
    has_all_text: bool = False

    @classmethod
    def of(
        cls,
        manifest: Manifest | None,
        ledger: bytes | None,
        read: Sequence[Page | None],
        numbers: Iterable[int],
    ) -> Self:
        """`read` has a None for each page that was unreadable; `numbers` is a second witness."""
        pages = {page.page: page for page in read if page}
        listed = {number for number in numbers if number > 0}
        is_whole = len(pages) == len(read) == (manifest.info.pages if manifest else len(listed))
        known = sorted(pages.keys() if is_whole else pages.keys() | listed)
        has_all_text = is_whole and bool(manifest or pages)
        return cls(manifest, ledger, {number: pages.get(number) for number in known}, has_all_text)


class FieldStore(Protocol):
    """Keeps the builds of validly named fields. Raises `UnavailableError` when it cannot."""

    def names(self) -> list[str]:
        """Returns the names of the fields, in alphabetical order."""

    def current(self, name: str) -> str | None:
        """Returns the id of the field's build. Cheap enough to ask on every request."""

    def open(self, name: str) -> StoredBuild | None:
        """Returns the current build. Raises `DamagedFieldError`, as may any read of the build."""

    def salvage(self, name: str) -> Remains | None:
        """Returns what is left of a field that does not open, if the store has any trace of it."""

    def lock(self, name: str) -> AbstractContextManager[None]:
        """Locks the field for `publish` and `remove`. Raises `ConflictError` when it is taken.

        A holder that is killed loses it.
        """

    def publish(self, build: Build) -> None:
        """Makes the build its field's current one: all of it, or none."""

    def remove(self, name: str) -> None: ...

    def bury(self, grave: Grave) -> None:
        """Keeps a grave for good. The same one twice is kept once."""

    def graves(self) -> list[Grave]: ...


def why_stale(manifest: Manifest, embedder: Embedder) -> str | None:
    """Returns why a build's vectors cannot be used with this embedder and this release, if so."""
    if manifest.info.embedder != (identity := embedder.identity()):
        return f"was embedded with {manifest.info.embedder}, but the embedder is now {identity}"
    if manifest.reading != READING_VERSION:
        return "was indexed by a release that read pages differently"
    return None


def valid_name(name: str) -> str:
    if not re.fullmatch(FIELD_NAME, name):
        raise BadInputError(f"{name[:80]!r} cannot name a field. {FIELD_NAME_RULE}")
    return name


def unknown_field(name: str, known: Sequence[str]) -> UnknownFieldError:
    others = f" The fields are: {', '.join(known)}." if known else ""
    return UnknownFieldError(f"There is no field named {name}.{others}")


def being_built(name: str) -> ConflictError:
    return ConflictError(f"The field {name} is being built already. Try again when that is done.")
