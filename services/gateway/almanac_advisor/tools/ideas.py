"""The tools that work on a builder's ideas."""

from functools import partial
from typing import Annotated

from pydantic import Field

from almanac_advisor import board
from almanac_advisor.plan.draft import draft_plan
from almanac_advisor.tools.definition import Args, Outcome, Tool, TurnContext
from almanac_advisor.words import quoted
from almanac_contracts.cards import (
    MAX_TITLE_CHARS,
    Comparison,
    GapsCard,
    Idea,
    SavedIdea,
)
from almanac_contracts.conversations import Conversation, Shown
from almanac_contracts.errors import BadInputError
from almanac_contracts.gaps import GapQuery
from almanac_contracts.limits import MAX_GAPS, MAX_IDEA_CHARS
from almanac_contracts.plans import Plan
from almanac_contracts.verdicts import Check, Seal, score_name

_GAPS_REMEMBERED = 200
# A smaller lead on one score is not worth a builder's attention.
_TELLING_LEAD = 1.0

IdeaName = Annotated[
    str | None,
    Field(max_length=MAX_IDEA_CHARS, description="A board entry. The active one by default."),
]


class ResearchArgs(Args):
    idea: str = Field(max_length=MAX_IDEA_CHARS, description="The idea, in the builder's words.")
    revises: str | None = Field(
        None, max_length=MAX_TITLE_CHARS, description="The board entry that it replaces."
    )


class IdeaArgs(Args):
    idea: IdeaName = None


class SaveArgs(Args):
    title: str | None = Field(None, max_length=MAX_TITLE_CHARS)
    pitch: str | None = Field(None, max_length=MAX_IDEA_CHARS)
    idea: IdeaName = None


class NoArgs(Args):
    pass


class WhitespaceArgs(Args):
    for_: str | None = Field(
        None, alias="for", max_length=MAX_IDEA_CHARS, description="An idea to stay close to."
    )
    n: int = Field(3, ge=1, le=MAX_GAPS)


def reworded(idea: Idea, pitch: str) -> Idea:
    """With a new pitch and no verdict. A title that the builder chose is kept."""
    if pitch == idea.pitch:
        return idea
    chosen = idea.title != board.title_for(idea.pitch)
    return Idea(id=idea.id, title=idea.title if chosen else board.title_for(pitch), pitch=pitch)


def _verdict(idea: Idea) -> Check:
    assert idea.check, "Desk.checked gives every idea a verdict"
    return idea.check


def _cite(idea: Idea, conversation: Conversation) -> Conversation:
    check = _verdict(idea)
    pages = tuple(match.ref() for match in (*check.echoes, *check.near))
    return board.put(conversation, idea).model_copy(update={"shown": Shown(pages=pages)})


def _research(context: TurnContext, args: ResearchArgs) -> Outcome:
    if not args.idea:
        return Outcome(context.view.check(args.idea))
    idea = context.checked(
        reworded(context.idea(args.revises), args.idea)
        if args.revises
        else context.entry_for(args.idea)
    )
    check = _verdict(idea)
    if check.verdict == "unclear":
        return Outcome(check)
    return Outcome(check, partial(_cite, idea), idea)


def _judged(context: TurnContext, name: str | None) -> Idea:
    idea = context.checked(context.idea(name))
    check = _verdict(idea)
    if check.verdict == "unclear":
        raise BadInputError(f"I can't judge {quoted(idea.title)} yet. {check.question}")
    return idea


def _score(context: TurnContext, args: IdeaArgs) -> Outcome:
    idea = _judged(context, args.idea)
    return Outcome(_verdict(idea), partial(board.put, idea=idea), idea)


def _plan(context: TurnContext, args: IdeaArgs) -> Outcome:
    idea = _judged(context, args.idea)
    builder = context.conversation
    plan = draft_plan(
        idea.title, _verdict(idea), context.view, builder.profile, builder.goals, context.sealer
    )
    return Outcome(plan, partial(board.put, idea=idea), idea)


def _save(context: TurnContext, args: SaveArgs) -> Outcome:
    entries = context.conversation.board
    namesake = board.idea_called(entries, args.title) if args.title else None
    if args.idea or not (namesake or args.pitch):
        idea = context.idea(args.idea)
    else:
        idea = namesake or context.entry_for(args.pitch or "")
    idea = reworded(idea, args.pitch or idea.pitch)
    idea = idea.model_copy(update={"title": args.title or idea.title})
    idea = context.checked(board.with_free_title(idea, entries))
    return Outcome(SavedIdea(idea=idea), partial(board.put, idea=idea), idea)


def _tradeoffs(best: Idea, rival: Idea) -> list[str]:
    """Where each of the two is furthest ahead of the other."""
    lines = []
    for one, other in ((best, rival), (rival, best)):
        mine, theirs = _verdict(one).seal, _verdict(other).seal
        if mine and theirs:
            scores = {
                score_name(key): (getattr(mine, key).score, getattr(theirs, key).score)
                for key in Seal.model_fields
            }
            name, (high, low) = max(scores.items(), key=lambda item: item[1][0] - item[1][1])
            if high - low >= _TELLING_LEAD:
                lines.append(
                    f"{quoted(one.title)} beats {quoted(other.title)} on {name}, "
                    f"{high:g} to {low:g}."
                )
    return lines


def _compare(context: TurnContext, _: NoArgs) -> Outcome:
    if not context.conversation.board:
        raise BadInputError("There is nothing to compare yet. What is your first idea?")
    ideas = [context.checked(idea) for idea in context.conversation.board]
    ranked = sorted(ideas, key=lambda idea: -(_verdict(idea).total or 0))
    tradeoffs = [line for rival in ranked[1:4] for line in _tradeoffs(ranked[0], rival)]
    tradeoffs += [
        f"{quoted(idea.title)} is already written, on page {_verdict(idea).echoes[0].page}."
        for idea in ranked[:4]
        if _verdict(idea).echoes
    ]
    fresh = {(idea.id, idea.title, idea.pitch): idea for idea in ideas}

    def change(latest: Conversation) -> Conversation:
        entries = tuple(fresh.get((i.id, i.title, i.pitch), i) for i in latest.board)
        shown = Shown(ideas=tuple(idea.id for idea in ranked))
        return latest.model_copy(update={"board": entries, "shown": shown})

    return Outcome(Comparison(ranked=tuple(ranked), tradeoffs=tuple(tradeoffs)), change, ranked[0])


def _whitespace(context: TurnContext, args: WhitespaceArgs) -> Outcome:
    builder, pack = context.conversation, context.view.pack
    entry = board.idea_called(builder.board, args.for_) if args.for_ else None
    goals = [prize.name for prize in pack.prizes if prize.id in builder.goals]
    query = GapQuery(
        n=args.n,
        for_idea=entry.pitch if entry else args.for_ or None,
        leanings=(*filter(None, (builder.profile.preferences, builder.profile.skills)), *goals),
        seed=builder.session_id,
        seen=builder.gaps_seen,
    )
    gaps = tuple(context.view.gaps(query))

    def change(latest: Conversation) -> Conversation:
        seen = (*latest.gaps_seen, *(gap.title for gap in gaps))[-_GAPS_REMEMBERED:]
        return latest.model_copy(update={"shown": Shown(gaps=gaps), "gaps_seen": seen})

    return Outcome(GapsCard(gaps=gaps, for_idea=query.for_idea), change)


RESEARCH = Tool(
    "research",
    "Check whether a pitched idea is already built, score it and put it on the board.",
    ResearchArgs,
    Check,
    _research,
)
FIND_WHITESPACE = Tool(
    "find_whitespace",
    "Suggest ideas that nobody in the field has built.",
    WhitespaceArgs,
    GapsCard,
    _whitespace,
)
SAVE_IDEA = Tool(
    "save_idea", "Keep an idea on the board, or rename or reword one.", SaveArgs, SavedIdea, _save
)
SCORE_IDEA = Tool(
    "score_idea", "Give an idea's five scores, with reasons.", IdeaArgs, Check, _score
)
COMPARE_IDEAS = Tool("compare_ideas", "Rank the ideas on the board.", NoArgs, Comparison, _compare)
MAKE_PLAN = Tool("make_plan", "Draft a build plan for an idea.", IdeaArgs, Plan, _plan)
