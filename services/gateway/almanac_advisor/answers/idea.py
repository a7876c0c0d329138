"""Questions and remarks about the builder's own idea."""

import tomllib
from functools import cache
from importlib.resources import files

from almanac_advisor.answers.passages import Passage, Passages
from almanac_advisor.board import active_idea
from almanac_advisor.plan.neighbours import models_in_use
from almanac_advisor.replies.brief import Brief, Cue
from almanac_advisor.replies.talk import next_step
from almanac_advisor.seal.builder import Builder
from almanac_advisor.standing import check_of
from almanac_advisor.tools.definition import TurnContext
from almanac_advisor.words import clip, listing, quoted, sentence
from almanac_contracts.packs import phrases_in

# A note that fits a question less well than this is not about it.
_LEAST_FIT = 2.8
_RIVAL = 0.7
_PITCH_CHARS = 240
_NO_NOTE = "My notes do not cover that, and I would only be guessing. Try it on ten real examples."


@cache
def advice_notes() -> list[Passage]:
    notes = tomllib.loads(files(__package__).joinpath("advice.toml").read_text("utf-8"))
    return [Passage.model_validate(note) for note in notes["notes"]]


def _pitch(context: TurnContext) -> list[str]:
    active = active_idea(context.conversation)
    return [f"The builder's idea: {clip(active.pitch, _PITCH_CHARS)}"] if active else []


def advice(question: str, context: TurnContext, passages: Passages) -> Brief:
    best, second, *_ = passages.rank(question, advice_notes())
    if best.fit < _LEAST_FIT:
        return Brief(_NO_NOTE)
    notes = [best.text, *([second.text] if best.fit - second.fit < _RIVAL else [])]
    return Brief(cue=Cue(question, (*_pitch(context), *notes), f"From my notes: {best.text}"))


def which_model(context: TurnContext) -> Brief:
    idea, pack = context.idea(None), context.view.pack
    cap = Builder.of(context.conversation.profile, context.conversation.goals, pack).model_cap(pack)
    by_page = {use.pages[0]: use for use in reversed(models_in_use(idea.pitch, context.view, cap))}
    uses = [*reversed(by_page.values())][:3]
    within = f" within the cap of {cap:g}B" if cap else ""
    if not uses:
        return Brief(
            f"No page near {quoted(idea.title)} lists an open model{within}. Ask me for a plan, "
            "and I will say what kind of model it needs."
        )
    used = "; ".join(f"{clip(use.model, 80)} on {context.cite(use.pages[0])}" for use in uses)
    lead = f"Pages near {quoted(idea.title)} use these{within}: {used}."
    return Brief(lead, tuple(use.pages[0] for use in uses))


def which_track(context: TurnContext) -> Brief:
    idea, pack = context.idea(None), context.view.pack
    track = context.sealer.reader.read(idea.pitch, pack).track
    goals = [goal.name for goal in pack.goals if phrases_in(idea.pitch, goal.cues)]
    lead = (
        f"{quoted(idea.title)} reads as {track.name}. {sentence(track.description)}"
        if track
        else "This event has no tracks."
    )
    return Brief(f"{lead} It may also suit {listing(goals)}." if goals else lead)


def reaction(context: TurnContext) -> Brief:
    """Answers a sigh or a doubt with where things stand. A small model writes filler here."""
    conversation, active = context.conversation, active_idea(context.conversation)
    if conversation.shown.gaps:
        return Brief("Fair enough. Tell me what you care about, and I will look for gaps there.")
    if not (active and (echoes := check_of(context.standings.current(active)).echoes)):
        return Brief(f"Take your time. {next_step(context)}")
    lead = (
        f"It happens to good ideas, and I can only go by {context.cite(echoes[0])}. Tell me what "
        "yours does differently, or say “write bolder”: plenty is still unwritten."
    )
    return Brief(lead, (echoes[0].ref(),))
