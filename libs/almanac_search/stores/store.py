"""What a build of a field consists of, and what is asked of a store that keeps builds."""

import re
from collections.abc import Mapping, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass
from typing import Literal, Protocol, Self, get_args

from pydantic import ValidationError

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
from almanac_search.verdict.passages import READING_VERSION

Part = Literal["ledger", "background", "calibration", "chart", "survey"]
"""What a build holds beside its pages. To a store, each is plain bytes."""


class Provenance(Value):
    """Where a build was made, and by what."""

    build_source: str = "local"
    builder: str = "almanac index"
    # Known only where the builder's own process ran a GGUF.
    llama_cpp_python_version: str | None = None
    modal_app: str | None = None


class Manifest(Value):
    format: Literal[1] = 1
    info: FieldInfo
    pack: EventPack
    # The READING_VERSION that made the passages and their vectors.
    reading: int
    # The `--column` pairs that its source was read with, for a scheduled refresh to use again.
    columns: tuple[str, ...] = ()
    provenance: Provenance = Provenance()

    @classmethod
    def parse(cls, data: str | bytes, name: str) -> Self:
        try:
            return cls.model_validate_json(data)
        except ValidationError as error:
            first = error.errors()[0]
            if first["loc"] == ("format",):
                raise UnreadableFormatError(
                    f"A newer release built the field {name}. Upgrade the Almanac to read it."
                ) from error
            raise damaged(name, f"its manifest: {first['msg']}") from error


class StoredBuild(SearchIndex, Protocol):
    """One build, read on demand. It stays readable after the next one is published."""

    @property
    def manifest(self) -> Manifest: ...

    def page(self, number: int) -> Page | None: ...

    def pages(self) -> list[Page]:
        """In page order."""

    def part(self, name: Part) -> bytes: ...


@dataclass(frozen=True)
class Build:
    """One build, whole and in memory."""

    manifest: Manifest
    # Both in page order. Blank pages have no entry.
    pages: Sequence[Page]
    entries: Sequence[Entry]
    parts: Mapping[Part, bytes]

    @classmethod
    def load(cls, stored: StoredBuild) -> Self:
        pages = stored.pages()
        entries = stored.entries([page.page for page in pages if not page.blank])
        parts = {name: stored.part(name) for name in get_args(Part)}
        return cls(stored.manifest, pages, entries, parts)


class FieldStore(Protocol):
    """Takes valid names only. Raises `UnavailableError` when it is out of reach or of space."""

    def names(self) -> list[str]:
        """In alphabetical order."""

    def current(self, name: str) -> str | None:
        """The id of the field's build. Cheap enough to ask on every request."""

    def open(self, name: str) -> StoredBuild | None: ...

    def lock(self, name: str) -> AbstractContextManager[None]:
        """Held around `publish` and `remove`. Raises `ConflictError` when it is taken.

        A holder that is killed loses it.
        """

    def publish(self, build: Build) -> None:
        """Makes it the field's current build: all of it, or none."""

    def remove(self, name: str) -> None: ...


def why_stale(manifest: Manifest, embedder: Embedder) -> str | None:
    """Why a build's vectors cannot be used with this embedder and this release, if so."""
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


def damaged(name: str, cause: object) -> UnreadableFormatError:
    return UnreadableFormatError(
        f"The field {name} is damaged ({cause}). Restore it from a backup, or run "
        f"`almanac fields --remove {name}` and index it again."
    )


def being_built(name: str) -> ConflictError:
    return ConflictError(f"The field {name} is being built already. Try again when that is done.")
