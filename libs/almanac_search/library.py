"""The fields of one store, each open at its current build."""

import logging
import time
from typing import Protocol

from almanac_contracts.errors import (
    ConflictError,
    EmbedderMismatchError,
    UnavailableError,
    UnreadableFormatError,
)
from almanac_contracts.fields import DEFAULT_FIELD, FieldInfo, FieldView, field_names
from almanac_contracts.models import Embedder
from almanac_contracts.pages import Page
from almanac_search.stores.store import FieldStore, unknown_field, valid_name, why_stale
from almanac_search.views import JoinedFields, StoredField

logger = logging.getLogger(__name__)

_LOCK_POLL_SECONDS = 0.25


class DefaultBuilder(Protocol):
    """What a library needs of the index builder."""

    @property
    def store(self) -> FieldStore: ...

    @property
    def embedder(self) -> Embedder: ...

    def prepare_default(self) -> object:
        """Builds the default field if it is missing or stale."""


class FieldLibrary:
    """Asks the store for a field's build on every `open`, so a refresh needs no restart.

    With `builds_default`, the default field is built on first use, and again when the embedder
    has changed. Every other field is the operator's to rebuild.
    """

    def __init__(self, builder: DefaultBuilder, *, builds_default: bool = True) -> None:
        self._builder = builder
        self._store = builder.store
        self._builds_default = builds_default
        self._open: dict[str, StoredField] = {}

    def fields(self, *, keyed: bool = False) -> list[FieldInfo]:
        """Builds nothing, and needs no embedder."""
        found = []
        for name in self._store.names():
            try:
                if field := self._current(name):
                    found.append(field.info)
            except UnreadableFormatError as error:
                logger.warning("%s", error)
        return [info for info in found if keyed or not info.private]

    def open(self, name: str, *, keyed: bool = False) -> FieldView:
        first, *others = (self.field(each, keyed=keyed) for each in field_names(name))
        return JoinedFields(first, others) if others else first

    def field(self, name: str, *, keyed: bool = False) -> StoredField:
        """One field, with its search index and its judge."""
        field = self._visible(valid_name(name), keyed)
        while reason := why_stale(field.manifest, self._builder.embedder):
            if not (self._builds_default and name == DEFAULT_FIELD):
                raise EmbedderMismatchError(
                    f"The field {name} {reason}. Rebuild it from its stored text with "
                    f"`almanac index --field {name}`."
                )
            self._prepare_default()
            field = self._visible(name, keyed)
        return field

    def pages(self, name: str, *, keyed: bool = False) -> list[Page]:
        """The stored text, whichever embedder it was indexed with."""
        return [page for each in field_names(name) for page in self._visible(each, keyed).pages()]

    def ensure_default(self) -> None:
        while self._builds_default and self._store.current(DEFAULT_FIELD) is None:
            self._prepare_default()

    def _visible(self, name: str, keyed: bool) -> StoredField:
        if (field := self._current(name)) is None and name == DEFAULT_FIELD:
            self.ensure_default()
            if (field := self._current(name)) is None:
                raise UnavailableError(f"The index builder has not finished the field {name} yet.")
        if field is None or (field.info.private and not keyed):
            raise unknown_field(name, [info.name for info in self.fields(keyed=keyed)])
        return field

    def _current(self, name: str) -> StoredField | None:
        field = self._open.get(name)
        if field is None or field.info.build != self._store.current(name):
            self._open.pop(name, None)
            if (stored := self._store.open(name)) is None:
                return None
            field = self._open[name] = StoredField(stored, self._builder.embedder)
        return field

    def _prepare_default(self) -> None:
        try:
            self._builder.prepare_default()
        except ConflictError:
            # Another thread or process is at it. The caller looks again.
            time.sleep(_LOCK_POLL_SECONDS)
