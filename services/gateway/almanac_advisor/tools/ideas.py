"""The tools that save, score and plan one idea on the board."""

from functools import partial
from typing import Annotated

from pydantic import Field

from almanac_advisor import board
from almanac_advisor.plan.draft import draft_plan
from almanac_advisor.replies.brief import Brief, Cue
from almanac_advisor.standing import check_of
from almanac_advisor.tools.definition import Args, Outcome, Tool, TurnContext
from almanac_advisor.words import counted, quoted, sentence
from almanac_contracts.cards import MAX_TITLE_CHARS, Idea, SavedIdea
from almanac_contracts.errors import BadInputError
from almanac_contracts.limits import MAX_IDEA_CHARS
from almanac_contracts.plans import Plan
from almanac_contracts.verdicts import Check, Score, score_name

IdeaName = Annotated[
    str | None,
    Field(max_length=MAX_IDEA_CHARS, description="A board entry. The active one by default."),
]


class IdeaArgs(Args):
    idea: IdeaName = None


class SaveArgs(Args):
    title: str | None = Field(None, max_length=MAX_TITLE_CHARS)
    pitch: str | None = Field(None, max_length=MAX_IDEA_CHARS)
    idea: IdeaName = None


def _judged(context: TurnContext, name: str | None) -> tuple[Idea, Check]:
    idea = context.standings.current(context.idea(name))
    check = check_of(idea)
    if check.verdict == "unclear":
        raise BadInputError(f"I can't judge {quoted(idea.title)} yet. {check.question}")
    return idea, check


def _score(context: TurnContext, args: IdeaArgs) -> Outcome:
    idea, check = _judged(context, args.idea)
    scores: dict[str, Score] = {score_name(key): score for key, score in check.seal or ()}
    best = max(scores, key=lambda name: scores[name].score)
    worst = min(reversed(scores), key=lambda name: scores[name].score)
    advice = "".join(f"To raise that: {sentence(way)}" for way in scores[worst].to_raise[:1])
    brief = Brief(
        f"{quoted(idea.title)} takes {check.total:g} out of 10. It is strongest on {best} "
        f"({scores[best].score:g}) and weakest on {worst} ({scores[worst].score:g}). {advice}",
        cue=Cue("score", idea.pitch, f"weakest on {worst}", bool(check.echoes), sure=check.sure),
    )
    return Outcome(check, brief, partial(board.put, idea=idea), idea)


def _plan(context: TurnContext, args: IdeaArgs) -> Outcome:
    idea, check = _judged(context, args.idea)
    builder = context.conversation
    plan = draft_plan(
        idea.title, check, context.view, builder.profile, builder.goals, context.sealer
    )
    warnings = " ".join(map(sentence, plan.warnings[:1]))
    brief = Brief(
        f"Here is a plan for {quoted(plan.title)}: {counted(len(plan.steps), 'step')} in "
        f"{plan.hours:g} hours, the riskiest first. The risk: {sentence(plan.risk)} {warnings}",
        cue=Cue("plan", plan.pitch, plan.risk, bool(check.echoes), sure=check.sure),
    )
    return Outcome(plan, brief, partial(board.put, idea=idea), idea)


def _standing_in_words(check: Check, context: TurnContext) -> str:
    if check.verdict == "unclear":
        return "It says too little for a verdict yet."
    if to_read := check.close_call:
        return f"It is a close call, so read {context.cite(to_read)} first."
    if check.echoes:
        return f"Mind that it echoes {check.echoes[0].named_in(check.field)}."
    return f"It is unwritten in the {counted(check.searched, 'page')} I searched."


def _save(context: TurnContext, args: SaveArgs) -> Outcome:
    entries = context.conversation.board
    namesake = board.idea_called(entries, args.title) if args.title else None
    if args.idea or not (namesake or args.pitch):
        idea = context.idea(args.idea)
    else:
        idea = namesake or context.entry_for(args.pitch or "")
    idea = context.rewritten(idea, args.pitch or idea.pitch)
    idea = board.with_free_title(
        idea.model_copy(update={"title": args.title or idea.title}), entries
    )
    lead = f"{quoted(idea.title)} is on your board. {_standing_in_words(check_of(idea), context)}"
    return Outcome(SavedIdea(idea=idea), Brief(lead), partial(board.put, idea=idea), idea)


SAVE_IDEA = Tool(
    "save_idea",
    "Keep an idea on the board, or rename or reword one.",
    SaveArgs,
    SavedIdea,
    _save,
    button="Save this idea.",
    offer="save your idea",
)
SCORE_IDEA = Tool(
    "score_idea",
    "Give an idea's five scores, with reasons.",
    IdeaArgs,
    Check,
    _score,
    button="Score my idea.",
    offer="score your idea",
)
MAKE_PLAN = Tool(
    "make_plan",
    "Draft a build plan for an idea.",
    IdeaArgs,
    Plan,
    _plan,
    button="Make me a plan.",
    offer="draft a plan",
)
