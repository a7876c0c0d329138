"""What a builder's profile and goals mean for a build."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

from almanac_advisor.seal.reading import Reading
from almanac_contracts.packs import EventPack, Goal, Track, phrases_in
from almanac_contracts.plans import Profile
from almanac_search.model_sizes import over_cap

_COUNTS = {
    "half": 0.5, "one": 1, "two": 2, "couple": 2, "three": 3, "few": 3, "four": 4, "five": 5,
    "six": 6, "seven": 7, "eight": 8, "nine": 9, "ten": 10, "twelve": 12, "twenty": 20,
}  # fmt: skip
# Hours at the keyboard, not hours on the clock.
_HOURS = {
    "minute": 1 / 60, "min": 1 / 60, "hour": 1, "hr": 1, "h": 1, "evening": 3, "night": 3,
    "tonight": 3, "morning": 4, "afternoon": 4, "day": 8, "today": 8, "saturday": 8, "sunday": 8,
    "weekend": 16, "week": 30, "month": 80,
}  # fmt: skip
_DAYS = {"day": 1, "evening": 1, "night": 1, "weekend": 2, "week": 7, "month": 30}
_SPAN = re.compile(
    rf"(?:(?P<count>\d{{1,4}}(?:\.\d+)?)[ -]?|\b(?P<word>{'|'.join(_COUNTS)}) (?:of |an? )?|\b)"
    rf"(?:(?:more|full|free|whole) )?(?P<unit>{'|'.join(_HOURS)})(?P<plural>s?)\b"
)
_RATE = re.compile(r"\s*(?:an?|per|each|every|/)\s*")
# How many days, or weeks, a builder is taken to have who gives only a rate.
_USUAL_DAYS = 7
_LEAST_HOURS, _MOST_HOURS = 1, 200
_NEW = re.compile(
    r"\b(?:beginner|novice|newbie|first hackathon|new to|non-?technical|never (?:coded|programmed)"
    r"|(?:can'?t|cannot|don'?t) (?:code|program)|no (?:coding|programming|experience))\b",
    re.IGNORECASE,
)


def stated_hours(time: str) -> float | None:
    """Returns the working hours in "a weekend", "6h" or "two hours a day for a week"."""
    time = time.lower()
    spans = list(_SPAN.finditer(time))
    if not spans:
        return float(time) if re.fullmatch(r"\d{1,3}", time.strip()) else None

    def amount(span: re.Match[str], units: dict[str, float] | dict[str, int]) -> float:
        count = span["count"] or _COUNTS.get(span["word"], 3 if span["plural"] else 1)
        return float(count) * units.get(span["unit"], 1)

    first, *rest = spans
    hours = amount(first, _HOURS)
    if rest and _RATE.fullmatch(time[first.end() : rest[0].start()]):
        days = amount(rest[1], _DAYS) if rest[1:] else _USUAL_DAYS
        hours *= max(1, days / amount(rest[0], _DAYS))
    elif rest and time[first.end() : rest[0].start()].strip() in ("and", "and a", "plus"):
        hours += amount(rest[0], _HOURS)
    return hours


@dataclass(frozen=True)
class Builder:
    profile: Profile
    hours: float
    is_new: bool
    tracks: tuple[Track, ...]
    goals: tuple[Goal, ...]

    @classmethod
    def of(cls, profile: Profile, chosen: Sequence[str], pack: EventPack) -> Self:
        """Reads a profile, and the ids of the tracks and goals that were `chosen`."""
        hours = stated_hours(profile.time or "") or pack.build_hours
        return cls(
            profile=profile,
            hours=round(min(max(hours, _LEAST_HOURS), _MOST_HOURS) * 4) / 4,
            is_new=bool(_NEW.search(profile.skills or "")),
            tracks=tuple(track for track in pack.tracks if track.id in chosen),
            goals=tuple(goal for goal in pack.goals if goal.id in chosen),
        )

    def forfeits(self, reading: Reading) -> dict[str, str]:
        """Returns the ids of the chosen goals that the pitch rules out, each with the reason."""
        found = {}
        for goal in self.goals:
            culprits = [
                *map(str, over_cap(reading.models, goal.max_model_billions)),
                *(model.name for model in reading.models if model.hosted and goal.local_only),
                *phrases_in(reading.pitch, goal.conflicts),
            ]
            if culprits:
                found[goal.id] = f"Using {culprits[0]} rules out {goal.name}."
        return found
