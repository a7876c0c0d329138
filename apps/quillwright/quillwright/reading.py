"""The brain reads a note for what is to be charged. Code then finds each quantity in the note."""

import re
from collections import Counter
from collections.abc import Iterator
from decimal import Decimal

from pydantic import Field

from app_kit.models import Brain, Message, Shape, ask, prompt, quoted
from quillwright.figures import amounts_in, value_of, with_numerals
from quillwright.job import Line, Observation
from quillwright.words import terms_of, unit_of

UNSAID = "?"
NAMED_ONCE = "You named one"
_SYSTEM = """List what a tradesperson's note says to charge for, as JSON.
item: the part or the work, in the note's own words, with any size. Time spent is "labour".
quantity: copied from the note, after any correction; "1" for a single thing; "?" if it is not said.
Leave out what was only checked, was not needed, or belongs to the customer."""
_EXAMPLES = (
    (
        "Put in 6 metres of 32 mm waste pipe, sorry, 7, and a bottle trap. "
        "Basin is fine. Took 1.5 hours.",
        [("32 mm waste pipe", "7", "metres"), ("bottle trap", "1", ""), ("labour", "1.5", "hours")],
    ),
    (
        "number 14, 2 roof tiles actually make that 3, some lead flashing, didn't need the ridge",
        [("roof tiles", "3", ""), ("lead flashing", UNSAID, "")],
    ),
)
_CONTEXT_WORDS, _REACH = 4, 7
_TIMES = ("hour", "minute", "day")
_TIME = re.compile(r"(\d+(?:\.\d+)?) ?(h|hrs?|hours?|mins?|minutes)\b", re.IGNORECASE)
_CORRECTION = re.compile(
    r"(\d+(?:\.\d+)?)(?: [a-z]+){0,4}?(?:\W+(?:no|wait|sorry|actually|I mean|make that))+\W+"
    r"(\d+(?:\.\d+)?)",
    re.IGNORECASE,
)


class _Mention(Shape):
    item: str = Field(max_length=80)
    quantity: str
    unit: str = Field(max_length=20)


class _Mentions(Shape):
    items: list[_Mention] = Field(max_length=40)


def messages_for(text: str) -> list[Message]:
    examples = [
        (
            quoted(note),
            quoted({"items": [dict(zip(_Mention.model_fields, row, strict=True)) for row in rows]}),
        )
        for note, rows in _EXAMPLES
    ]
    return prompt(_SYSTEM, examples, quoted(text))


async def read_lines(brain: Brain, observation: Observation) -> list[Line]:
    text = with_numerals(observation.text)
    choices = {"quantity": [*amounts_in(text), "1", UNSAID]}
    found = await ask(brain, messages_for(text), _Mentions, choices, max_tokens=1_200)
    return list(_traced(found.items, text, observation.id))


def _traced(mentions: list[_Mention], text: str, observation: str) -> Iterator[Line]:
    """A figure in the note is one line's quantity at most. A line with none will be paused on."""
    unspent, times = Counter(amounts_in(text)), _TIME.findall(text)
    known = terms_of(text) | ({"labour"} if times else set())
    mentions = [*dict.fromkeys(_as_timed(_parted(mention), text) for mention in mentions)]
    # A small model often passes over the time, which is the dearest line.
    timed = [mention for mention in mentions if _is_time(mention)]
    if times and not any(m.quantity != UNSAID and terms_of(m.item) & known for m in timed):
        figure, unit = times[0] if len(times) == 1 else (UNSAID, "")
        others = (mention for mention in mentions if mention not in timed)
        mentions = [*others, _Mention(item="labour", quantity=figure, unit=unit)]
    # The 1 of "1 hour" does not count a tap.
    for_time = Counter(figure for figure, _ in times)
    unspent -= for_time
    for mention in mentions:
        # The model may add no word, such as a size that would settle which item is meant.
        words = " ".join(word for word in mention.item.split() if terms_of(word) <= known)
        if not terms_of(words):
            continue
        line = Line(observation=observation, words=words, description=words, unit=mention.unit)
        figure = _corrected(mention, mentions, text)
        purse = for_time if _is_time(mention) and for_time[figure] else unspent
        is_once = figure == "1" and not (mention.unit or _is_time(mention))
        if is_once and _is_single(words, text):
            line.quantity, line.quantity_source = Decimal(1), NAMED_ONCE
        elif purse[figure] > 0 and mention.quantity in _near(words, mention.unit, text):
            purse[figure] -= 1
            line.quantity = value_of(figure)
            line.quantity_source = f"You said “{_around(figure, terms_of(words), text)}”"
        elif mention.quantity in ("1", UNSAID) and _is_single(words, text):
            line.quantity, line.quantity_source = Decimal(1), NAMED_ONCE
        yield line


def _is_time(mention: _Mention) -> bool:
    return unit_of(mention.unit) in _TIMES or "labour" in terms_of(mention.item)


def _as_timed(mention: _Mention, text: str) -> _Mention:
    """Hours come from a figure that was said of time, and not from the "5" of "5. 3 hours"."""
    said = [figure for figure, unit in _TIME.findall(text) if unit_of(unit) == "hour"]
    corrections = [second for first, second in _CORRECTION.findall(text) if first in said]
    if unit_of(mention.unit) != "hour" or not said or mention.quantity in (*said, *corrections):
        return mention
    return mention.model_copy(update={"quantity": said[0] if len(said) == 1 else UNSAID})


def _corrected(mention: _Mention, mentions: list[_Mention], text: str) -> str:
    """Returns its figure or, if the speaker took that back, the one that no other line has."""
    amounts, taken = amounts_in(text), [each.quantity for each in mentions]
    for first, second in _CORRECTION.findall(text):
        is_free = amounts.count(second) > taken.count(second)
        if first == mention.quantity and amounts.count(first) == 1 and is_free:
            return str(second)
    return mention.quantity


def _parted(mention: _Mention) -> _Mention:
    """Takes "12 metres of" or "box of" off the front of an item."""
    words, quantity, unit = mention.item.split(), mention.quantity, mention.unit
    if len(words) > 1 and words[0] in amounts_in(mention.item):
        quantity, words = words[0] if quantity == UNSAID else quantity, words[1:]
    if len(words) > 1 and unit_of(words[0]):
        unit, words = words[0], words[1 + (words[1] == "of") :]
    if len(words) == 1 and unit_of(words[0]) in _TIMES:
        unit, words = words[0], ["labour"]
    return _Mention(item=" ".join(words), quantity=quantity, unit=unit[:20])


def _near(item: str, unit: str, text: str) -> list[str]:
    """Returns the figures within a few words of the item or its unit."""
    words, terms = (
        text.split(),
        terms_of(f"{item} {unit}") | ({"hour"} if item == "labour" else set()),
    )
    places = (at for at, word in enumerate(words) if terms_of(word) & terms)
    spans = (words[max(at - _REACH, 0) : at + _REACH + 1] for at in places)
    return [figure for span in spans for figure in amounts_in(" ".join(span))]


def _around(figure: str, terms: set[str], text: str) -> str:
    words = text.split()
    places = (at for at, word in enumerate(words) if figure in amounts_in(word))
    spans = [" ".join(words[max(at - 1, 0) : at + _CONTEXT_WORDS + 1]) for at in places]
    return max(spans, key=lambda span: len(terms_of(span) & terms), default="")


def _is_single(item: str, text: str) -> bool:
    """Returns whether the note names it in the singular, with no count, "some" or "not" before."""
    last = item.split()[-1]
    before = re.search(rf"((?:[\w.-]+ ){{0,3}}){re.escape(last)}\b", text, re.IGNORECASE)
    if not before or re.search(r"[^s]s$", last):
        return False
    clause = re.split(r"[.,;]|\b(?:and|but|so)\b", text[: before.end()])[-1]
    if re.search(r"n['’]t\b|\b(not?|never|didnt)\b", clause, re.IGNORECASE):
        return False
    lead = re.split(r"\b(?:and|an?|the|plus|with)\b", before[1])[-1]
    return not (amounts_in(lead) or re.search(r"\b(some|few|of|more)\b", lead))
