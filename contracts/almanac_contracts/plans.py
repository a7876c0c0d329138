"""A build plan, and the builder whom it is sized for."""

from almanac_contracts.base import Value
from almanac_contracts.packs import Prize
from almanac_contracts.pages import PageRef


class Profile(Value):
    """What a builder has said of themselves, in their own words."""

    skills: str | None = None
    time: str | None = None
    preferences: str | None = None
    constraints: str | None = None


class Step(Value):
    title: str
    detail: str
    hours: float


class ModelUse(Value):
    model: str
    pages: tuple[PageRef, ...]


class Difference(Value):
    page: PageRef
    advice: str


class GoalNeeds(Value):
    id: str
    name: str
    requires: tuple[str, ...]

    @classmethod
    def of(cls, prize: Prize) -> "GoalNeeds":
        return cls(id=prize.id, name=prize.name, requires=prize.requires)


class Plan(Value):
    title: str
    pitch: str
    hours: float
    risk: str
    steps: tuple[Step, ...]
    cuts: tuple[str, ...]
    models: tuple[ModelUse, ...]
    differences: tuple[Difference, ...]
    goals: tuple[GoalNeeds, ...]
    checklist: tuple[str, ...]
    warnings: tuple[str, ...] = ()
    # The stages of the build from input to output, for the sketch.
    flow: tuple[str, ...] = ()
