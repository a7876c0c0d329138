"""Builds, refreshes and removes the fields of one store."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from pathlib import Path

from almanac_contracts.errors import BadInputError, ConflictError, UnavailableError
from almanac_contracts.fields import DEFAULT_FIELD
from almanac_contracts.models import Embedder
from almanac_contracts.packs import EventPack
from almanac_contracts.pages import Record
from almanac_index.build.assembly import Draft, assemble
from almanac_index.build.numbering import number_pages
from almanac_index.build.summary import BuildSummary, summarise
from almanac_index.packs import load_pack
from almanac_index.sources import Harvest, read_source
from almanac_index.starter import load_starter
from almanac_search.stores.store import Build, FieldStore, unknown_field, valid_name, why_stale
from almanac_serving.progress import Progress, silent

# Losing over half of its pages looks like a broken source, unless that is only a handful.
_LEAST_ALARMING_LOSS = 5


class SourceShrankError(ConflictError):
    code = "source_shrank"


@dataclass(frozen=True)
class Builder:
    """In every method, a `pack` or `private` that is left out stays as the field has it."""

    store: FieldStore
    embedder: Embedder
    cache: Path
    progress: Progress = silent

    def index(
        self,
        source: str,
        name: str,
        *,
        columns: Sequence[str] = (),
        pack: EventPack | None = None,
        private: bool | None = None,
        force: bool = False,
    ) -> BuildSummary:
        """Builds the field from `hf:ORG`, a file or a folder; again, refreshes it."""
        with self._holding(name) as previous:
            harvest = read_source(
                source,
                columns=columns,
                cache=self.cache,
                advance=lambda done, total: self.progress("Reading the source", done, total),
            )
            draft = replace(_drafted(name, harvest, previous), columns=tuple(columns))
            return self._publish(_with(draft, pack, private), previous, harvest, force)

    def build(
        self,
        name: str,
        records: Sequence[Record],
        *,
        pack: EventPack | None = None,
        private: bool | None = None,
        force: bool = False,
    ) -> BuildSummary:
        """The same for records that are in hand."""
        ids = [record.id for record in records if record.id]
        if len(set(ids)) < len(ids):
            raise BadInputError("Two records have the same id.")
        harvest = Harvest(tuple(records), (), (), origin="", as_of=datetime.now(UTC).date())
        with self._holding(name) as previous:
            draft = _with(_drafted(name, harvest, previous), pack, private)
            return self._publish(draft, previous, harvest, force)

    def rebuild(
        self, name: str, *, pack: EventPack | None = None, private: bool | None = None
    ) -> BuildSummary:
        """From the field's stored text; or, where the default field is missing, the starter's."""
        with self._holding(name) as previous:
            if previous is None and name != DEFAULT_FIELD:
                raise unknown_field(name, self.store.names())
            draft = _redrafted(previous) if previous else _starter_draft()
            return self._publish(_with(draft, pack, private), previous, None, force=True)

    def prepare_default(self) -> None:
        """Builds the default field if it is missing, and again if its vectors are stale."""
        with self._holding(DEFAULT_FIELD) as previous:
            if previous is None or why_stale(previous.manifest, self.embedder):
                draft = _redrafted(previous) if previous else _starter_draft()
                self._publish(draft, previous, None, force=True)

    def remove(self, name: str) -> None:
        with self.store.lock(valid_name(name)):
            if self.store.current(name) is None:
                raise unknown_field(name, self.store.names())
            self.store.remove(name)

    def assemble(self, draft: Draft, previous: Build | None) -> Build:
        """Override this to do the costly work elsewhere."""
        return assemble(draft, previous, self.embedder, self.cache, self.progress)

    @contextmanager
    def _holding(self, name: str) -> Iterator[Build | None]:
        """Locks the field, and gives the build that it has now."""
        with self.store.lock(valid_name(name)):
            stored = self.store.open(name)
            try:
                yield Build.load(stored) if stored else None
            except OSError as error:
                raise UnavailableError(
                    f"The field {name} could not be built, and stays as it was: {error}"
                ) from error

    def _publish(
        self, draft: Draft, previous: Build | None, harvest: Harvest | None, force: bool
    ) -> BuildSummary:
        guarded = None if force else previous
        if guarded:
            _refuse_shrinking(draft.name, len(guarded.pages), len(draft.pages), "projects")
        build = self.assemble(draft, previous)
        if guarded:
            what = "projects with a description"
            _refuse_shrinking(draft.name, len(guarded.entries), len(build.entries), what)
        self.progress("Storing the field", 0, 1)
        self.store.publish(build)
        self.progress("Storing the field", 1, 1)
        return summarise(build, previous, harvest)


def _drafted(name: str, harvest: Harvest, previous: Build | None) -> Draft:
    pages, ledger = number_pages(name, harvest.records, previous)
    if previous:
        pack = previous.manifest.pack
    else:
        pack = load_pack(load_starter().pack) if name == DEFAULT_FIELD else load_pack()
    private = previous is not None and previous.manifest.info.private
    return Draft(name, pages, ledger, pack, harvest.origin, harvest.as_of, private)


def _redrafted(build: Build) -> Draft:
    info = build.manifest.info
    return Draft(
        name=info.name,
        pages=build.pages,
        ledger=build.parts["ledger"],
        pack=build.manifest.pack,
        source=info.source,
        as_of=info.as_of,
        private=info.private,
        notice=info.notice,
        columns=build.manifest.columns,
    )


def _starter_draft() -> Draft:
    starter = load_starter()
    harvest = Harvest(starter.records(), (), (), origin=starter.source, as_of=starter.as_of)
    return replace(_drafted(DEFAULT_FIELD, harvest, None), notice=starter.notice)


def _with(draft: Draft, pack: EventPack | None, private: bool | None) -> Draft:
    private = draft.private if private is None else private
    return replace(draft, pack=pack or draft.pack, private=private)


def _refuse_shrinking(name: str, before: int, after: int, what: str) -> None:
    if after < before / 2 and (after == 0 or before - after >= _LEAST_ALARMING_LOSS):
        raise SourceShrankError(
            f"The source has {after:,} {what}, where the field {name} has {before:,}, so the field "
            "stays as it was. If the source is right, index it again with --force."
        )
