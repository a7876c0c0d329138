"""The tool that gives a pitch its verdict and puts it on the board."""

import zlib

from pydantic import Field

from almanac_advisor import board
from almanac_advisor.replies.brief import Brief, Cue
from almanac_advisor.standing import check_of, without_standing
from almanac_advisor.tools.definition import Args, Outcome, Tool, TurnContext
from almanac_advisor.words import counted
from almanac_contracts.cards import MAX_TITLE_CHARS, Idea
from almanac_contracts.conversations import Conversation, Shown
from almanac_contracts.events import NearestEvent
from almanac_contracts.limits import MAX_IDEA_CHARS
from almanac_contracts.verdicts import Check

_NEAREST_SHOWN = 3
_ECHO_OPENINGS = (
    "The ink bleeds, I'm afraid.",
    "A good idea. Somebody else thought so too.",
    "I have dusted this one before.",
    "Ah. This page is already inked.",
    "You are in good company, which is the trouble.",
)
_UNWRITTEN_OPENINGS = (
    "A blank page, and I don't see many.",
    "Unwritten. How refreshing.",
    "The ink runs gold.",
    "Well now: unwritten.",
    "Unwritten, and I did look twice.",
)


class ResearchArgs(Args):
    idea: str = Field(max_length=MAX_IDEA_CHARS, description="The idea, in the builder's words.")
    revises: str | None = Field(
        None, max_length=MAX_TITLE_CHARS, description="The board entry that it replaces."
    )


def _entry(context: TurnContext, args: ResearchArgs) -> Idea:
    idea = (
        board.reworded(context.conversation, context.idea(args.revises), args.idea)
        if args.revises
        else context.entry_for(args.idea)
    )
    # Pitching an idea again is how a builder asks for the reading that it missed.
    return without_standing(idea) if idea.check and idea.check.caveat else idea


def _nearest(context: TurnContext, args: ResearchArgs) -> NearestEvent | None:
    if not args.idea or context.standings.has_verdict(_entry(context, args)):
        return None
    check = context.view.check(args.idea, quick=True)
    if check.verdict == "unclear":
        return None
    pages = tuple(match.ref() for match in (*check.echoes, *check.near)[:_NEAREST_SHOWN])
    return NearestEvent(idea=check.idea, searched=check.searched, pages=pages)


def _brief(check: Check, context: TurnContext) -> Brief:
    if check.verdict == "unclear":
        return Brief(check.question or "What would it do, and for whom?")
    searched = f"I searched {counted(check.searched, 'page')}"
    pages = (*check.echoes, *check.near)
    draw = zlib.crc32(check.idea.encode())
    if to_read := check.close_call:
        leaning = "may already do this" if check.echoes else "comes close to this"
        lead = f"A close call. {searched}, and {context.cite(to_read)} {leaning}."
        closing = "It is on your board. Read that page before you build."
    elif check.echoes:
        opening = _ECHO_OPENINGS[draw % len(_ECHO_OPENINGS)]
        verb = "already does" if len(check.echoes) == 1 else "already do"
        lead = f"{opening} {searched}, and {context.cite(*check.echoes)} {verb} this."
        closing = "Say “write bolder” and I will look for a blank page nearby."
    else:
        opening = _UNWRITTEN_OPENINGS[draw % len(_UNWRITTEN_OPENINGS)]
        nearest = f" The nearest is {context.cite(check.near[0])}." if check.near else ""
        lead = f"{opening} {searched} and none does this.{nearest}"
        closing = "It is on your board. Ask for a plan when you are ready."
    evidence = check.echoes[0].evidence if check.echoes else ""
    cue = Cue(check.verdict, check.idea, evidence, bool(check.echoes), pages, sure=check.sure)
    return Brief(lead, closing, cue)


def _research(context: TurnContext, args: ResearchArgs) -> Outcome:
    idea = context.standings.current(_entry(context, args)) if args.idea else None
    check = check_of(idea) if idea else context.standings.assess(args.idea)
    if not idea or check.verdict == "unclear":
        return Outcome(check, _brief(check, context))
    shown = Shown(pages=tuple(match.ref() for match in (*check.echoes, *check.near)))

    def change(latest: Conversation) -> Conversation:
        return board.put(latest, idea).model_copy(update={"shown": shown})

    return Outcome(check, _brief(check, context), change, idea)


RESEARCH = Tool(
    "research",
    "Check whether a pitched idea is already built, score it and put it on the board.",
    ResearchArgs,
    Check,
    _research,
    button="{idea}",
    offer="check that as an idea",
    preview=_nearest,
)
