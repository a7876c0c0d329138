"""What a message can want. Several intents may lead to one tool."""

from enum import StrEnum


class Intent(StrEnum):
    PITCH = "pitch"
    REVISE = "revise"
    LIST = "list"
    SEARCH = "search"
    OPEN = "open"
    GAPS = "gaps"
    SAVE = "save"
    SCORE = "score"
    COMPARE = "compare"
    PLAN = "plan"
    SKILLS = "skills"
    TIME = "time"
    PREFERENCES = "preferences"
    CONSTRAINTS = "constraints"
    GOALS = "goals"
    RULES = "rules"
    GREETING = "greeting"
    THANKS = "thanks"
    HELP = "help"
    CHATTER = "chatter"

    @property
    def tool(self) -> str | None:
        """The tool that serves this intent. Talk needs none."""
        return _TOOLS.get(self)


_TOOLS = {
    Intent.PITCH: "research",
    Intent.REVISE: "research",
    Intent.LIST: "list_projects",
    Intent.SEARCH: "search_projects",
    Intent.OPEN: "get_project",
    Intent.GAPS: "find_whitespace",
    Intent.SAVE: "save_idea",
    Intent.SCORE: "score_idea",
    Intent.COMPARE: "compare_ideas",
    Intent.PLAN: "make_plan",
    Intent.SKILLS: "update_profile",
    Intent.TIME: "update_profile",
    Intent.PREFERENCES: "update_profile",
    Intent.CONSTRAINTS: "update_profile",
    Intent.GOALS: "set_goals",
}
