"""A build as the engine sees it: one field alone, or several searched together."""

import re
import sys
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from functools import cached_property, partial
from typing import TypeVar

from almanac_contracts.errors import UnknownPageError
from almanac_contracts.fields import LARGE_FIELD, Atlas, Dot, FieldInfo
from almanac_contracts.gaps import Gap, GapQuery
from almanac_contracts.models import Embedder
from almanac_contracts.pages import Listed, Page, PageRef
from almanac_contracts.verdicts import Check, Found, Match
from almanac_search.atlas.chart import Chart
from almanac_search.atlas.layout import spread
from almanac_search.atlas.plots import in_plot, side_by_side
from almanac_search.gaps.finder import GapFinder
from almanac_search.gaps.survey import Survey
from almanac_search.search_index import Entry
from almanac_search.stores.store import StoredBuild
from almanac_search.tracks import prizes_by_tag, with_entries
from almanac_search.verdict.asides import without_asides
from almanac_search.verdict.calibration import Calibration
from almanac_search.verdict.field_statistics import FieldStatistics
from almanac_search.verdict.judge import Judge
from almanac_search.verdict.language import foreign_share
from almanac_search.verdict.stages import Stages
from almanac_search.worn import WornIdeas
from groundwork.spool import Lazy, batches
from groundwork.words import words

_MOST_DOTS = 6_000
_CLOSEST_TO_EACH = 2
_PAGES_SAMPLED = 100
_YEAR = re.compile(r"\b20\d\d\b")

PageT = TypeVar("PageT", bound=PageRef)
MatchT = TypeVar("MatchT", bound=Match)


class StoredField:
    """Each part of the build is read when it is first needed, so opening one costs nothing."""

    def __init__(
        self,
        stored: StoredBuild,
        embedder: Embedder,
        calibrate: Callable[[bytes], Calibration],
        stages: Stages,
        worn_ideas: Callable[[Calibration], WornIdeas],
    ) -> None:
        self._calibrate = calibrate
        self._worn_ideas = worn_ideas
        self._stages = stages
        self.search_index = stored
        self.manifest = stored.manifest
        self.info = stored.manifest.info
        self.pack = stored.manifest.pack
        self.hidden = stored.manifest.hidden
        # A field of the first release does not hold its pages' `tracks`.
        self._with_entries = partial(with_entries, by_tag=prizes_by_tag(self.pack))
        self._embedder = embedder

    @cached_property
    def _calibration(self) -> Calibration:
        return self._calibrate(self.search_index.part("calibration"))

    @cached_property
    def judge(self) -> Judge:
        statistics = FieldStatistics.from_bytes(self.search_index.part("background"))
        calibration = self._calibration
        unread = 0 if calibration.multilingual else foreign_share([*self._sample(_PAGES_SAMPLED)])
        return Judge(
            self.search_index, statistics, calibration, self._embedder, self._stages, unread
        )

    def check(self, idea: str, exclude: Collection[int] = (), *, quick: bool = False) -> Check:
        return self.noting_wear(self.verdict(idea, exclude, quick=quick), quick=quick)

    def noting_wear(self, check: Check, *, quick: bool) -> Check:
        if check.verdict == "unclear":
            return check
        idea = without_asides(check.idea)
        vector = self._embedder.embed([idea], "query")[0]
        worn = self._worn_ideas(self._calibration).match(idea, vector, quick=quick)
        return check.model_copy(update={"worn": worn})

    def verdict(self, idea: str, exclude: Collection[int] = (), *, quick: bool = False) -> Check:
        check = self.judge.check(idea, self.info.name, exclude, quick=quick)
        spot = self._chart.place(check.echoes + check.near)
        notice = _joined_notice([self.info.notice, check.notice])
        return check.model_copy(update={"notice": notice, "spot": spot})

    def search(self, query: str, n: int) -> list[Found]:
        return self.judge.search(query, n)

    def other_names(self, topic: str) -> list[str]:
        return self.judge.other_names(topic)

    def page(self, number: int, field: str | None = None) -> Page:
        may_exist = field in (None, self.info.name) and 0 < number < 2**63
        if not (may_exist and (page := self.search_index.numbered([number]).get(number))):
            raise UnknownPageError(f"There is no page {number} in {field or self.info.name}.")
        return self._with_entries(page)

    def opened(self, listed: Sequence[Listed]) -> list[Page]:
        found = self.search_index.numbered([each.page for each in listed])
        return [self._with_entries(found[each.page]) for each in listed]

    def pages(self) -> Sequence[Page]:
        stored = self.search_index.pages()
        return Lazy(stored, lambda row: self._with_entries(stored[row]))

    def listing(self) -> Sequence[Listed]:
        return self._listing

    def entries(self) -> list[Entry]:
        """Every page that is not blank, with its vectors."""
        return self.search_index.entries(self._chart.numbers.tolist())

    def entries_like(self, others: Iterable[Entry]) -> list[Entry]:
        """Returns every entry or, of a large field, those that are closest to any of `others`."""
        if self.info.searchable < LARGE_FIELD:
            return self.entries()
        numbers = set()
        for other in others:
            numbers.update(self.search_index.nearest(other.vectors[0], _CLOSEST_TO_EACH))
            numbers.update(self.search_index.matching(other.terms, _CLOSEST_TO_EACH))
        return self.judge.inker.inked(self.search_index.entries(sorted(numbers)))

    def gaps(self, query: GapQuery) -> list[Gap]:
        return self._finder.find(query)

    def gap_finder(self, also_new_to: Sequence[Judge] = ()) -> GapFinder:
        worn = self._worn_ideas(self._calibration)
        return GapFinder(self._survey, self._chart, self.judge, self._embedder, worn, also_new_to)

    def cited(self, page: PageT) -> PageT:
        """Returns the page with its event's name and year, for a search of several events."""
        began = self.pack.starts_at or self.pack.ends_at or self.page(page.page).created_at
        year = f" {began.year}" if began and not _YEAR.search(self.info.title) else ""
        return page.model_copy(update={"held_at": f"{self.info.title}{year}"})

    def atlas(self) -> Atlas:
        return self._atlas

    def _sample(self, most: int) -> Iterator[Page]:
        numbers = self._chart.numbers[spread(len(self._chart.numbers), most)]
        for some in batches(numbers.tolist(), _PAGES_SAMPLED):
            yield from (self._with_entries(entry.page) for entry in self.search_index.entries(some))

    @cached_property
    def _listing(self) -> tuple[Listed, ...]:
        return tuple(map(_listed, self.pages()))

    @cached_property
    def _chart(self) -> Chart:
        return Chart.from_bytes(self.search_index.part("chart"))

    @cached_property
    def _survey(self) -> Survey:
        return Survey.from_bytes(self.search_index.part("survey"))

    @cached_property
    def _finder(self) -> GapFinder:
        return self.gap_finder()

    @cached_property
    def trees(self) -> Atlas:
        """The map without its gaps, which take far longer to find."""
        is_large = self.info.searchable >= LARGE_FIELD
        pages = self._sample(_MOST_DOTS) if is_large else (p for p in self.pages() if not p.blank)
        return Atlas(
            field=self.info.name,
            clusters=self._chart.clusters,
            dots=tuple(map(_dot, pages)),
            gaps=(),
        )

    @cached_property
    def _atlas(self) -> Atlas:
        gaps = tuple(self._finder.find(_on_the_map(self.info), quick=True))
        return self.trees.model_copy(update={"gaps": gaps})


class JoinedFields:
    """Each field judges an idea by its own yardstick, and the surest echo decides.

    The first field is the builder's own event: the pack and `exclude` are about it. So are the
    gaps and an idea's spot, unless it has no projects yet.
    """

    def __init__(self, first: StoredField, others: Sequence[StoredField], notice: str = "") -> None:
        self._first = first
        self._others = others
        self._all = (first, *others)
        self._home = next((at for at, each in enumerate(self._all) if each.info.searchable), 0)
        self.pack = first.pack
        self.info = _joined_info([field.info for field in self._all], notice)

    def _cited(self, pages: Iterable[PageT]) -> list[PageT]:
        by_name = {field.info.name: field for field in self._all}
        # Events of one title are told apart by their fields' names.
        if len({field.info.title for field in self._all}) < len(self._all):
            return [*pages]
        return [by_name[page.field].cited(page) for page in pages]

    def check(self, idea: str, exclude: Collection[int] = (), *, quick: bool = False) -> Check:
        own = self._first.verdict(idea, exclude, quick=quick)
        checks = [own, *(field.verdict(idea, quick=quick) for field in self._others)]
        deciding = max(checks, key=_say)
        # One sure echo settles it. Otherwise every field's doubts count.
        heard = [deciding] if deciding.echoes and deciding.sure else checks
        heard = [check for check in heard if check.searched] or [deciding]
        shown = max(len(check.echoes) + len(check.near) for check in checks)
        echoes = _best_first(match for check in checks for match in check.echoes)
        near = _best_first(match for check in checks for match in check.near)
        spot = checks[self._home].spot
        joined = deciding.model_copy(
            update={
                "field": self.info.name,
                "searched": sum(check.searched for check in checks),
                "sure": all(check.sure for check in heard),
                "read_by": max((check.read_by for check in checks), key=len),
                "caveat": next(filter(None, (check.caveat for check in heard)), None),
                "echoes": tuple(self._cited(echoes)),
                "extra": deciding.extra if sum(bool(c.echoes) for c in checks) == 1 else None,
                "alike": sum(check.alike for check in checks),
                "alike_winners": sum(check.alike_winners for check in checks),
                "near": tuple(self._cited(near[: max(0, shown - len(echoes))])),
                "notice": _joined_notice([_where_built(checks), self.info.notice]),
                "spot": spot and in_plot(spot, self._home, len(self._all)),
            }
        )
        return self._first.noting_wear(joined, quick=quick)

    def search(self, query: str, n: int) -> list[Found]:
        found = _best_first(match for field in self._all for match in field.search(query, n))
        return self._cited(found[:n])

    def other_names(self, topic: str) -> list[str]:
        return self._first.other_names(topic)

    def page(self, number: int, field: str | None = None) -> Page:
        named = next((each for each in self._all if each.info.name == field), self._first)
        return self._cited([named.page(number, field)])[0]

    def opened(self, listed: Sequence[Listed]) -> list[Page]:
        found = {
            (page.field, page.page): page
            for field in self._all
            for page in field.opened([each for each in listed if each.field == field.info.name])
        }
        return self._cited(found[each.field, each.page] for each in listed)

    def listing(self) -> Sequence[Listed]:
        return [page for field in self._all for page in field.listing()]

    def gaps(self, query: GapQuery, *, quick: bool = False) -> list[Gap]:
        home, plots = self._all[self._home], len(self._all)
        finder = home.gap_finder([field.judge for field in self._all if field is not home])
        gaps = finder.find(query, quick=quick)
        return [
            gap.model_copy(update={"spot": gap.spot and in_plot(gap.spot, self._home, plots)})
            for gap in gaps
        ]

    def atlas(self) -> Atlas:
        gaps = self.gaps(_on_the_map(self.info), quick=True)
        return side_by_side([field.trees for field in self._all], gaps)


def _on_the_map(info: FieldInfo) -> GapQuery:
    """In a large field, pages are embedded for each gap."""
    return GapQuery(n=20 if info.searchable < LARGE_FIELD else 6)


def _listed(page: Page) -> Listed:
    opening = next(iter(words(page.title)), "")
    known = vars(page) | {"field": sys.intern(page.field), "opening": sys.intern(opening)}
    return Listed._make(known[name] for name in Listed._fields)


def _dot(page: Page) -> Dot:
    return Dot(**dict(page) | {"track": next(iter(page.tracks), None)})


def _say(check: Check) -> tuple[bool, bool, bool, float]:
    """An idea is unwritten only if every field that has pages says so."""
    return check.searched > 0, check.verdict == "echo", check.verdict == "unclear", check.overlap


def _best_first(matches: Iterable[MatchT]) -> list[MatchT]:
    return sorted(matches, key=lambda match: -match.overlap)


def _where_built(checks: Sequence[Check]) -> str | None:
    new_in = [check.field for check in checks if check.verdict == "unwritten"]
    built_in = [check.field for check in checks if check.verdict == "echo"]
    if new_in and built_in:
        return f"New in {' and '.join(new_in)}, but built in {' and '.join(built_in)}."
    return None


def _joined_notice(notices: Iterable[str | None]) -> str | None:
    return " ".join(filter(None, notices)) or None


def _joined_info(infos: Sequence[FieldInfo], notice: str) -> FieldInfo:
    return FieldInfo(
        name=",".join(info.name for info in infos),
        title=" + ".join(dict.fromkeys(info.title for info in infos)),
        pages=sum(info.pages for info in infos),
        searchable=sum(info.searchable for info in infos),
        embedder=infos[0].embedder,
        build=",".join(info.build for info in infos),
        built_at=max(info.built_at for info in infos),
        as_of=min(info.as_of for info in infos),
        private=any(info.private for info in infos),
        notice=_joined_notice([*(i.notice and f"{i.name}: {i.notice}" for i in infos), notice]),
    )
