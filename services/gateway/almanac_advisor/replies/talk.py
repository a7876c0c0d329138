"""Replies to small talk, and questions back."""

from collections.abc import Sequence

from almanac_advisor.board import active_idea
from almanac_advisor.replies.brief import Brief
from almanac_advisor.routing.intents import Intent
from almanac_advisor.tools import TOOLS
from almanac_advisor.tools.definition import TurnContext
from almanac_advisor.words import counted, listing, quoted

_REWORD = (
    "That reads as a change to your idea, and I cannot reword it myself just now. "
    "Give me the whole new pitch, or edit it on your board."
)


def ask_which(intents: Sequence[Intent]) -> Brief:
    if intents == [Intent.REVISE]:
        return Brief(_REWORD)
    offers = dict.fromkeys(TOOLS[i.tool].offer if i.tool else "answer a question" for i in intents)
    return Brief(
        f"I am not sure that I follow. Shall I {listing(offers, 'or')}? Tell me in other words."
    )


def next_step(context: TurnContext) -> str:
    active = active_idea(context.conversation)
    if not active:
        return "What would you like to build?"
    if active.check and active.check.echoes:
        return f"Shall I look for a gap near {quoted(active.title)}? Say “write bolder”."
    return f"Ask for a plan for {quoted(active.title)} when you are ready."


def small_talk(intent: Intent, context: TurnContext) -> Brief:
    pages = counted(context.view.info.pages, "page")
    match intent:
        case Intent.GREETING:
            line = f"Well met. I am Mothback, and I keep the {pages} of this field."
        case Intent.THANKS:
            line = "Very good."
        case Intent.HELP:
            line = (
                f"I am Mothback, the archivist. Pitch me an idea and I will check it against "
                f"{pages} of real projects: an echo if one already does it, unwritten if none "
                "does. I also answer questions about them and the event, find gaps, score and "
                "compare your ideas, and draft plans."
            )
        case _:
            line = "That lies outside my shelves, which hold only projects and rules."
    return Brief(f"{line} {next_step(context)}")
