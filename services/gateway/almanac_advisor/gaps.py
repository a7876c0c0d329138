"""Has the brain write gaps near an idea, and offers those that pass the verdict.

Shown the idea, a small model only rewords it. So it first names the idea's people and their
setting. Each try then starts from those and a seed: a real problem from the bank, or the way in
which a neighbouring page works.
"""

import json
import zlib
from collections.abc import Generator, Iterator, Mapping
from dataclasses import dataclass
from itertools import chain, islice, zip_longest

from pydantic import Field, JsonValue

from almanac_advisor.prompting import few_shot, labelled
from almanac_advisor.replies.facts import has_markup
from almanac_advisor.watchdog import Listener
from almanac_advisor.words import clip, sentence, stems
from almanac_contracts.base import Value
from almanac_contracts.events import GapEvent, TurnEvent, WorkingEvent
from almanac_contracts.fields import FieldView
from almanac_contracts.gaps import Gap, GapQuery
from almanac_contracts.models import BrainRequest
from almanac_contracts.verdicts import Check

_TRIES = 6
# After this many useless answers in a row, the brain is not up to it.
_MOST_DUDS = 3
# A gap may share this much of its wording with the idea, its seed or another gap.
_MOST_SHARED = 0.55
_PITCH_CHARS, _SEED_CHARS = 240, 200

_SETTING_TASK = "Name the group of people whom an idea serves, and what they are busy with."
_GAP_TASK = (
    "You invent hackathon projects. Think of one specific, everyday problem that the People have in "
    "their Setting, and solve it with a method like the Inspiration's. Take nothing else from the "
    "Inspiration. The project is small and concrete: one input, one result."
)


class _Setting(Value):
    people: str = Field(min_length=3, max_length=80)
    setting: str = Field(min_length=3, max_length=120)


class _Draft(Value):
    problem: str = Field(min_length=10, max_length=240)
    pitch: str = Field(min_length=30, max_length=400)
    title: str = Field(min_length=3, max_length=60)


_TENNIS = _Setting(people="tennis players", setting="playing on public courts")
_PLOTS = _Setting(people="allotment holders", setting="growing vegetables")
_SETTINGS = {
    "an app that books the park's tennis courts": _TENNIS,
    "tell my dad when to sow his plot": _PLOTS,
}


def _brief(setting: _Setting, seed: str, leanings: str = "") -> str:
    return labelled(
        People=setting.people,
        Setting=setting.setting,
        Builder=clip(leanings, _SEED_CHARS),
        Inspiration=clip(seed, _SEED_CHARS),
    )


_DRAFTS = {
    _brief(_TENNIS, "Renters photograph each room, and get a dated record of every mark."): _Draft(
        problem="Broken nets and puddles go unreported for weeks.",
        pitch="Tennis players photograph a fault on the court, and the groundskeeper gets a "
        "ranked repair list.",
        title="Fault Call",
    ),
    _brief(_PLOTS, "Turns a plumber's voice notes into quotes."): _Draft(
        problem="Whoever waters the plot in the holidays never knows what needs what.",
        pitch="Allotment holders talk as they walk their beds, and a neighbour gets a day-by-day "
        "watering sheet.",
        title="Plot Sitter",
    ),
}


def _request(task: str, examples: Mapping[str, Value], question: str, luck: int) -> BrainRequest:
    """Asks for JSON in the examples' shape."""
    names = [*type(next(iter(examples.values()))).model_fields]
    schema: dict[str, JsonValue] = {
        "type": "object",
        "properties": {name: {"type": "string"} for name in names},
        "required": [*names],
        "additionalProperties": False,
    }
    answers = {asked: json.dumps(dict(answer)) for asked, answer in examples.items()}
    messages = few_shot(task, answers, question)
    return BrainRequest(
        messages=messages, json_schema=schema, max_tokens=128, temperature=0.4, seed=luck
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
        yield WorkingEvent(text="Mothback is writing new pages, and checking each")
        banked = self.view.gaps(query.model_copy(update={"n": max(query.n, _TRIES // 2)}))
        gaps: list[Gap] = []
        for gap in self._written(query.for_idea, query, banked):
            gaps.append(gap)
            yield GapEvent(gap=gap)
            if len(gaps) == query.n:
                break
        return [*gaps, *banked][: query.n]

    def _written(self, idea: str, query: GapQuery, banked: list[Gap]) -> Iterator[Gap]:
        neighbours = [match.evidence for match in self.view.search(idea, _TRIES)[1:]]
        seeds = filter(None, chain(*zip_longest([gap.pitch for gap in banked], neighbours)))
        titles, pitches, duds = set(query.seen), [idea], 0
        luck = zlib.crc32(f"{query.seed} {len(query.seen)}".encode()) // 2
        asked = _request(_SETTING_TASK, _SETTINGS, clip(idea, _PITCH_CHARS), luck)
        if not (setting := self.brain.fill(asked, _Setting)):
            return
        subject = f"{idea} {setting.people} {setting.setting}"
        for seed in islice(seeds, _TRIES):
            brief = _brief(setting, seed, "; ".join(query.leanings))
            draft = self.brain.fill(_request(_GAP_TASK, _DRAFTS, brief, luck), _Draft)
            if (
                not draft
                or draft.title in titles
                or not _is_fresh(draft, subject, [seed, *pitches])
            ):
                duds += 1
                if duds == _MOST_DUDS or not self.brain.is_ready():
                    return
                continue
            duds = 0
            check = self.view.check(sentence(draft.pitch))
            if check.verdict == "unwritten" and check.sure:
                titles.add(draft.title)
                pitches.append(draft.pitch)
                yield _gap(draft, check)


def _is_fresh(draft: _Draft, subject: str, others: list[str]) -> bool:
    """Tells whether a draft keeps to the idea's subject, and copies nothing."""
    told = " ".join(text for _, text in draft)
    is_copy = any(_shared(draft.pitch, other) > _MOST_SHARED for other in others)
    return bool(stems(told) & stems(subject)) and not (is_copy or has_markup(told))


def _gap(draft: _Draft, check: Check) -> Gap:
    why = f"{sentence(draft.problem)} None of the {check.searched:,} pages searched does this."
    for nearest in check.near[:1]:
        why += (
            f" It differs from the closest, {nearest.title} ({nearest.named_in(check.field)}), "
            f"which says: “{clip(nearest.evidence, _SEED_CHARS)}”"
        )
    near = tuple(match.ref() for match in check.near[:3])
    title = " ".join(draft.title.split())
    return Gap(title=title, pitch=check.idea, why=why, near=near, spot=check.spot)
