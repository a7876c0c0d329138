"""Searches a field for a topic, and tells the pages that are about it from the merely closest."""

from almanac_contracts.cards import SearchResults
from almanac_contracts.fields import FieldView
from almanac_contracts.verdicts import Match
from almanac_search.verdict.words import content_words, stem_words

_CANDIDATES = 30
_LEAST_OVERLAP = 0.2


def is_about(topic: str, text: str, overlap: float, least: float = _LEAST_OVERLAP) -> bool:
    wanted, held = (set(stem_words(content_words(each))) for each in (topic, text))
    return overlap >= least or 2 * len(wanted & held) > len(wanted)


def search_topic(view: FieldView, query: str, n: int) -> SearchResults:
    """Returns the `n` closest pages, with those that are about the topic first."""

    def is_on_topic(match: Match) -> bool:
        page = view.page(match.page, match.field)
        text = " ".join((page.title, page.summary, page.description, *page.tags))
        return is_about(query, text, match.overlap)

    closest = view.search(query, max(n, _CANDIDATES))
    on_topic = [match for match in closest if is_on_topic(match)][:n]
    matches = [*on_topic, *(match for match in closest if match not in on_topic)][:n]
    return SearchResults(
        query=query, matches=tuple(matches), on_topic=len(on_topic), searched=view.info.searchable
    )
