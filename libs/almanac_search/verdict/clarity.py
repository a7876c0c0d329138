"""Whether a text can be judged at all, as far as its words tell."""

import unicodedata
from collections.abc import Sequence
from enum import Enum
from functools import cache

import wordfreq

from almanac_search.verdict.field_statistics import FieldStatistics
from almanac_search.verdict.filler import telling_stems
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
_LATIN_LANGUAGES = "ca cs da de es fi fil fr hu id it nb nl pl pt ro sv tr vi"
# wordfreq sorts words into hundredths of a Zipf unit, counting down from 9.
_COMMON_BUCKETS = 500
# Another language must make the words a hundred times likelier than English does.
_FOREIGN_LEAD = 2.0


class Doubt(Enum):
    """Each value is the question that goes back."""

    EMPTY = "What would you like to build? One sentence will do: what it does, and for whom."
    BRIEF = "One word is too little to judge. What would it do, and for whom?"
    GIBBERISH = "I can't make out those words. What would it do, in plain English?"
    FOREIGN = "The model that reads for me knows only English. Could you put the idea in English?"
    SMALL_TALK = "I can't find a project in that yet. What would you build, and who is it for?"
    EMPTY_FIELD = "This field has no pages to compare with. Is there another that I should search?"


def doubt_words(idea: str, statistics: FieldStatistics, multilingual: bool) -> Doubt | None:
    words = split_words(idea)
    letters = [letter for word in words for letter in word if letter.isalpha()]
    if not letters:
        return Doubt.GIBBERISH if idea.strip() else Doubt.EMPTY
    other_script = sum("LATIN" not in unicodedata.name(letter, "") for letter in letters)
    is_foreign = other_script > len(letters) / 2 or _reads_as_foreign(idea)
    if is_foreign and not multilingual:
        return Doubt.FOREIGN
    if not is_foreign and _known_share(words, statistics) < 0.5:
        return Doubt.GIBBERISH
    # Chinese and Japanese put no spaces between words, and their signs are all "wide".
    wide = sum(unicodedata.east_asian_width(letter) == "W" for letter in letters)
    if len(set(words) - _ARTICLES) < 2 and wide < 5:
        return Doubt.BRIEF
    says_nothing = not is_foreign and telling_stems(idea) <= _EMPTY_STEMS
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


def _reads_as_foreign(idea: str) -> bool:
    # It must also do so without its names: São Paulo makes no sentence Portuguese.
    first, *rest = idea.split()
    nameless = " ".join([first, *filter(str.islower, rest)])
    return all(_fits_another_language(split_words(text)) for text in (idea, nameless))


def _fits_another_language(words: Sequence[str]) -> bool:
    in_english = [max(zipf(word), 2) for word in words]
    # A word that is not common in the other language may be a rare one there, or a loan.
    otherwise = [min(score - 0.3, 3.5) if score > 2 else 2.3 for score in in_english]
    return any(
        sum(map(common.get, words, otherwise)) >= sum(in_english) + _FOREIGN_LEAD
        and not common.keys().isdisjoint(words)
        for common in _common_words()
    )


@cache
def _common_words() -> list[dict[str, float]]:
    buckets = (
        wordfreq.read_cBpack(wordfreq.available_languages("small")[language])[:_COMMON_BUCKETS]
        for language in _LATIN_LANGUAGES.split()
    )
    return [
        {word: 9 - rank / 100 for rank, bucket in enumerate(language) for word in bucket}
        for language in buckets
    ]
