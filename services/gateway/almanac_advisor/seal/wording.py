"""Separates what a pitch says from what it merely claims."""

import re
from dataclasses import dataclass

from almanac_advisor.seal.rubric import load_rubric
from almanac_contracts.packs import EventPack, phrases_in

# Prose has one of these every few words. A heap of keywords has none.
_JOINT = re.compile(
    r"\b(?:an?|the|that|which|who|for|to|of|in|into|on|from|by|my|your|their|you|is|it)\b|[.!?]\s",
    re.IGNORECASE,
)
_HEAP = 4
# So many of the event's technologies and prizes can be named in good faith.
_FREE_NAMES = 2


@dataclass(frozen=True)
class Wording:
    # The pitch without its padding.
    substance: str
    # The padding, by the name of the score that it counts against.
    padding: dict[str, list[str]]

    @property
    def padding_count(self) -> int:
        return sum(map(len, self.padding.values()))


def weigh_wording(pitch: str, pack: EventPack) -> Wording:
    rubric = load_rubric()
    padding = {name: _found(pattern, pitch) for name, pattern in rubric.buzzwords.items()}
    event_names = [*pack.vocabulary, *(prize.name for prize in pack.prizes)]
    padding["prize_fit"] += phrases_in(pitch, dict.fromkeys(event_names))[_FREE_NAMES:]

    kept: list[str] = []
    for stretch in _JOINT.split(pitch):
        claims = 0
        plain = stretch
        for pattern in rubric.buzzwords.values():
            plain, count = pattern.subn(" ", plain)
            claims += count
        # One cue for each kind of work: "receipt scanner" says one thing, not two.
        cues = [cue[0].lower() for kind in rubric.kinds if (cue := kind.cues.search(plain))]
        if claims + len(cues) >= _HEAP:
            # A pitch opens with its subject, and the heap is what was piled on after it.
            cues.sort(key=plain.lower().find)
            heap = cues if any(map(str.strip, kept)) else cues[1:]
            padding["feasibility"] += heap
            plain = plain[: plain.lower().find(heap[0])] if heap else plain
        kept.append(plain)
    joints = [*_JOINT.findall(pitch), ""]
    return Wording("".join(map(str.__add__, kept, joints)), padding)


def _found(pattern: re.Pattern[str], text: str) -> list[str]:
    return [match[0].lower() for match in pattern.finditer(text)]
