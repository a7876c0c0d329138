"""Has the brain say what goes into an idea, what a model does with it, and what comes out."""

import json
from collections.abc import Generator
from typing import get_args

from almanac_advisor.prompting import closed_object, few_shot, labelled
from almanac_advisor.replies.facts import has_markup
from almanac_advisor.watchdog import Listener
from almanac_advisor.words import clip, stems
from almanac_contracts.cards import Idea
from almanac_contracts.events import TurnEvent, WorkingEvent
from almanac_contracts.models import BrainRequest
from almanac_contracts.plans import ModelKind, Sketch

_PITCH_CHARS = 600
_TASK = (
    "Take a hackathon idea apart, in short phrases that use its own subject. input: what the user "
    "supplies. job: what the AI must do with that. model: the kind of model for that job. "
    "result: what the user gets. risk: how that model is likeliest to fail."
)
_SCHEMA = closed_object(
    {
        name: {"enum": [*get_args(ModelKind)]} if name == "model" else {"type": "string"}
        for name in Sketch.model_fields
    }
)
_EXAMPLES = {
    "my aunt can't read her old recipe cards, type them up": Sketch(
        input="a photo of a recipe card",
        job="read the handwritten ingredients and steps",
        model="vision model",
        result="a typed recipe",
        risk="faded quantities may be misread",
    ),
    "a game where you haggle with a goblin": Sketch(
        input="the player's offer",
        job="bargain in the goblin's voice",
        model="language model",
        result="a counter-offer, and at last a deal",
        risk="the goblin may give in to any flattery",
    ),
}


def sketch_request(pitch: str) -> BrainRequest:
    examples = {labelled(Idea=idea): json.dumps(dict(each)) for idea, each in _EXAMPLES.items()}
    messages = few_shot(_TASK, examples, labelled(Idea=clip(pitch, _PITCH_CHARS)))
    return BrainRequest(messages=messages, json_schema=_SCHEMA, max_tokens=160, temperature=0)


def sketched(idea: Idea, brain: Listener) -> Generator[TurnEvent, None, Idea]:
    """Returns the idea with its sketch, or as it is if the brain gives none that is about it."""
    if idea.sketch or not brain.is_ready():
        return idea
    yield WorkingEvent(text="Mothback is taking your idea apart")
    sketch = brain.fill(sketch_request(idea.pitch), Sketch)
    told = " ".join(text for name, text in sketch or () if name != "model")
    if not sketch or has_markup(told) or not stems(told) & stems(idea.pitch):
        return idea
    phrases = {name: _in_mid_sentence(text) for name, text in sketch}
    # Without `sealed_for`, its seal is pressed again, with reasons from the sketch.
    return idea.model_copy(update={"sketch": sketch.model_copy(update=phrases), "sealed_for": None})


def _in_mid_sentence(text: str) -> str:
    phrase = " ".join(text.split()).removesuffix(".").ljust(3)
    return phrase if phrase[1].isupper() else phrase[0].lower() + phrase[1:]
