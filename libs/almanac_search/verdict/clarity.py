"""Whether a text can be judged at all, as far as its words tell."""

from collections.abc import Sequence
from enum import Enum

from almanac_search.verdict.field_statistics import FieldStatistics
from almanac_search.verdict.filler import telling_stems
from almanac_search.verdict.language import is_foreign, wide_signs
from almanac_search.verdict.words import split_words, stems, term_ids, zipf

_ARTICLES = frozenset({"a", "an", "the", "my", "some"})
# An idea in these words alone could be any project at all.
_EMPTY_STEMS = frozenset(
    stems(
        "ai llm model machine tool platform website web product solution system thing stuff "
        "something anything idea build building create help user everyone using powered based "
        "cool amazing awesome great fun useful simple innovative maybe kind sort really"
    )
)


class Doubt(Enum):
    """Each value is the question that goes back."""

    EMPTY = "What would you like to build? One sentence will do: what it does, and for whom."
    BRIEF = "One word is too little to judge. What would it do, and for whom?"
    GIBBERISH = "I can't make out those words. What would it do, in plain English?"
    FOREIGN = "The model that reads for me knows only English. Could you put the idea in English?"
    FOREIGN_FIELD = (
        "Many pages here are not in English, and the model that reads for me knows no other "
        "language, so I can't say that none does this. Could you search the pages by hand?"
    )
    SMALL_TALK = "I can't find a project in that yet. What would you build, and who is it for?"
    EMPTY_FIELD = "This field has no pages to compare with. Is there another that I should search?"


def doubt_words(idea: str, statistics: FieldStatistics, multilingual: bool) -> Doubt | None:
    words = split_words(idea)
    if not any(map(str.isalpha, idea)):
        return Doubt.GIBBERISH if idea.strip() else Doubt.EMPTY
    foreign = is_foreign(idea)
    if foreign and not multilingual:
        return Doubt.FOREIGN
    if not foreign and not wide_signs(idea) and _known_share(words, statistics) < 0.5:
        return Doubt.GIBBERISH
    # Chinese and Japanese put no spaces between words.
    if len(set(words) - _ARTICLES) < 2 and wide_signs(idea) < 5:
        return Doubt.BRIEF
    says_nothing = not foreign and telling_stems(idea) <= _EMPTY_STEMS
    return Doubt.SMALL_TALK if says_nothing else None


def _known_share(words: Sequence[str], statistics: FieldStatistics) -> float:
    """The share of the letters that stand in English words, or in the field's own."""
    in_field = statistics.pages_with(term_ids(list(words)))
    # Nearly any few letters have been typed somewhere, so a short word must be commoner to count.
    known = [
        word
        for word, pages in zip(words, in_field, strict=True)
        if pages or zipf(word) > (0 if len(word) > 5 else 2.5)
    ]
    return sum(map(len, known)) / sum(map(len, words))
