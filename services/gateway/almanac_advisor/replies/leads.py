"""The templated, factual part of each reply."""

import zlib
from collections.abc import Sequence

from almanac_advisor.replies.brief import Brief, Cue
from almanac_advisor.tools.definition import Outcome, TurnContext
from almanac_advisor.words import clip, counted, listing, quoted, sentence
from almanac_contracts.cards import (
    Comparison,
    GapsCard,
    GoalsCard,
    Idea,
    ProfileCard,
    ProjectCard,
    ProjectList,
    SavedIdea,
    SearchResults,
)
from almanac_contracts.pages import PageRef
from almanac_contracts.plans import Plan
from almanac_contracts.verdicts import Check, Score, score_name

# An overlap this near to even odds is reported as a close call.
_CLOSE_CALL = 0.15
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
_ORDERS = {"likes": "most liked first", "newest": "newest first", "page": "in page order"}


def _cite(page: PageRef, context: TurnContext) -> str:
    several = "," in context.conversation.field
    return f"page {page.page}{f' of {page.field}' if several else ''} ({quoted(page.title)})"


def _cite_all(pages: Sequence[PageRef], context: TurnContext) -> str:
    return listing([_cite(page, context) for page in pages[:3]])


def _is_close(check: Check) -> bool:
    return abs(check.overlap - 0.5) < _CLOSE_CALL


def _opening(openings: Sequence[str], check: Check) -> str:
    if _is_close(check):
        return f"A close call, but I read it as {'an echo' if check.echoes else 'unwritten'}."
    return openings[zlib.crc32(check.idea.encode()) % len(openings)]


def _research(check: Check, context: TurnContext) -> Brief:
    if check.verdict == "unclear":
        return Brief(check.question or "What would it do, and for whom?")
    searched = counted(check.searched, "page")
    pages = (*check.echoes, *check.near)
    if check.echoes:
        verb = "already does" if len(check.echoes) == 1 else "already do"
        verb = "may already do" if _is_close(check) else verb
        return Brief(
            f"{_opening(_ECHO_OPENINGS, check)} I searched {searched}, "
            f"and {_cite_all(check.echoes, context)} {verb} this.",
            "Say “write bolder” and I will look for a blank page nearby.",
            Cue("echo", check.idea, check.echoes[0].evidence, is_echo=True, pages=pages),
        )
    found = f"I searched {searched} and none does this."
    if check.near and _is_close(check):
        found = f"I searched {searched}, and you should read {_cite(check.near[0], context)} first."
    elif check.near:
        found += f" The nearest is {_cite(check.near[0], context)}."
    return Brief(
        f"{_opening(_UNWRITTEN_OPENINGS, check)} {found}",
        "It is on your board. Ask for a plan when you are ready.",
        Cue("unwritten", check.idea, pages=pages),
    )


def _score(check: Check, idea: Idea) -> Brief:
    scores: dict[str, Score] = {score_name(key): score for key, score in check.seal or ()}
    best = max(scores, key=lambda name: scores[name].score)
    worst = min(reversed(scores), key=lambda name: scores[name].score)
    advice = "".join(f"To raise that: {sentence(way)}" for way in scores[worst].to_raise[:1])
    return Brief(
        f"{quoted(idea.title)} takes {check.total:g} out of 10. It is strongest on {best} "
        f"({scores[best].score:g}) and weakest on {worst} ({scores[worst].score:g}). {advice}",
        cue=Cue("score", idea.pitch, f"weakest on {worst}", is_echo=bool(check.echoes)),
    )


def _plan(plan: Plan, idea: Idea) -> Brief:
    warnings = " ".join(map(sentence, plan.warnings[:1]))
    return Brief(
        f"Here is a plan for {quoted(plan.title)}: {counted(len(plan.steps), 'step')} in "
        f"{plan.hours:g} hours, the riskiest first. The risk: {sentence(plan.risk)} {warnings}",
        cue=Cue("plan", plan.pitch, plan.risk, is_echo=bool(idea.check and idea.check.echoes)),
    )


def _gaps(card: GapsCard) -> Brief:
    near = " nearby" if card.for_idea else ""
    if not card.gaps:
        return Brief(f"I found no new blank page{near}. Pitch me a variation and I will check it.")
    first = card.gaps[0]
    return Brief(
        f"I found {counted(len(card.gaps), 'blank page')}{near}. "
        f"The first is {quoted(first.title)}. {sentence(first.pitch)}",
        "Say “save the first one” to keep it, or “write bolder” for more.",
        Cue("gap", first.pitch, pages=first.near),
    )


def _comparison(card: Comparison) -> Brief:
    best, *rest = card.ranked
    if not rest:
        return Brief(f"{quoted(best.title)} is alone on your board. Pitch me a rival for it.")
    first, second = (idea.check.total or 0 if idea.check else 0 for idea in card.ranked[:2])
    standing = (
        f"{quoted(best.title)} and {quoted(rest[0].title)} are level at {first:g} out of 10"
        if first == second
        else f"{quoted(best.title)} leads with {first:g} out of 10, "
        f"and {quoted(rest[0].title)} follows with {second:g}"
    )
    lines = [f"Of your {len(card.ranked)} ideas, {standing}."]
    if best.check and best.check.echoes:
        lines.append(f"Mind that the first echoes page {best.check.echoes[0].page}.")
    return Brief(" ".join([*lines, *card.tradeoffs[:2]]))


def _saved(idea: Idea) -> Brief:
    kept = f"{quoted(idea.title)} is on your board."
    match idea.check:
        case Check(verdict="echo", echoes=echoes):
            return Brief(f"{kept} Mind that it echoes page {echoes[0].page}.")
        case Check(verdict="unwritten", searched=searched):
            return Brief(f"{kept} It is unwritten in the {counted(searched, 'page')} I searched.")
    return Brief(f"{kept} It says too little for a verdict yet.")


def _list(card: ProjectList, context: TurnContext) -> Brief:
    tracks = {track.id: track.name for track in context.view.pack.tracks}
    where = f"The {tracks[card.track]} track" if card.track else "This field"
    held = f"{where} holds {counted(card.total, 'page')}"
    if not card.pages:
        return Brief(f"{held}{', and you have seen them all' if card.total else ''}.")
    inferred = card.track and any(page.track_inferred for page in card.pages)
    is_ranked = card.sort != "likes" or any(page.likes for page in card.pages)
    return Brief(
        f"{held}. Here are {len(card.pages)}{f', {_ORDERS[card.sort]}' if is_ranked else ''}, "
        f"beginning with {_cite(card.pages[0], context)}."
        f"{' Where a page names no track, I have inferred it.' if inferred else ''}"
    )


def _search(card: SearchResults, context: TurnContext) -> Brief:
    if not card.matches:
        return Brief(f"I found no page on {quoted(card.query)}. Try other words.")
    return Brief(
        f"Of {counted(card.searched, 'page')}, these come closest to {quoted(card.query)}: "
        f"{_cite_all(card.matches, context)}."
    )


def _project(card: ProjectCard) -> Brief:
    page = card.project
    about = page.summary or page.description
    lead = f"Page {page.page} is {quoted(page.title)}. "
    lead += "It says nothing of what it does." if page.blank else f"It says: “{clip(about, 240)}”"
    if card.idea and card.overlap is not None:
        lead += f" I put the chance that it does {quoted(card.idea)} at {card.overlap:.0%}."
    return Brief(lead)


def _profile(card: ProfileCard) -> Brief:
    if value := getattr(card.profile, card.field):
        return Brief(f"Noted under {card.field}: {quoted(value)}. I will bear it in mind.")
    return Brief(f"I have struck out your {card.field}.")


def _goals(card: GoalsCard, context: TurnContext) -> Brief:
    pack = context.view.pack
    dropped = set(context.conversation.goals) - {goal.id for goal in card.goals}
    lines = [
        f"You are aiming for {listing([goal.name for goal in card.goals])}."
        if card.goals
        else "You have no goals set."
    ]
    if names := [prize.name for prize in pack.prizes if prize.id in dropped]:
        lines.append(f"I have struck out {listing(names)}.")
    if card.unknown:
        lines.append(f"This event has no {listing(map(quoted, card.unknown), 'or')}.")
    if card.goals:
        lines.append("Your plan will list what that takes.")
    return Brief(" ".join(lines))


def brief_for(tool: str, outcome: Outcome, context: TurnContext) -> Brief:
    match outcome.card, outcome.idea:
        case Check() as check, Idea() as idea if tool == "score_idea":
            return _score(check, idea)
        case Check() as check, _:
            return _research(check, context)
        case Plan() as plan, Idea() as idea:
            return _plan(plan, idea)
        case GapsCard() as gaps, _:
            return _gaps(gaps)
        case Comparison() as comparison, _:
            return _comparison(comparison)
        case SavedIdea(idea=idea), _:
            return _saved(idea)
        case ProjectList() as projects, _:
            return _list(projects, context)
        case SearchResults() as results, _:
            return _search(results, context)
        case ProjectCard() as project, _:
            return _project(project)
        case ProfileCard() as profile, _:
            return _profile(profile)
        case GoalsCard() as goals, _:
            return _goals(goals, context)
    raise TypeError(f"{tool} gave a card that has no lead")
