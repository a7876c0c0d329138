"""A table of typed records, which is read again only when some gateway has changed it."""

from collections.abc import Mapping
from threading import Lock
from typing import Generic, TypeVar

from pydantic import ValidationError

from almanac_contracts.base import Value
from almanac_contracts.errors import UnreadableFormatError
from almanac_contracts.records import RecordStore, Table

RecordT = TypeVar("RecordT", bound=Value)


class Records(Generic[RecordT]):
    def __init__(self, store: RecordStore, table: Table, kind: type[RecordT]) -> None:
        self._store = store
        self._table = table
        self._kind = kind
        self._lock = Lock()
        self._revision = ""
        self._parsed: dict[str, RecordT] = {}
        self._by_key: Mapping[str, RecordT] = {}

    def all(self) -> Mapping[str, RecordT]:
        """Returns the same mapping for as long as nothing has changed."""
        revision = self._store.revision(self._table)
        with self._lock:
            if revision != self._revision:
                texts = self._store.read(self._table)
                self._parsed = {t: self._parsed.get(t) or self._parse(t) for t in texts.values()}
                self._by_key = {key: self._parsed[text] for key, text in texts.items()}
                self._revision = revision
            return self._by_key

    def put(self, key: str, record: RecordT) -> None:
        self._store.put(self._table, key, record.model_dump_json())

    def delete(self, key: str) -> None:
        self._store.delete(self._table, key)

    def _parse(self, text: str) -> RecordT:
        try:
            return self._kind.model_validate_json(text)
        except ValidationError as error:
            raise UnreadableFormatError(
                f"The stored {self._table} are damaged, or were saved by a newer release."
            ) from error
