"""Takes in an exported conversation. Anyone can edit one, so only the builder's words count."""

from dataclasses import replace

from almanac_advisor import board
from almanac_advisor.tools.builder import MAX_PROFILE_CHARS
from almanac_advisor.tools.definition import Desk
from almanac_advisor.words import clip
from almanac_contracts.cards import Idea
from almanac_contracts.conversations import Conversation
from almanac_contracts.plans import Profile


def restore(bundle: Conversation, blank: Desk) -> Conversation:
    """Fills a blank conversation. Every idea is checked again, and no card is kept."""
    said = {name: clip(value, MAX_PROFILE_CHARS) for name, value in bundle.profile if value}
    known = {prize.id for prize in blank.view.pack.prizes}
    turns = [
        turn.model_copy(update={"id": str(number), "card": None, "imported": True})
        for number, turn in enumerate(bundle.turns)
    ]
    conversation = blank.conversation.model_copy(
        update={
            "profile": Profile(**said),
            "goals": tuple(goal for goal in dict.fromkeys(bundle.goals) if goal in known),
            "turns": tuple(turns),
        }
    )
    desk = replace(blank, conversation=conversation)
    for entry in bundle.board:
        idea = desk.checked(Idea(id=entry.id, title=entry.title, pitch=entry.pitch))
        activate = entry.id == bundle.active or not conversation.board
        conversation = board.put(conversation, idea, activate=activate)
    return conversation
