"""Each tool's typed result. `research` and `score_idea` give a `Check`, `make_plan` a `Plan`."""

from almanac_contracts.base import Value
from almanac_contracts.gaps import Gap
from almanac_contracts.pages import Page
from almanac_contracts.plans import GoalNeeds, Profile
from almanac_contracts.verdicts import Check, Match


class Idea(Value):
    """An entry on a builder's board."""

    id: str
    title: str
    pitch: str
    check: Check | None = None


class ProjectList(Value):
    pages: tuple[Page, ...]
    total: int
    track: str | None = None
    sort: str


class SearchResults(Value):
    query: str
    matches: tuple[Match, ...]
    searched: int


class ProjectCard(Value):
    project: Page
    # How far the active idea overlaps this page, if there is one.
    idea: str | None = None
    overlap: float | None = None


class GapsCard(Value):
    gaps: tuple[Gap, ...]
    for_idea: str | None = None


class SavedIdea(Value):
    idea: Idea


class Comparison(Value):
    ranked: tuple[Idea, ...]
    tradeoffs: tuple[str, ...]


class ProfileCard(Value):
    profile: Profile
    field: str


class GoalsCard(Value):
    goals: tuple[GoalNeeds, ...]
    unknown: tuple[str, ...] = ()
