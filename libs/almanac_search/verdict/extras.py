"""Finds the feature that an idea adds to a project which does its main job."""

from functools import cache
from importlib.resources import files

from almanac_contracts.models import BrainRequest
from almanac_search.search_index import Entry
from almanac_search.verdict.restating import one_line_request
from almanac_search.verdict.words import content_words, split_words, term_ids
from groundwork.deciding import Decision

TWO_PARTS = "two"
# `almanac_cli.fitting.extras` measures what this lets through.
ASKED_FROM = 0.35
# A longer idea is mostly a story.
_MOST_WORDS = 50

_OF_AN_EXTRA = (
    "A hackathon idea has a core, and often a bonus feature. Name the core in two or three words, "
    "then quote the bonus word for word."
)
_EXTRAS = {
    "tunes ur ukelele by ear, oh and it keeps a practise streak": (
        'Core: tuning. Bonus: "keeps a practise streak"'
    ),
    "Warns gardeners of a coming frost, and orders fleece from the nearest shop.": (
        'Core: frost warnings. Bonus: "orders fleece from the nearest shop"'
    ),
    "Photograph a leaf and it tells you which tree it fell from.": (
        "Core: naming trees. Bonus: none"
    ),
    "Paste in a knitting pattern and it finds the mistakes, with a row counter built in": (
        'Core: checking patterns. Bonus: "a row counter"'
    ),
    "Plans a choir's rehearsals and shares out the parts, then books the hall too": (
        'Core: planning rehearsals. Bonus: "books the hall"'
    ),
}


def extra_request(idea: str) -> BrainRequest:
    """Asked for the extra alone, a small model mostly says that there is none."""
    return one_line_request(_OF_AN_EXTRA, "Idea", _EXTRAS, idea, 30)


def may_have_an_extra(idea: str) -> bool:
    """Whether its wording is worth the brain's time."""
    is_brief = len(split_words(idea)) < _MOST_WORDS
    return is_brief and _wording().each_chance(idea, [])[TWO_PARTS] >= ASKED_FROM


@cache
def _wording() -> Decision:
    return Decision.from_bytes((files(__package__) / "extras.npz").read_bytes())


def is_unsaid(text: str, entries: list[Entry]) -> bool:
    terms = {*term_ids(content_words(text))}
    return len(terms) > 1 and all(3 * len(terms & e.terms.keys()) < len(terms) for e in entries)


def extra_in(reply: str, idea: str) -> str:
    """Returns the run of the idea's own words that a reply is about, or "" if it was made up."""
    extra = reply.partition("Bonus:")[2].strip(' ".')
    if extra in idea:
        return extra
    wanted, words = {*term_ids(content_words(extra))}, idea.split()
    held = [wanted & {*term_ids(content_words(word))} for word in words]
    places = [at for at, terms in enumerate(held) if terms]
    if len(places) < 2 or 2 * len(set().union(*held)) < len(wanted):
        return ""
    # A word that the extra shares with the main job stands far before the others.
    near = [at for at in places if places[-1] - at <= len(extra.split()) + 2]
    return " ".join(words[near[0] : near[-1] + 1]).strip(".,;!?") if len(near) > 1 else ""
