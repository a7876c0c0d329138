"""A build as the engine sees it: one field alone, or several searched together."""

from collections.abc import Callable, Collection, Iterable, Sequence
from functools import cached_property, partial

from almanac_contracts.errors import UnknownPageError
from almanac_contracts.fields import Atlas, Dot, FieldInfo
from almanac_contracts.gaps import Gap, GapQuery
from almanac_contracts.models import Embedder
from almanac_contracts.pages import Page
from almanac_contracts.verdicts import Check, Match
from almanac_search.atlas.chart import Chart
from almanac_search.atlas.layout import spread
from almanac_search.atlas.plots import in_plot, side_by_side
from almanac_search.gaps.finder import GapFinder
from almanac_search.gaps.survey import Survey
from almanac_search.search_index import Entry
from almanac_search.stores.store import StoredBuild
from almanac_search.tracks import prizes_by_tag, with_entries
from almanac_search.verdict.calibration import Calibration
from almanac_search.verdict.field_statistics import FieldStatistics
from almanac_search.verdict.judge import Judge
from almanac_search.verdict.language import foreign_share
from almanac_search.verdict.stages import Stages

_ON_THE_MAP = GapQuery(n=20)
_PAGES_SAMPLED = 100


class StoredField:
    """Each part of the build is read when it is first needed, so opening one costs nothing."""

    def __init__(
        self,
        stored: StoredBuild,
        embedder: Embedder,
        calibrate: Callable[[bytes], Calibration],
        stages: Stages,
    ) -> None:
        self._calibrate = calibrate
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
    def judge(self) -> Judge:
        statistics = FieldStatistics.from_bytes(self.search_index.part("background"))
        calibration = self._calibrate(self.search_index.part("calibration"))
        unread = 0 if calibration.multilingual else foreign_share(self._some_pages())
        return Judge(
            self.search_index, statistics, calibration, self._embedder, self._stages, unread
        )

    def check(self, idea: str, exclude: Collection[int] = (), *, quick: bool = False) -> Check:
        check = self.judge.check(idea, self.info.name, exclude, quick=quick)
        spot = self._chart.place(check.echoes + check.near)
        notice = _joined_notice([self.info.notice, check.notice])
        return check.model_copy(update={"notice": notice, "spot": spot})

    def search(self, query: str, n: int) -> list[Match]:
        return self.judge.search(query, n)

    def page(self, number: int, field: str | None = None) -> Page:
        page = self.search_index.page(number) if field in (None, self.info.name) else None
        if page is None:
            raise UnknownPageError(f"There is no page {number} in {field or self.info.name}.")
        return self._with_entries(page)

    def pages(self) -> Sequence[Page]:
        return self._pages

    def entries(self) -> list[Entry]:
        """Every page that is not blank, with its vectors."""
        return self.search_index.entries([page.page for page in self._pages if not page.blank])

    def gaps(self, query: GapQuery) -> list[Gap]:
        return self._finder.find(query)

    def gap_finder(self, also_new_to: Sequence[Judge] = ()) -> GapFinder:
        return GapFinder(self._survey, self._chart, self.judge, self._embedder, also_new_to)

    def atlas(self) -> Atlas:
        return self._atlas

    def _some_pages(self) -> list[Page]:
        numbers = self._chart.numbers[spread(len(self._chart.numbers), _PAGES_SAMPLED)]
        return [entry.page for entry in self.search_index.entries(numbers.tolist())]

    @cached_property
    def _pages(self) -> tuple[Page, ...]:
        return tuple(map(self._with_entries, self.search_index.pages()))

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
        return Atlas(
            field=self.info.name,
            clusters=self._chart.clusters,
            dots=tuple(_dot(page) for page in self._pages if not page.blank),
            gaps=(),
        )

    @cached_property
    def _atlas(self) -> Atlas:
        gaps = tuple(self._finder.find(_ON_THE_MAP, quick=True))
        return self.trees.model_copy(update={"gaps": gaps})


class JoinedFields:
    """Each field judges an idea by its own yardstick, and the surest echo decides.

    The first field is the builder's own event: the pack, the gaps and `exclude` are about it.
    """

    def __init__(self, first: StoredField, others: Sequence[StoredField]) -> None:
        self._first = first
        self._others = others
        self._all = (first, *others)
        self.pack = first.pack
        self.info = _joined_info([field.info for field in self._all])

    def check(self, idea: str, exclude: Collection[int] = (), *, quick: bool = False) -> Check:
        own = self._first.check(idea, exclude, quick=quick)
        checks = [own, *(field.check(idea, quick=quick) for field in self._others)]
        deciding = max(checks, key=_say)
        # One sure echo settles it. Otherwise every field's doubts count.
        heard = [deciding] if deciding.echoes and deciding.sure else checks
        heard = [check for check in heard if check.searched] or [deciding]
        shown = max(len(check.echoes) + len(check.near) for check in checks)
        echoes = _best_first(match for check in checks for match in check.echoes)
        near = _best_first(match for check in checks for match in check.near)
        return deciding.model_copy(
            update={
                "field": self.info.name,
                "searched": sum(check.searched for check in checks),
                "sure": all(check.sure for check in heard),
                "read_by": max((check.read_by for check in checks), key=len),
                "caveat": next(filter(None, (check.caveat for check in heard)), None),
                "echoes": tuple(echoes),
                "near": tuple(near[: max(0, shown - len(echoes))]),
                "notice": _joined_notice([_where_built(checks), self.info.notice]),
                "spot": own.spot and in_plot(own.spot, 0, len(self._all)),
            }
        )

    def search(self, query: str, n: int) -> list[Match]:
        return _best_first(match for field in self._all for match in field.search(query, n))[:n]

    def page(self, number: int, field: str | None = None) -> Page:
        named = next((each for each in self._all if each.info.name == field), self._first)
        return named.page(number, field)

    def pages(self) -> Sequence[Page]:
        return [page for field in self._all for page in field.pages()]

    def gaps(self, query: GapQuery, *, quick: bool = False) -> list[Gap]:
        finder = self._first.gap_finder([field.judge for field in self._others])
        gaps = finder.find(query, quick=quick)
        return [
            gap.model_copy(update={"spot": gap.spot and in_plot(gap.spot, 0, len(self._all))})
            for gap in gaps
        ]

    def atlas(self) -> Atlas:
        gaps = self.gaps(_ON_THE_MAP, quick=True)
        return side_by_side([field.trees for field in self._all], gaps)


def _dot(page: Page) -> Dot:
    return Dot(**dict(page) | {"track": next(iter(page.tracks), None)})


def _say(check: Check) -> tuple[bool, bool, bool, float]:
    """An idea is unwritten only if every field that has pages says so."""
    return check.searched > 0, check.verdict == "echo", check.verdict == "unclear", check.overlap


def _best_first(matches: Iterable[Match]) -> list[Match]:
    return sorted(matches, key=lambda match: -match.overlap)


def _where_built(checks: Sequence[Check]) -> str | None:
    new_in = [check.field for check in checks if check.verdict == "unwritten"]
    built_in = [check.field for check in checks if check.verdict == "echo"]
    if new_in and built_in:
        return f"New in {' and '.join(new_in)}, but built in {' and '.join(built_in)}."
    return None


def _joined_notice(notices: Iterable[str | None]) -> str | None:
    return " ".join(filter(None, notices)) or None


def _joined_info(infos: Sequence[FieldInfo]) -> FieldInfo:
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
        notice=_joined_notice(info.notice and f"{info.name}: {info.notice}" for info in infos),
    )
