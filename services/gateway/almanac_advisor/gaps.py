"""Has the brain write gaps near an idea, and offers those that pass the verdict.

Asked for nearby ideas, a small model only rewords this one, and seeded with another project it
writes nonsense. So it first lists other troubles of the idea's people. Each then seeds one gap, in
a prompt that does not hold the idea.
"""

import json
import zlib
from collections.abc import Generator, Iterator, Mapping
from dataclasses import dataclass
from typing import Annotated

from pydantic import Field, JsonValue

from almanac_advisor.prompting import closed_object, few_shot, labelled
from almanac_advisor.replies.facts import has_markup
from almanac_advisor.watchdog import Listener
from almanac_advisor.words import clip, sentence, stems
from almanac_contracts.base import Value
from almanac_contracts.events import GapEvent, TurnEvent, WorkingEvent
from almanac_contracts.fields import FieldView
from almanac_contracts.gaps import Gap, GapQuery
from almanac_contracts.models import BrainRequest
from almanac_contracts.verdicts import Check

_TRIES = 5
# A gap may share this much of its wording with the idea or another gap.
_MOST_SHARED = 0.55
_PITCH_CHARS, _SEED_CHARS = 240, 200

_TROUBLES_TASK = (
    f"Name the people whom an Idea serves, with their place or activity. Then list {_TRIES} other "
    "troubles that they have there, which the Idea does not solve and an app could. Each is a "
    "specific mishap or chore, and unlike the others."
)
_GAP_TASK = (
    "Pitch the simplest app that would really end the Trouble for these People. Say in one plain "
    "sentence what the user does and what they get. Keep to the Trouble's own subject."
)


class _Troubles(Value):
    people: str = Field(min_length=3, max_length=80)
    troubles: tuple[Annotated[str, Field(max_length=200)], ...]


class _Draft(Value):
    pitch: str = Field(min_length=30, max_length=400)
    title: str = Field(min_length=3, max_length=60)


_TROUBLES = {
    labelled(Idea="an app that books the park's tennis courts"): _Troubles(
        people="tennis players on public courts",
        troubles=(
            "Broken nets go unreported for weeks.",
            "They lose count of the score in a long game.",
            "Nobody can tell whether a court has dried after rain.",
            "They cannot see what is wrong with their own serve.",
            "A doubles match falls through when one player drops out.",
        ),
    )
}
_DRAFTS = {
    labelled(
        People="tennis players on public courts", Trouble="They lose count of the score."
    ): _Draft(
        pitch="Tennis players call out each point, and a phone by the net keeps the score and "
        "says who serves.",
        title="Net Clerk",
    ),
    labelled(
        People="gardeners on an allotment", Trouble="Seed packets pile up past their date."
    ): _Draft(
        pitch="Gardeners photograph their seed tin, and get a list of what to sow first, "
        "swap or throw out.",
        title="Seed Tin",
    ),
}


def _request(task: str, examples: Mapping[str, Value], question: str, luck: int) -> BrainRequest:
    """Asks for JSON in the examples' shape."""

    def shape(value: object) -> JsonValue:
        text: JsonValue = {"type": "string"}
        return (
            text if isinstance(value, str) else {"type": "array", "items": text, "maxItems": _TRIES}
        )

    schema = closed_object({name: shape(value) for name, value in next(iter(examples.values()))})
    answers = {asked: json.dumps(dict(answer)) for asked, answer in examples.items()}
    messages = few_shot(task, answers, question)
    return BrainRequest(
        messages=messages, json_schema=schema, max_tokens=160, temperature=0.4, seed=luck
    )


def _shared(pitch: str, other: str) -> float:
    return len(stems(pitch) & stems(other)) / (len(stems(pitch)) or 1)


@dataclass(frozen=True)
class GapWriter:
    view: FieldView
    brain: Listener

    def find(self, query: GapQuery) -> Generator[TurnEvent, None, list[Gap]]:
        """Returns the gaps, after telling of each. The bank's problems make up the number."""
        if not (query.for_idea and self.brain.is_ready()):
            return self.view.gaps(query)
        yield WorkingEvent(text="Mothback is thinking what else these people need")
        banked = self.view.gaps(query)
        gaps: list[Gap] = []
        for event in self._written(query.for_idea, query):
            gaps += [event.gap] if isinstance(event, GapEvent) else []
            yield event
            if len(gaps) == query.n:
                break
        return [*gaps, *banked][: query.n]

    def _written(self, idea: str, query: GapQuery) -> Iterator[GapEvent | WorkingEvent]:
        luck = zlib.crc32(f"{query.seed} {len(query.seen)}".encode()) // 2
        asked = labelled(Idea=clip(idea, _PITCH_CHARS))
        if not (
            found := self.brain.fill(_request(_TROUBLES_TASK, _TROUBLES, asked, luck), _Troubles)
        ):
            return
        titles, pitches = set(query.seen), [idea]
        builder = clip("; ".join(query.leanings), _SEED_CHARS)
        for trouble in found.troubles[:_TRIES]:
            yield WorkingEvent(text="Mothback is writing a new page, to check it")
            asked = labelled(People=found.people, Builder=builder, Trouble=trouble)
            draft = self.brain.fill(_request(_GAP_TASK, _DRAFTS, asked, luck), _Draft)
            if not draft or draft.title in titles or not _is_fresh(draft, trouble, pitches):
                continue
            check = self.view.check(sentence(draft.pitch))
            if check.verdict == "unwritten" and check.sure:
                titles.add(draft.title)
                pitches.append(draft.pitch)
                yield GapEvent(gap=_gap(draft, trouble, check))


def _is_fresh(draft: _Draft, trouble: str, others: list[str]) -> bool:
    is_copy = any(_shared(draft.pitch, other) > _MOST_SHARED for other in others)
    return not (is_copy or has_markup(f"{draft.title} {draft.pitch} {trouble}"))


def _gap(draft: _Draft, trouble: str, check: Check) -> Gap:
    why = f"{sentence(trouble)} None of the {check.searched:,} pages searched does this."
    for nearest in check.near[:1]:
        why += (
            f" It differs from the closest, {nearest.title} ({nearest.named_in(check.field)}), "
            f"which says: “{clip(nearest.evidence, _SEED_CHARS)}”"
        )
    near = tuple(match.ref() for match in check.near[:3])
    title = " ".join(draft.title.split())
    return Gap(title=title, pitch=check.idea, why=why, near=near, spot=check.spot)
