"""The stages after the search: the reader reads the closest pages, the brain the close calls."""

from collections.abc import Iterable
from dataclasses import dataclass, replace

from almanac_contracts.errors import AlmanacError, BusyError, ModelLoadingError, QuotaExceededError
from almanac_contracts.models import BrainRequest
from almanac_contracts.verdicts import Stage
from almanac_search.verdict.excerpts import idea_excerpt, page_excerpt
from almanac_search.verdict.extras import extra_in, extra_request
from almanac_search.verdict.opinion import Opinion
from almanac_search.verdict.restating import job_in, job_request, topic_request
from almanac_search.verdict.ruling import SURE_ODDS, Neighbour, Ruling


@dataclass(frozen=True)
class Blend:
    """How a model's calibrated log-odds join those that a page had before."""

    before: float
    opinion: float
    bias: float

    def of(self, page: Neighbour, opinion: float) -> Neighbour:
        return replace(page, odds=self.before * page.odds + self.opinion * opinion + self.bias)


# From `almanac_cli.fitting.blends`.
READER_BLEND = Blend(0.58, 1.97, -0.25)
# Set by hand, not fitted.
BRAIN_BLEND = Blend(0.7, 0.8, 0)
LEAST_READ, MOST_READ = 5, 8
MOST_SECOND_OPINIONS = 2
_MOST_RESTATED_WORDS = 160
# The reader misses rare synonyms that the search sees. So it alone cannot rule out a page that the
# search gave these odds, which stays a close call for the brain.
_CLOSE_BY_SEARCH, _STILL_CLOSE = -1.5, 0.05 - SURE_ODDS


@dataclass(frozen=True)
class Stages:
    reader: Opinion | None = None
    brain: Opinion | None = None

    def read(self, idea: str, ruling: Ruling) -> Ruling:
        """Returns the ruling once the reader has read its closest pages."""
        pages = ruling.neighbours
        if not (self.reader and pages):
            return ruling
        # Any page that would be cited as an echo is read first.
        read = min(max(LEAST_READ, sum(page.odds > 0 for page in pages)), MOST_READ)
        try:
            opinions = self.reader.ask(idea_excerpt(idea), [*map(shown, pages[:read])])
        except AlmanacError as error:
            return _without(ruling, "reader", error)
        if opinions is None:
            return ruling
        opinions += [min(*opinions, 0)] * len(pages[read:])
        blended = [*map(READER_BLEND.of, pages, opinions)]
        for at, page in enumerate(pages[:MOST_SECOND_OPINIONS]):
            if page.odds > _CLOSE_BY_SEARCH and blended[at].odds < _STILL_CLOSE:
                blended[at] = replace(page, odds=_STILL_CLOSE)
        return _with(ruling, "reader", blended)

    def second_opinion(self, idea: str, ruling: Ruling) -> Ruling:
        """Returns the ruling once the brain has read the pages that leave it a close call."""
        if not self.brain or ruling.is_sure:
            return ruling
        pages, read = ruling.neighbours, list[Neighbour]()
        for page in pages[:MOST_SECOND_OPINIONS]:
            if page.odds <= -SURE_ODDS or any(each.odds >= SURE_ODDS for each in read):
                break
            try:
                opinions = self.brain.ask(idea_excerpt(idea), [shown(page)])
            except AlmanacError as error:
                return _without(ruling, "brain", error)
            if opinions is None:
                return ruling
            read.append(BRAIN_BLEND.of(page, opinions[0]))
        # A page that ranked too low to be read cannot outrank all that were.
        ceiling = max(page.odds for page in read)
        rest = (replace(page, odds=min(page.odds, ceiling)) for page in pages[len(read) :])
        return _with(ruling, "brain", [*read, *rest])

    def job(self, idea: str) -> str:
        return job_in(self._reply(job_request(idea_excerpt(idea, _MOST_RESTATED_WORDS))))

    def extra(self, idea: str) -> str:
        return extra_in(self._reply(extra_request(idea_excerpt(idea))), idea)

    def other_names(self, topic: str) -> list[str]:
        names = self._reply(topic_request(idea_excerpt(topic))).split(",")
        return [name.strip(" .") for name in names[:2] if name.strip(" .")]

    def _reply(self, request: BrainRequest) -> str:
        """A second search only adds to the first, which stands if the brain cannot be had."""
        try:
            return self.brain.reply(request) if self.brain else ""
        except AlmanacError:
            return ""


NO_STAGES = Stages()


def shown(page: Neighbour) -> str:
    return page_excerpt(page.entry, page.evidence)


def _with(ruling: Ruling, stage: Stage, pages: Iterable[Neighbour]) -> Ruling:
    best_first = tuple(sorted(pages, key=lambda page: -page.odds))
    return replace(ruling, neighbours=best_first, read_by=(*ruling.read_by, stage))


def _without(ruling: Ruling, stage: Stage, error: AlmanacError) -> Ruling:
    match error:
        case QuotaExceededError():
            state = "is out of GPU quota"
        case BusyError():
            state = "is busy"
        case ModelLoadingError():
            state = "is not ready yet"
        case _:
            state = "is down"
    caveat = {
        "reader": f"The reader {state}, so it did not read the closest pages.",
        "brain": f"The brain {state}, so it gave no second opinion.",
    }[stage]
    return replace(ruling, caveat=" ".join(filter(None, [ruling.caveat, caveat])))
