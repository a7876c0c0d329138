"""Leaves out of a stored conversation the pages taken down and the claims withdrawn since.

It is done as the conversation is read, so that a page which is put back returns to its cards.
"""

import json
from collections.abc import Iterator, Mapping, Sequence

from pydantic import JsonValue

from almanac_advisor.claims.wording import spelt_out
from almanac_advisor.standing import without_standing
from almanac_advisor.words import quoted
from almanac_contracts.base import Value
from almanac_contracts.cards import Idea
from almanac_contracts.claims import Claim
from almanac_contracts.conversations import Conversation, Shown, Turn
from almanac_contracts.pages import Page
from almanac_contracts.verdicts import Match

_TAKEN_DOWN = "A page that this reply spoke of has been taken down."


def fields_of(conversation: Conversation) -> set[str]:
    joined = {conversation.field, *(turn.field for turn in conversation.turns)}
    return {name for names in joined for name in names.split(",")}


def withheld(
    conversation: Conversation, hidden: Sequence[Page], claims: Mapping[str, Claim]
) -> Conversation:
    turns = (spelt_out(turn, claims) for turn in conversation.turns)
    if not hidden:
        return conversation.model_copy(update={"turns": tuple(turns)})
    shown = conversation.shown
    return conversation.model_copy(
        update={
            "turns": tuple(_without_pages(turn, hidden) for turn in turns),
            "board": tuple(
                without_standing(idea)
                if any(_cites(page, hidden) for page in _read(idea))
                else idea
                for idea in conversation.board
            ),
            "shown": Shown(
                pages=tuple(page for page in shown.pages if not _cites(page, hidden)),
                gaps=tuple(gap for gap in shown.gaps if not _cites(gap, hidden)),
                ideas=shown.ideas,
            ),
        }
    )


def _read(idea: Idea) -> tuple[Match, ...]:
    return (*idea.check.echoes, *idea.check.near) if idea.check else ()


def _without_pages(turn: Turn, hidden: Sequence[Page]) -> Turn:
    is_said = any(_cites(page, hidden) for page in turn.cited) or any(
        quoted(page.title) in turn.reply for page in hidden if page.title
    )
    is_shown = turn.card is not None and _cites(turn.card, hidden)
    if not (is_said or is_shown):
        return turn
    changes: dict[str, object] = {"card": None}
    if is_said:
        trace = turn.trace.model_copy(update={"args": {}})
        changes |= {"reply": _TAKEN_DOWN, "cited": (), "trace": trace}
    return turn.model_copy(update=changes)


def _cites(value: Value, hidden: Sequence[Page]) -> bool:
    data = value.model_dump(mode="json")
    text = json.dumps(data, ensure_ascii=False)
    cited = set(_references(data))
    return any(
        (page.field, page.page) in cited or (page.title and quoted(page.title) in text)
        for page in hidden
    )


def _references(data: JsonValue) -> Iterator[tuple[str, int]]:
    if isinstance(data, dict):
        if isinstance(field := data.get("field"), str) and isinstance(n := data.get("page"), int):
            yield field, n
        data = list(data.values())
    if isinstance(data, list):
        for part in data:
            yield from _references(part)
