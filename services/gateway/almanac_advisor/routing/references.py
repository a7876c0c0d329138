"""What "it", "the second one" and "page 47" point at."""

import re
from collections.abc import Sequence
from typing import TypeVar

from almanac_advisor import board
from almanac_advisor.words import NUMBERS, stems, words
from almanac_contracts.conversations import Conversation
from almanac_contracts.packs import phrases_in

ItemT = TypeVar("ItemT")

_NUMBER_WORD = rf"(?:{'|'.join(NUMBERS)}|hundred)\b"
_NUMBER = rf"(\d{{1,9}}\b|(?:a )?{_NUMBER_WORD}(?:[ -](?:and )?{_NUMBER_WORD})*)"
_PAGE = re.compile(rf"\b(?:pages?|pg|p)\.? ?(?:number |no\.? ?|#)?{_NUMBER}", re.IGNORECASE)
_NUMBERED = re.compile(
    rf"(?:#|\b(?:number|no\.|entry|project|idea|option|gap|result) ?#?){_NUMBER}", re.IGNORECASE
)
_ORDINALS = "first second third fourth fifth sixth seventh eighth ninth tenth"
_PLACES = {word: n for n, word in enumerate(_ORDINALS.split())} | {"top": 0, "last": -1}
_ORDINAL = re.compile(
    rf"\b(?:(?:the|that|my|your) ({'|'.join(_PLACES)}|\d\d?(?:st|nd|rd|th))"
    rf"(?= (?:one|idea|page|project|result|hit|echo|match|gap|suggestion|option|pitch|link|entry)\b"
    rf"|\W*$| (?:please|instead|then|too|for me)\b)|^({'|'.join(_PLACES)}) one\b)",
    re.IGNORECASE,
)
_INLINE_PITCH = re.compile(
    r"(?::| - )\s*(\S.*)|\b(?:for|of|score|rate|grade|plan|save|build|building) (an? .+)",
    re.IGNORECASE,
)
_NICKNAME = re.compile(r"\b(?:the|my|that) ((?:\w+ ){1,2}?)(?:thing|one|idea)\b", re.IGNORECASE)
_COMMAND_WORDS = """
actual add ai alright app back best better board bookmark break breakdown build call chance
checklist compare current day delight down draft evaluate feasibility feasible first fit forget
give good grade help honest hour idea judge keep last later latest list look lose make mark
mothback necessity need new next note order original originality other outline pin pitch plan
previous prize project put rate rating remember return roadmap rubric run same save schedule score
seal second ship shortlist show start stash step store strong switch take tell ten thanks think
third timeline today tonight undo versus vs walk weak week weekend work write
"""


def _value(number: str) -> int:
    if number.isdigit():
        return int(number)
    total = 0
    for word in words(number):
        value = NUMBERS.get(word, 0)
        # "One twelve" is how a hundred and twelve is often read aloud.
        if word == "hundred" or (0 < total < 10 <= value):
            total = max(total, 1) * 100
        total += value
    return total


def page_number(message: str) -> int | None:
    found = _PAGE.search(message)
    return _value(found[1]) if found else None


def any_number(message: str) -> int | None:
    found = _NUMBERED.search(message) or re.search(r"\b(\d{1,9})\b", message)
    return _value(found[1]) if found else None


def counted_in(items: Sequence[ItemT], message: str) -> ItemT | None:
    """The item that "the second one" or "number 2" picks."""
    if found := _ORDINAL.search(message):
        word = (found[1] or found[2]).casefold()
        place = _PLACES[word] if word in _PLACES else int(word[:-2]) - 1
    elif found := _NUMBERED.search(message):
        place = _value(found[1]) - 1
    else:
        return None
    return items[place] if items and -1 <= place < len(items) else None


def counts_an_item(message: str) -> bool:
    return bool(_ORDINAL.search(message))


def without_titles(message: str, conversation: Conversation) -> str:
    """A bare request with "my idea" for each board title, which would read as a new pitch."""
    masked = message
    for title in phrases_in(message, [idea.title for idea in conversation.board]):
        masked = re.sub(rf"(?:the )?{re.escape(title)}", "my idea", masked, flags=re.IGNORECASE)
    request = stems(masked) - stems("idea")
    return masked if request and request <= stems(_COMMAND_WORDS) else message


def idea_meant(message: str, conversation: Conversation) -> str | None:
    """An `idea` argument: a title on the board, an offered gap, a new pitch, or a wrong name."""
    entries, shown = conversation.board, conversation.shown
    titles = [idea.title for idea in entries] + [gap.title for gap in shown.gaps]
    subject = stems(message) - stems(_COMMAND_WORDS)
    inline = _INLINE_PITCH.search(message)
    pitch = (inline[1] or inline[2]).rstrip("?") if inline else ""
    pitched = stems(pitch)
    if len(pitched) >= board.LEAST_PITCH_STEMS and len(pitched & subject) > 1:
        known = board.idea_about(entries, pitched)
        return known.title if known and pitched <= stems(f"{known.title} {known.pitch}") else pitch
    if named := phrases_in(message, titles):
        return max(named, key=len)
    ranked = [idea.title for id_ in shown.ideas for idea in entries if idea.id == id_]
    offered = [] if re.search(r"\bmy\b", message, re.I) else [gap.title for gap in shown.gaps]
    # "The first idea" is the first that was pitched, however they were ranked since.
    ranked = [] if re.search(r"\bidea\b", message, re.I) else ranked
    if picked := counted_in(offered or ranked or titles[: len(entries)], message):
        return picked
    nickname = _NICKNAME.search(message)
    nicknamed = stems(nickname[1]) & subject if nickname else set()
    if alike := board.idea_about(entries, nicknamed or subject):
        return alike.title
    for gap in shown.gaps:
        if nicknamed & stems(f"{gap.title} {gap.pitch}"):
            return gap.title
    if nickname and (nicknamed or counts_an_item(message)):
        return nickname[0]
    if re.search(r"\b(?:other|previous) (?:one|idea)\b", message, re.I) and len(entries) > 1:
        return next(idea.title for idea in reversed(entries) if idea.id != conversation.active)
    active = board.active_idea(conversation)
    return active.title if active else None
