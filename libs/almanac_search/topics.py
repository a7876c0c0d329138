"""Searches a field for a topic, and tells the pages that are about it from the merely closest."""

from almanac_contracts.cards import SearchResults
from almanac_contracts.fields import FieldView
from almanac_contracts.verdicts import Match
from almanac_search.verdict.words import content_words, stem_words

_CANDIDATES = 30
_LEAST_OVERLAP = 0.2


def search_topic(view: FieldView, query: str, n: int) -> SearchResults:
    """Returns the `n` closest pages, with those that are about the topic first."""
    wanted = set(stem_words(content_words(query)))

    def is_on_topic(match: Match) -> bool:
        page = view.page(match.page, match.field)
        text = " ".join((page.title, page.summary, page.description, *page.tags))
        held = wanted & set(stem_words(content_words(text)))
        return match.overlap >= _LEAST_OVERLAP or 2 * len(held) > len(wanted)

    closest = view.search(query, max(n, _CANDIDATES))
    on_topic = [match for match in closest if is_on_topic(match)][:n]
    matches = [*on_topic, *(match for match in closest if match not in on_topic)][:n]
    return SearchResults(
        query=query, matches=tuple(matches), on_topic=len(on_topic), searched=view.info.searchable
    )
