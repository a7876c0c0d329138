"""The costly half of a build. It touches no store, so it can run on another machine."""

import heapq
import secrets
import sys
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field, replace
from datetime import UTC, date, datetime
from functools import partial
from itertools import groupby
from operator import attrgetter
from pathlib import Path
from typing import Self

from almanac_contracts.errors import EmbedderMismatchError
from almanac_contracts.fields import LARGE_FIELD, FieldInfo
from almanac_contracts.models import Embedder
from almanac_contracts.packs import EventPack
from almanac_contracts.pages import Page
from almanac_index.build.embedding import PageEmbedder
from almanac_index.build.predecessor import Numbered
from almanac_index.map.drawing import draw_chart
from almanac_index.workbench import Workbench
from almanac_search.array_index import ArrayIndex
from almanac_search.atlas.chart import Chart
from almanac_search.atlas.layout import spread
from almanac_search.gaps.survey import Survey, survey_field
from almanac_search.search_index import Entry
from almanac_search.stores.store import Build, Manifest, Provenance, field_title, why_stale
from almanac_search.tracks import labelled, likely_tracks
from almanac_search.verdict.field_statistics import FieldStatistics
from almanac_search.verdict.fitting import calibrate
from almanac_search.verdict.judge import Judge
from almanac_search.verdict.passages import READING_VERSION
from groundwork.spool import Spool


@dataclass(frozen=True)
class Draft:
    """A field's next pages, numbered and in page order, and what is to be said of them."""

    name: str
    pages: Sequence[Page]
    ledger: bytes
    pack: EventPack
    source: str
    as_of: date
    private: bool
    notice: str | None = None
    columns: tuple[str, ...] = ()
    hidden: tuple[Page, ...] = ()
    pack_set_at: datetime | None = None
    provenance: Provenance = field(default_factory=Provenance)

    @property
    def hidden_numbers(self) -> set[int]:
        return {page.page for page in self.hidden}

    def hiding(self, numbers: Collection[int]) -> Self:
        """Returns the draft with exactly these pages taken down."""
        if not (numbers or self.hidden):
            return self
        hidden, pages = {page.page: page for page in self.hidden}, Spool[Page]()
        back = [hidden[number] for number in sorted(hidden) if number not in numbers]
        # A page's text in the source is newer than the one that was hidden.
        merged = heapq.merge(self.pages, back, key=attrgetter("page"))
        for number, (page, *_) in groupby(merged, attrgetter("page")):
            if number in numbers:
                hidden[number] = page
            else:
                pages.append(page)
        down = tuple(hidden[number] for number in sorted(hidden) if number in numbers)
        return replace(self, pages=pages, hidden=down)


def assemble(
    draft: Draft,
    previous: Build | None,
    embedder: Embedder,
    cache: Path,
    bench: Workbench,
    batch: int = 64,
) -> Build:
    """Returns the draft's build. Embeds `batch` texts at a time, and tells progress as often."""
    identity, progress = embedder.identity(), bench.progress
    reusable = None if previous is None or why_stale(previous.manifest, embedder) else previous
    earlier = Numbered(reusable.entries if reusable else (), attrgetter("page.page"))
    entries = PageEmbedder(embedder, bench, batch).entries(draft.pages, earlier)
    calibration = calibrate(embedder, cache, partial(progress, "Calibrating the verdict"))

    progress("Drawing the map", 0, 1)
    likely = likely_tracks(entries, draft.pack, embedder, cache)
    drawn = Chart.from_bytes(reusable.parts["chart"]) if reusable else None
    chart = draw_chart(entries, embedder, cache, drawn)
    pages, placed, sketches = Spool[Page](), Spool[Entry](), 0
    searchable, unplaced = set(chart.numbers.tolist()), iter(entries)
    for page in labelled(draft.pages, draft.pack, likely):
        entry = next(unplaced) if page.page in searchable else None
        final = _placed(page, chart if entry else None)
        pages.append(final)
        if entry:
            placed.append(replace(entry, page=final))
            sketches += entry.is_sketch
    entries = placed
    progress("Drawing the map", 1, 1)

    progress("Looking for gaps", 0, 1)
    statistics = FieldStatistics.measure(entries)
    # A gap is put to the whole field when it is offered, so a sample will do here.
    sample = [entries[row] for row in spread(len(entries), LARGE_FIELD)]
    judge = Judge(ArrayIndex(sample), statistics, calibration, embedder)
    surveyed = Survey.from_bytes(reusable.parts["survey"]) if reusable else None
    survey = survey_field(entries, judge, embedder, cache, surveyed)
    progress("Looking for gaps", 1, 1)

    if embedder.identity() != identity:
        raise EmbedderMismatchError("The embedder changed during the build. Run it again.")
    return Build(
        manifest=_manifest(draft, len(entries), identity, has_sketches=sketches > 0),
        pages=pages,
        entries=entries,
        parts={
            "ledger": draft.ledger,
            "background": statistics.to_bytes(),
            "calibration": calibration.to_bytes(),
            "chart": chart.to_bytes(),
            "survey": survey.to_bytes(),
        },
    )


def _placed(page: Page, chart: Chart | None) -> Page:
    """Returns the page with its place on the map. A blank page is on no chart."""
    cluster, spot = chart.locate(page.page) if chart else (None, None)
    return page.model_copy(update={"blank": chart is None, "cluster": cluster, "spot": spot})


def new_build_id() -> str:
    return f"{datetime.now(UTC):%Y%m%dT%H%M%S}-{secrets.token_hex(4)}"


def _manifest(draft: Draft, searchable: int, embedder: str, *, has_sketches: bool) -> Manifest:
    now = datetime.now(UTC)
    info = FieldInfo(
        name=draft.name,
        title=field_title(draft.name, draft.pack),
        pages=len(draft.pages),
        searchable=searchable,
        embedder=embedder,
        build=new_build_id(),
        built_at=now.replace(microsecond=0),
        as_of=draft.as_of,
        source=draft.source,
        private=draft.private,
        notice=draft.notice,
    )
    llama_cpp = sys.modules.get("llama_cpp") if ".gguf" in embedder else None
    runtime = {"llama_cpp_python_version": llama_cpp and llama_cpp.__version__}
    return Manifest(
        format=2 if has_sketches else 1,
        info=info,
        pack=draft.pack,
        reading=READING_VERSION,
        columns=draft.columns,
        hidden=draft.hidden,
        pack_set_at=draft.pack_set_at,
        provenance=draft.provenance.model_copy(update=runtime),
    )
