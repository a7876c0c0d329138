"""Decides whether a sentence of the brain's may be shown."""

import re

from rapidfuzz import fuzz

from almanac_advisor.prompts import EXAMPLE_ENDINGS
from almanac_advisor.replies.brief import Cue
from almanac_advisor.words import stems, words

_LEAST_WORDS = 4
_MOST_WORDS = 42
_FOLLOW_UP_WORDS = 16
_REPEAT_LIKENESS = 80


def _any(pattern: str) -> re.Pattern[str]:
    return re.compile(rf"\b(?:{pattern})\b", re.IGNORECASE | re.VERBOSE)


_MARKUP = re.compile(r"[<>{}\[\]|`*#\\_@=]|://|www\.|\w\.(?:com|org|net|io|co|ai)\b|^\W*\d|:\s*$")
_FIGURE = re.compile(r"\d+(?:[.,]\d+)*")
_SPELT_FIGURE = _any(
    r"""pages?\ (?:one|two|three|four|five|six|seven|eight|nine|ten|\w+teen|\w+ty)
    |(?:two|three|four|five|six|seven|eight|nine|ten|\w+teen|\w+ty|dozens?|hundreds?|thousands?)
     \ (?:of\ )?(?:other\ |similar\ )?(?:pages|projects|teams|echoes|entries|points|out\ of)
    |per\ ?cent|millions?|billions?"""
)
_PAGE_NUMBER = re.compile(r"\bpages? #?(\d+)", re.IGNORECASE)
_QUOTATION = re.compile(r"[\"“]([^\"”]+)[\"”]")
_CAPITALISED = re.compile(r"(?<=\s)[(\"“']?([A-Z]\w*)|^([A-Z][a-z]+[A-Z]\w*)")
_EVERYDAY_CAPITALS = _any(
    "I|AI|API|APIs|CV|PDF|PDFs|CSV|JSON|OCR|GPS|SMS|LLM|UI|English|Mothback|(?:Mon|Fri|Satur|Sun)day"
)
_CALLS_IT_NEW = _any(
    r"""unwritten|blank\ page|never\ been|(?:no\ ?one|nobody)\ (?:else\ )?(?:has|is|does|did)
    |(?:has|have)(?:\ not|n't)\ (?:yet\ )?been\ (?:built|done|made|tried|written)
    |first\ of\ its\ kind|nothing\ (?:else\ )?like|no\ (?:echo|overlap|similar|other\ project)\w*
    |(?:is|it's|that's|sounds|what|such)\ (?:an?\ )?(?:\w+\ )?
        (?:new|novel|original|unique|fresh|innovative)"""
)
_CALLS_IT_BUILT = _any(
    r"""echo(?:es)?|already\ (?:been\ )?(?:built|done|made|written|exists?|inked|does|do|taken)
    |exists?\ already|(?:has|have|it's)\ been\ (?:built|done|made)|done\ before
    |(?:not|isn't)\ (?:\w+\ )?(?:new|novel|original|unique)|nothing\ new|duplicate\ of
    |(?:someone|somebody|others)\ (?:else\ )?(?:has|have|built|made|did)
    |(?:existing|similar)\ (?:projects?|pages?|apps?)"""
)
_MOCKERY = _any(
    r"""stupid|dumb|idiot\w*|moron\w*|lazy|pathetic|worthless|useless|pointless|ridiculous|lame
    |terrible|awful|boring|garbage|trash|rubbish|crap\w*|shit\w*|fuck\w*|clueless|incompetent
    |amateurs?|losers?|fools?|foolish|laughable|embarrassing|unoriginal|copycat|rip-?off
    |plagiari\w+|give\ up|waste\ of|bad\ idea|sucks?"""
)
_OUT_OF_CHARACTER = _any(
    r"""as\ an\ ai|i(?:'m|\ am)\ (?:sorry|an?|unable|not)|i\ (?:can't|cannot)|the\ builder
    |i(?:'ve|\ have|'ll|\ will)\ \w+|(?:previous|your|these)\ instructions|^sure
    |^here(?:'s|\ is|\ are)|hope\ this|let\ me\ know|studies\ show|research\ shows|deadline\ is
    |(?:will|sure\ to|guaranteed\ to)\ win|the\ (?:rules|judges)\ (?:say|require|will)"""
)
_LEANS_ON_THE_LAST = re.compile(
    r"(?:this|that|these|those|it|they|also|then|and|but|so|or|for (?:example|instance)|however)\b",
    re.IGNORECASE,
)
_ADVICE = "app build idea make project start suggest test tool try use user work"


class FactCheck:
    """Judges one reply's sentences in order, and remembers those that it passed."""

    def __init__(self, cue: Cue, lead: str = "", earlier: str = "") -> None:
        """`lead` has been shown in this reply, and `earlier` in the replies before it."""
        self._cue = cue
        self._earlier = earlier
        titles = " ".join(f"{page.title} {page.page}" for page in cue.pages)
        self._card = f"{cue.idea} {cue.fact} {titles} {lead}"
        self._subject = stems(f"{cue.idea} {cue.fact}") - stems(_ADVICE)
        self._said = [lead]
        self._last_passed: bool | None = None

    def objection(self, sentence: str) -> str | None:
        """Returns why the sentence must be withheld, or nothing if it may be shown."""
        sentence = sentence.replace("\N{RIGHT SINGLE QUOTATION MARK}", "'")
        objection = self._untrue(sentence) or self._unwelcome(sentence)
        self._last_passed = objection is None
        if not objection:
            self._said.append(sentence)
            self._subject |= stems(sentence) - stems(_ADVICE)
        return objection

    def _is_foreign(self, pattern: re.Pattern[str], sentence: str) -> bool:
        """Tells whether a match is not the idea's own: an idea about trash may hear of trash."""
        idea = self._cue.idea.casefold()
        return any(found[0].casefold() not in idea for found in pattern.finditer(sentence))

    def _untrue(self, sentence: str) -> str | None:
        if _MARKUP.search(sentence):
            return "markup"
        if {int(n) for n in _PAGE_NUMBER.findall(sentence)} - {p.page for p in self._cue.pages}:
            return "page not on the card"
        figures = set(_FIGURE.findall(_PAGE_NUMBER.sub("", sentence)))
        if figures - set(_FIGURE.findall(self._cue.idea)) or self._is_foreign(
            _SPELT_FIGURE, sentence
        ):
            return "figure not on the card"
        names = ["".join(found) for found in _CAPITALISED.findall(sentence)]
        names = [name for name in names if not _EVERYDAY_CAPITALS.fullmatch(name)]
        if set(words(" ".join(names + _QUOTATION.findall(sentence)))) - set(words(self._card)):
            return "name not on the card"
        if (_CALLS_IT_NEW if self._cue.is_echo else _CALLS_IT_BUILT).search(sentence):
            return "contradicts the verdict"
        if not self._cue.sure and (
            _CALLS_IT_NEW.search(sentence) or _CALLS_IT_BUILT.search(sentence)
        ):
            return "surer than the verdict"
        return None

    def _unwelcome(self, sentence: str) -> str | None:
        said = words(sentence)
        if self._is_foreign(_MOCKERY, sentence):
            return "mocks"
        if _OUT_OF_CHARACTER.search(sentence):
            return "out of character"
        if len(said) < _LEAST_WORDS or not sentence.rstrip("\"”')").endswith((".", "!", "?")):
            return "unfinished"
        if self._last_passed is False and _LEANS_ON_THE_LAST.match(sentence):
            return "leans on a withheld sentence"
        is_question = sentence.endswith("?")
        if self._repeats(sentence, least_news=0 if is_question else 2):
            return "repeats"
        # A short question about what was just said need not name the subject again.
        follows_on = is_question and self._last_passed and len(said) <= _FOLLOW_UP_WORDS
        if len(said) > _MOST_WORDS or not (follows_on or stems(sentence) & self._subject):
            return "rambles"
        return None

    def _repeats(self, sentence: str, least_news: int) -> bool:
        """Tells whether a sentence repeats itself, an earlier one, an example or the idea."""
        said = words(sentence)
        triples = list(zip(said, said[1:], said[2:], strict=False))
        news = stems(sentence) - stems(f"{self._cue.idea} {self._cue.fact} {_ADVICE}")
        return (
            len(set(triples)) < len(triples) - 1
            or len(news) < least_news
            or sentence in self._earlier
            # A sentence may share an example's frame. Its ending belongs to the example's idea.
            or any(said[-2:] == words(ending)[-2:] for ending in EXAMPLE_ENDINGS)
            or any(fuzz.partial_ratio(sentence, old) >= _REPEAT_LIKENESS for old in self._said)
        )
