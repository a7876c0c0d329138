"""Tells English from other languages, for an embedder and a reader that know only English.

lingua-language-detector was tried in its place. Of 1,961 English ideas its quick mode took 62 for
another language, where this takes none, and its accurate mode needs 0.9 GB and 12 s to load.
"""

import unicodedata
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import accumulate

import wordfreq

from almanac_contracts.pages import Page
from almanac_search.verdict.words import split_words, zipf

_LATIN_LANGUAGES = "ca cs da de es fi fil fr hu id it nb nl pl pt ro sv tr vi"
# wordfreq sorts words into hundredths of a Zipf unit, counting down from 9.
_COMMON_BUCKETS = 500
# Another language must make the words a hundred times likelier than English does.
_FOREIGN_LEAD = 2.0
# "Solo piano tutor" is likelier in Italian, but every word of it is everyday English.
_EVERYDAY_ZIPF = 3.5
# Common in French and Italian, but builders use it in every language.
_OF_NO_LANGUAGE = "ai"
# A stretch of a text has many chances to look foreign, so it needs a larger lead.
_STRETCH_LEAD = 4.0
# More than a quoted word, such as 漢字 or привет. A wide sign counts as three letters.
_MOST_QUOTED_LETTERS = 9
_PAGE_CHARS = 300
_NOTABLE_SHARE = 0.03


def is_foreign(text: str) -> bool:
    letters = [letter for letter in text if letter.isalpha()]
    if not letters:
        return False
    if sum(map(_is_other_script, letters)) > len(letters) / 2:
        return True
    if all(zipf(word) >= _EVERYDAY_ZIPF for word in split_words(text)):
        return False
    return all(
        any(sum(leads) >= _FOREIGN_LEAD for leads in _leads(split_words(each)))
        for each in (text, _nameless(text))
    )


def has_foreign_part(text: str) -> bool:
    """Tells whether a text that is English on the whole says something in another language."""
    other = [letter for letter in text if letter.isalpha() and _is_other_script(letter)]
    if len(other) + 2 * wide_signs(text) > _MOST_QUOTED_LETTERS:
        return True
    return any(
        max(accumulate(leads, lambda run, lead: max(run, 0) + lead)) >= _STRETCH_LEAD
        for leads in _leads(split_words(_nameless(text)))
    )


def foreign_share(pages: Sequence[Page]) -> float:
    texts = (f"{page.summary} {page.description}"[:_PAGE_CHARS] for page in pages)
    return sum(map(is_foreign, texts)) / max(len(pages), 1)


def unread_notice(share: float) -> str | None:
    if share < _NOTABLE_SHARE:
        return None
    return f"About {share:.0%} of the pages are not in English, and the embedder cannot read them."


def wide_signs(text: str) -> int:
    """Counts the letters of Chinese, Japanese and Korean."""
    return sum(sign.isalpha() and unicodedata.east_asian_width(sign) == "W" for sign in text)


def _is_other_script(letter: str) -> bool:
    return not letter.isascii() and "LATIN" not in unicodedata.name(letter, "LATIN")


def _nameless(text: str) -> str:
    """São Paulo makes no sentence Portuguese."""
    words = text.split()
    return " ".join([*words[:1], *filter(str.islower, words[1:])])


def _leads(words: Sequence[str]) -> Iterator[list[float]]:
    """Yields how much likelier each word is than in English, for each language that has one."""
    words = [word for word in words if word != _OF_NO_LANGUAGE]
    in_english = [max(zipf(word), 2) for word in words]
    # A word that is not common in the other language may be a rare one there, or a loan.
    otherwise = [min(score - 0.3, 3.5) if score > 2 else 2.3 for score in in_english]
    for common in _common_words():
        if not common.keys().isdisjoint(words):
            there = map(common.get, words, otherwise)
            yield [score - here for score, here in zip(there, in_english, strict=True)]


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
