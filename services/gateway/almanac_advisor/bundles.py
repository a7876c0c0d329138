"""Takes in an exported conversation. Anyone can edit one, so only the builder's words count."""

from dataclasses import replace

from almanac_advisor import board
from almanac_advisor.tools import TOOLS
from almanac_advisor.tools.builder import MAX_PROFILE_CHARS
from almanac_advisor.tools.definition import TurnContext
from almanac_advisor.words import clip
from almanac_contracts.cards import Idea
from almanac_contracts.conversations import Conversation, Trace, Turn
from almanac_contracts.limits import MAX_IDEA_CHARS
from almanac_contracts.plans import Profile


def _imported(turn: Turn, id_: str, field: str) -> Turn:
    return Turn(
        id=id_,
        at=turn.at,
        field=field,
        message=turn.message[:MAX_IDEA_CHARS],
        reply=turn.reply[:MAX_IDEA_CHARS],
        stopped=turn.stopped,
        imported=True,
        trace=Trace(
            routed_by=turn.trace.routed_by,
            tool=turn.trace.tool if turn.trace.tool in TOOLS else None,
        ),
    )


def restore(bundle: Conversation, blank: TurnContext) -> Conversation:
    """Fills a blank conversation. Every idea is checked again, and no card is kept."""
    said = {name: clip(value, MAX_PROFILE_CHARS) for name, value in bundle.profile if value}
    known = {prize.id for prize in blank.view.pack.prizes}
    conversation = blank.conversation.model_copy(
        update={
            "profile": Profile(**said),
            "goals": tuple(goal for goal in dict.fromkeys(bundle.goals) if goal in known),
            "turns": tuple(
                _imported(turn, str(n), bundle.field) for n, turn in enumerate(bundle.turns)
            ),
        }
    )
    context = replace(blank, conversation=conversation)
    for entry in bundle.board:
        idea = context.checked(Idea(id=entry.id, title=entry.title, pitch=entry.pitch))
        activate = entry.id == bundle.active or not conversation.board
        conversation = board.put(conversation, idea, activate=activate)
    return conversation
