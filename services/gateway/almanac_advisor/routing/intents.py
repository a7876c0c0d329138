"""What a message can want. Several intents may lead to one tool, and some to none."""

from enum import StrEnum

from almanac_contracts.base import Value


class Intent(StrEnum):
    PITCH = "pitch"
    REVISE = "revise"
    UNDO = "undo"
    SWITCH = "switch"
    SAVE = "save"
    SCORE = "score"
    COMPARE = "compare"
    PLAN = "plan"
    GAPS = "gaps"
    LIST = "list"
    SEARCH = "search"
    OPEN = "open"
    SKILLS = "skills"
    TIME = "time"
    PREFERENCES = "preferences"
    CONSTRAINTS = "constraints"
    GOALS = "goals"
    ASK_PROJECT = "ask_project"
    THEIR_MODEL = "their_model"
    DIFFERENCE = "difference"
    WHICH_MODEL = "which_model"
    WHICH_TRACK = "which_track"
    ADVICE = "advice"
    RULES = "rules"
    THEMES = "themes"
    WINNERS = "winners"
    TEAMMATE = "teammate"
    CLAIM = "claim"
    REACTION = "reaction"
    GREETING = "greeting"
    THANKS = "thanks"
    HELP = "help"
    CHATTER = "chatter"
    # Only the classifier gives this. It leaves the message for the brain to take apart.
    SEVERAL = "several"

    @property
    def tool(self) -> str | None:
        """The tool that serves this intent, or that shows the page which it asks about."""
        return _TOOLS.get(self)


PROFILE = frozenset({Intent.SKILLS, Intent.TIME, Intent.PREFERENCES, Intent.CONSTRAINTS})
ABOUT_A_PAGE = frozenset({Intent.ASK_PROJECT, Intent.THEIR_MODEL, Intent.DIFFERENCE})
QUESTIONS = ABOUT_A_PAGE | {
    Intent.WHICH_MODEL,
    Intent.WHICH_TRACK,
    Intent.ADVICE,
    Intent.RULES,
    Intent.THEMES,
    Intent.WINNERS,
    Intent.TEAMMATE,
}
_TOOLS = {
    Intent.PITCH: "research",
    Intent.REVISE: "research",
    Intent.UNDO: "undo_revision",
    Intent.SWITCH: "save_idea",
    Intent.SAVE: "save_idea",
    Intent.SCORE: "score_idea",
    Intent.COMPARE: "compare_ideas",
    Intent.PLAN: "make_plan",
    Intent.GAPS: "find_whitespace",
    Intent.LIST: "list_projects",
    Intent.SEARCH: "search_projects",
    Intent.OPEN: "get_project",
    Intent.GOALS: "set_goals",
    **dict.fromkeys(PROFILE, "update_profile"),
    **dict.fromkeys(ABOUT_A_PAGE, "get_project"),
}


class Wish(Value):
    """One thing that a message wants, with the words that say it. For `revise`, the new pitch."""

    intent: Intent
    text: str
