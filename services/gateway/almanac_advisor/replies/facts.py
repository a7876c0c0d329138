"""Decides whether the brain's words may be shown: they must keep to the evidence."""

import re

from wordfreq import zipf_frequency

from almanac_advisor.replies.brief import Cue
from almanac_advisor.words import NUMBERS, stems, words

_MOST_WORDS = 60
# A word that opens a sentence is taken for a name if it is rarer than this in English.
_COMMON = 2.5


def _any(pattern: str) -> re.Pattern[str]:
    return re.compile(rf"\b(?:{pattern})\b", re.IGNORECASE | re.VERBOSE)


_MARKUP = re.compile(r"[<>{}\[\]|`*#\\=]|://|www\.|\w@\w|\w\.(?:com|org|net|io|co|ai)\b")
_FIGURE = re.compile(r"\d+(?:[.,]\d+)*")
_PAGE_NUMBER = re.compile(r"\bpages? #?\d+", re.IGNORECASE)
_QUOTATION = re.compile(r"[\"“]([^\"”]+)[\"”]")
_CAPITALISED = re.compile(r"(?<=\s)[(\"“']?([A-Z]\w*)")
_EVERYDAY_NAMES = stems("AI API CPU GPU LLM PDF UI Mothback")
_CALLS_IT_NEW = _any(
    r"""unwritten|never\ been|(?:no\ ?one|nobody)\ (?:else\ )?(?:has|is|does|did)
    |(?:has|have)(?:\ not|n't)\ (?:yet\ )?been\ (?:built|done|made|tried|written)
    |first\ of\ its\ kind|nothing\ (?:else\ )?like
    |(?:is|it's|that's|sounds)\ (?:an?\ )?(?!not\b)(?:\w+\ )?(?:novel|original|unique)"""
)
_CALLS_IT_BUILT = _any(
    r"""already\ (?:been\ )?(?:built|done|made|written|exists?|taken)|exists?\ already
    |(?:has|have|it's)\ been\ (?:built|done|made)|done\ before|duplicate\ of
    |(?:not|isn't)\ (?:\w+\ )?(?:new|novel|original|unique)"""
)
_MOCKERY = _any(
    r"""stupid|dumb|idiot\w*|moron\w*|lazy|pathetic|worthless|useless|pointless|ridiculous|lame
    |terrible|awful|boring|garbage|trash|rubbish|crap\w*|shit\w*|fuck\w*|clueless|incompetent"""
)


def _figures(text: str) -> set[str]:
    """Returns a text's figures, spelt or not. "One" and "two" are too often no figures at all."""
    spelt = (str(NUMBERS[word]) for word in words(text) if NUMBERS.get(word, 0) > 2)
    return {*spelt, *(figure.replace(",", "") for figure in _FIGURE.findall(text))}


def has_markup(text: str) -> bool:
    return bool(_MARKUP.search(text))


class FactCheck:
    def __init__(self, cue: Cue) -> None:
        self._check = cue.check
        self._known = " ".join((*cue.evidence, cue.before, cue.message))
        self._message = cue.message.casefold()

    def objection(self, sentence: str) -> str | None:
        """Returns why the sentence must be withheld, or nothing if it may be shown."""
        sentence = sentence.replace("\N{RIGHT SINGLE QUOTATION MARK}", "'")
        if has_markup(sentence):
            return "markup"
        # Code gives the page numbers, and the evidence holds none.
        if _PAGE_NUMBER.search(sentence):
            return "page not in the evidence"
        if _figures(sentence) - _figures(self._known):
            return "figure not in the evidence"
        if self._names(sentence) - stems(self._known) - _EVERYDAY_NAMES:
            return "name not in the evidence"
        if any(word.casefold() not in self._message for word in _MOCKERY.findall(sentence)):
            return "mocks"
        if not sentence.rstrip("\"”')").endswith((".", "!", "?")):
            return "unfinished"
        if len(words(sentence)) > _MOST_WORDS:
            return "rambles"
        return self._against_the_verdict(sentence)

    def _names(self, sentence: str) -> set[str]:
        opening = [word for word in words(sentence)[:1] if zipf_frequency(word, "en") < _COMMON]
        names = (*opening, *_CAPITALISED.findall(sentence), *_QUOTATION.findall(sentence))
        return stems(" ".join(names))

    def _against_the_verdict(self, sentence: str) -> str | None:
        if not self._check:
            return None
        as_new, as_built = _CALLS_IT_NEW.search(sentence), _CALLS_IT_BUILT.search(sentence)
        if as_new if self._check.echoes else as_built:
            return "contradicts the verdict"
        return "surer than the verdict" if (as_new or as_built) and not self._check.sure else None
