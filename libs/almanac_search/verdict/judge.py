"""Makes the verdict on an idea, against one build of a field."""

from collections.abc import Collection, Sequence
from copy import copy
from dataclasses import replace

import numpy as np

from almanac_contracts.models import Embedder, Vectors
from almanac_contracts.verdicts import Check, Found
from almanac_search.array_index import ArrayIndex
from almanac_search.search_index import Entry, SearchIndex
from almanac_search.verdict.asides import without_asides
from almanac_search.verdict.calibration import Calibration
from almanac_search.verdict.clarity import Doubt, doubt_words
from almanac_search.verdict.extras import is_unsaid, may_have_an_extra
from almanac_search.verdict.field_statistics import FieldStatistics
from almanac_search.verdict.language import has_foreign_part, is_foreign, unread_notice
from almanac_search.verdict.restating import is_respelt_by, may_hide_its_job
from almanac_search.verdict.ruling import Neighbour, Ruling
from almanac_search.verdict.signals import Candidates, Retriever
from almanac_search.verdict.sketches import Inker, passage_with_most_of
from almanac_search.verdict.stages import NO_STAGES, Stages
from almanac_search.verdict.words import PASSING_WEIGHT, content_words, term_ids

# A text that a page matches this well is an idea, however chatty it sounds.
_PLAIN_ECHO = 0.9
_MOST_ECHOES = 8
_NEAR = 3
# With this share of a field unread, nothing can be called unwritten in it.
_MOST_UNREAD = 0.2
# Against a full build, top-3 recall is 0.07 lower with no sketch embedded, and 0.03 with 8.
_MOST_INKED = 16


class Judge:
    """`unread` is the share of the pages that are in a language that the embedder lacks."""

    def __init__(
        self,
        search_index: SearchIndex,
        statistics: FieldStatistics,
        calibration: Calibration,
        embedder: Embedder,
        stages: Stages = NO_STAGES,
        unread: float = 0,
    ) -> None:
        self._retriever = (
            Retriever(search_index, statistics, calibration.whitener) if statistics.pages else None
        )
        self._statistics = statistics
        self._calibration = calibration
        self._embedder = embedder
        self._stages = stages
        self._unread = unread
        self.inker = Inker(embedder)

    @property
    def reads_the_field(self) -> bool:
        return self._unread < _MOST_UNREAD

    def with_stages(self, stages: Stages) -> "Judge":
        judge = copy(self)
        judge._stages = stages
        return judge

    def over(self, entries: Sequence[Entry]) -> "Judge":
        """Returns a judge of texts that are no pages, by this field's yardstick."""
        judge = copy(self)
        judge._statistics = self._statistics.with_entries(entries)
        if self._retriever:
            judge._retriever = self._retriever.over(ArrayIndex(entries), judge._statistics)
        elif entries:
            judge._statistics = FieldStatistics.measure(entries)
            whitener = self._calibration.whitener
            judge._retriever = Retriever(ArrayIndex(entries), judge._statistics, whitener)
        return judge

    def weigh(
        self, idea: str, vector: Vectors, exclude: Collection[int] = (), least: int = 0
    ) -> Ruling:
        """Returns the first stage's ruling on a clear idea that is embedded as a query."""
        found = self._retriever.gather(idea, vector, exclude, least) if self._retriever else None
        return self._ruling(found) if found and found.entries else Ruling()

    def sharpen(self, idea: str, vector: Vectors, ruling: Ruling) -> Ruling:
        """Returns a ruling on sketches as it is once the closest of them have been embedded."""
        pages = ruling.neighbours
        if not (self._retriever and any(page.entry.is_sketch for page in pages)):
            return ruling
        close = [page.entry for page in pages[:_MOST_INKED]]
        found = self._retriever.measure(idea, vector, self.inker.inked(close))
        best = [
            replace(page, evidence=passage_with_most_of(idea, page.entry))
            if page.entry.is_sketch
            else page
            for page in self._ruling(found).neighbours
        ]
        rest = (replace(page, odds=min(page.odds, best[-1].odds)) for page in pages[len(best) :])
        return Ruling((*best, *rest))

    def _ruling(self, found: Candidates) -> Ruling:
        odds = self._calibration.log_odds(found.signals)
        closeness = self._calibration.closeness(found.signals)
        return Ruling(
            tuple(
                Neighbour(
                    found.entries[row], float(odds[row]), found.evidence[row], float(closeness[row])
                )
                for row in np.argsort(-odds, kind="stable")
            )
        )

    def read(self, idea: str, ruling: Ruling) -> Ruling:
        """Returns a ruling as the reader leaves it. It knows only English."""
        texts = [idea, *(page.evidence for page in ruling.neighbours[:1])]
        if self._calibration.multilingual and any(map(is_foreign, texts)):
            return ruling
        return self._stages.read(idea, ruling)

    def search(self, query: str, n: int) -> list[Found]:
        vector = self._embed(query)
        ruling = self.sharpen(query, vector, self.weigh(query, vector, least=n))
        terms = term_ids(content_words(query))

        def found(page: Neighbour) -> Found:
            has_all = terms and all(page.entry.terms.get(t, 0) > PASSING_WEIGHT for t in terms)
            return Found(**dict(page.match()), closeness=page.closeness + bool(has_all))

        return [*map(found, ruling.neighbours[:n])]

    def other_names(self, topic: str) -> list[str]:
        return self._stages.other_names(topic)

    def check(
        self, idea: str, field: str, exclude: Collection[int] = (), *, quick: bool = False
    ) -> Check:
        """Returns the whole verdict, `unclear` included, but for its spot and its seal."""
        found = Check(
            idea=idea,
            field=field,
            verdict="unclear",
            overlap=0,
            searched=self._statistics.pages,
            sure=False,
            notice=unread_notice(self._unread),
        )

        def unclear(doubt: Doubt, near: Sequence[Neighbour] = ()) -> Check:
            matches = tuple(page.match() for page in near[:_NEAR])
            return found.model_copy(update={"question": doubt.value, "near": matches})

        if not self._statistics.pages:
            return unclear(Doubt.EMPTY_FIELD)
        idea, multilingual = without_asides(idea), self._calibration.multilingual
        doubt = doubt_words(idea, self._statistics, multilingual)
        if doubt is Doubt.GIBBERISH and not quick:
            job = self._stages.job(idea)
            if is_respelt_by(idea, job):
                idea, doubt = job, doubt_words(job, self._statistics, multilingual)
        if doubt and doubt is not Doubt.BRIEF:
            return unclear(doubt)
        vector = self._embed(idea)
        ruling = self.sharpen(idea, vector, self.weigh(idea, vector, exclude))
        if not ruling.neighbours:
            return unclear(Doubt.EMPTY_FIELD)
        if doubt:
            return unclear(doubt, ruling.neighbours)
        half_read = not multilingual and has_foreign_part(found.idea)
        if ruling.overlap < _PLAIN_ECHO and self._calibration.is_small_talk(idea, vector):
            return unclear(Doubt.FOREIGN if half_read else Doubt.SMALL_TALK)
        if not quick:
            ruling = self._stages.second_opinion(idea, self.read(idea, ruling))
            ruling = self._with_its_job(idea, ruling, exclude)
        if not (ruling.is_echo or self.reads_the_field):
            return unclear(Doubt.FOREIGN_FIELD, ruling.neighbours)
        if half_read and not ruling.is_echo:
            return unclear(Doubt.FOREIGN)
        matches = tuple(page.match() for page in ruling.neighbours[:_MOST_ECHOES])
        echoes = sum(match.overlap >= 0.5 for match in matches)
        alike = [page.entry.page for page in ruling.neighbours if page.overlap >= 0.5]
        return found.model_copy(
            update={
                "verdict": "echo" if ruling.is_echo else "unwritten",
                "overlap": ruling.overlap,
                "sure": ruling.is_sure and not ruling.caveat,
                "read_by": ruling.read_by,
                "caveat": ruling.caveat,
                "echoes": matches[:echoes],
                "extra": None if quick else self._extra(idea, ruling),
                "alike": len(alike),
                "alike_winners": sum(bool(page.winner) for page in alike),
                "near": matches[echoes : echoes + _NEAR],
            }
        )

    def _with_its_job(self, idea: str, ruling: Ruling, exclude: Collection[int]) -> Ruling:
        """Searches again for the idea's main job, which a story or a typo can hide."""
        is_settled = ruling.is_sure and (ruling.is_echo or not may_hide_its_job(idea))
        if is_settled or ruling.caveat or not (job := self._stages.job(idea)):
            return ruling
        vector = self._embed(job)
        again = self.read(job, self.sharpen(job, vector, self.weigh(job, vector, exclude)))
        again = self._stages.second_opinion(job, again)
        is_better = again.is_echo and again.overlap > ruling.overlap
        return (
            replace(again, read_by=(*dict.fromkeys((*again.read_by, "brain")),))
            if is_better
            else ruling
        )

    def _extra(self, idea: str, ruling: Ruling) -> str | None:
        """Returns the builder's words for a feature that none of the echoes speaks of."""
        echoes = [page.entry for page in ruling.neighbours if page.overlap >= 0.5]
        if not (echoes and may_have_an_extra(idea)):
            return None
        extra = self._stages.extra(idea)
        return extra if is_unsaid(extra, echoes) else None

    def _embed(self, text: str) -> Vectors:
        vector: Vectors = self._embedder.embed([text], "query")[0]
        return vector
