"""What the brain is asked when gaps are sought for an idea.

Shown the idea, a small model only rewords it, and shown another project it writes nonsense. So
the prompts for troubles and drafts hold the idea's people, and not the idea.
"""

import json
from collections.abc import Mapping
from typing import Annotated

from pydantic import Field, JsonValue

from almanac_advisor.prompting import closed_object, few_shot, labelled
from almanac_advisor.watchdog import Listener
from almanac_advisor.words import clip
from almanac_contracts.base import Value
from almanac_contracts.models import BrainRequest

_TRIES = 5
_PITCH_CHARS, _BUILDER_CHARS = 240, 200


class _People(Value):
    people: str = Field(min_length=3, max_length=80)


class _Troubles(Value):
    troubles: tuple[Annotated[str, Field(max_length=200)], ...]


class Draft(Value):
    pitch: str = Field(min_length=30, max_length=400)
    title: str = Field(min_length=3, max_length=60)


_PEOPLE_TASK = "Name the people whom an Idea serves, with their place or activity, in a few words."
_PEOPLE = {
    labelled(Idea="an app that books the park's courts"): _People(people="amateur tennis players"),
    labelled(Idea="tell me when to water my allotment"): _People(people="allotment gardeners"),
    labelled(Idea="split our flat's bills fairly"): _People(people="people who share a flat"),
}
_TROUBLES_TASK = (
    f"List {_TRIES} troubles that these People have with records, paperwork, planning or "
    "learning. Each is one specific mishap or chore, in under 14 words, and unlike the others."
)
_TROUBLES = {
    labelled(People="amateur tennis players"): _Troubles(
        troubles=(
            "They cannot see what is wrong with their own serve.",
            "They lose count of the score in a long game.",
            "A doubles match falls through when one player drops out.",
            "The coach's advice is forgotten before the next practice.",
            "Broken nets go unreported for weeks.",
        )
    ),
    labelled(People="dog walkers"): _Troubles(
        troubles=(
            "Each owner wants a report after every walk.",
            "Invoices are pieced together from weeks of text messages.",
            "A dog eats a plant, and nobody knows if it is poisonous.",
            "They forget which dogs must not be walked together.",
            "Planning a route between six homes takes an hour.",
        )
    ),
}
_DRAFT_TASK = (
    "Pitch the simplest phone app that would really end the Trouble for these People. Say in one "
    "plain sentence what they give it and what they get back. Keep to the Trouble's own subject."
)
_DRAFTS = {
    labelled(People="amateur tennis players", Trouble="They lose count of the score."): Draft(
        pitch="Tennis players call out each point, and a phone by the net keeps the score and "
        "says who serves.",
        title="Net Clerk",
    ),
    labelled(People="allotment gardeners", Trouble="Seed packets pile up past their date."): Draft(
        pitch="Gardeners photograph their seed tin, and get a list of what to sow first, "
        "swap or throw out.",
        title="Seed Tin",
    ),
    labelled(People="dog walkers", Trouble="Each owner wants a report after every walk."): Draft(
        pitch="Dog walkers talk through the walk on the way home, and get a short message to "
        "send each owner.",
        title="Walk Notes",
    ),
}
_IS_THEIRS = "Is the App meant for these People, or for people much like them? Answer Yes or No."
_IS_THE_IDEA = (
    "Answer Yes if the App's main purpose is the Idea's too, however each is worded. Answer No if "
    "they have only a subject, an audience or a method in common."
)
_IS_SOUND = (
    "You judge hackathon pitches, strictly. Answer Yes if the app could really give that result "
    "from that input, and people would want it. Otherwise answer No."
)


def people_of(brain: Listener, idea: str) -> str:
    asked = labelled(Idea=clip(idea, _PITCH_CHARS))
    found = brain.fill(_request(_PEOPLE_TASK, _PEOPLE, asked, luck=None), _People)
    return found.people if found else ""


def troubles_of(brain: Listener, people: str, luck: int) -> tuple[str, ...]:
    asked = labelled(People=people)
    found = brain.fill(_request(_TROUBLES_TASK, _TROUBLES, asked, luck), _Troubles)
    return found.troubles[:_TRIES] if found else ()


def draft_for(brain: Listener, people: str, builder: str, trouble: str) -> Draft | None:
    asked = labelled(People=people, Builder=clip(builder, _BUILDER_CHARS), Trouble=trouble)
    return brain.fill(_request(_DRAFT_TASK, _DRAFTS, asked, luck=None), Draft)


def is_theirs(brain: Listener, people: str, pitch: str) -> bool:
    return _agrees(brain, _IS_THEIRS, labelled(People=people, App=pitch))


def is_the_idea(brain: Listener, idea: str, pitch: str) -> bool:
    return _agrees(brain, _IS_THE_IDEA, labelled(Idea=clip(idea, _PITCH_CHARS), App=pitch))


def is_sound(brain: Listener, pitch: str) -> bool:
    return _agrees(brain, _IS_SOUND, labelled(Pitch=pitch))


def _agrees(brain: Listener, task: str, question: str) -> bool:
    request = BrainRequest(messages=few_shot(task, {}, question), max_tokens=1, temperature=0)
    return "".join(brain.listen(request)).strip().lower() == "yes"


def _request(
    task: str, examples: Mapping[str, Value], question: str, luck: int | None
) -> BrainRequest:
    """Asks for JSON in the examples' shape. With no `luck`, for the likeliest."""

    def shape(value: object) -> JsonValue:
        text: JsonValue = {"type": "string"}
        return (
            text if isinstance(value, str) else {"type": "array", "items": text, "maxItems": _TRIES}
        )

    schema = closed_object({name: shape(value) for name, value in next(iter(examples.values()))})
    answers = {asked: json.dumps(dict(answer)) for asked, answer in examples.items()}
    return BrainRequest(
        messages=few_shot(task, answers, question),
        json_schema=schema,
        max_tokens=160,
        temperature=0 if luck is None else 0.4,
        seed=luck,
    )
