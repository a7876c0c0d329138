"""Questions about other teams, answered from their claims."""

from almanac_advisor.claims.wording import telling_of
from almanac_advisor.replies.brief import Brief
from almanac_advisor.tools.definition import TurnContext
from almanac_advisor.words import stems

_ASKING = """anybody build can could experience find good help join know knows look member need
partner people person somebody someone team teammate use want work"""
_OFF = "Claims are off here, so I know of no team. Best ask in the event's own chat."
_HOW = "Press “Claim it” on your idea's page, and say what help you want and how to reach you."


def teammates(message: str, context: TurnContext) -> Brief:
    if not context.event.claims.is_open:
        return Brief(_OFF)
    asking = context.event.rivals.wanting(message, context.view, context.conversation.session_id)
    skills = stems(message) - stems(_ASKING)
    advice = Brief(f"To be found yourself: {_HOW[0].lower()}{_HOW[1:]}")
    if named := [claim for claim in asking if skills & stems(f"{claim.wants} {claim.pitch}")]:
        return telling_of(named, "These teams speak of that, and want company.", advice)
    if asking:
        opening = "No team's claim names that. " if skills else ""
        return telling_of(asking, f"{opening}These teams are looking for people.", advice)
    return Brief(f"No team has asked for company yet. {advice.lead}")


def announcing(context: TurnContext) -> Brief:
    """A claim is public, so only the builder's own press of its button makes or ends one."""
    if not context.event.claims.is_open:
        return Brief(_OFF)
    return Brief(
        f"A claim tells other teams what you are building. {_HOW} "
        "Nobody sees your idea until then, and you can withdraw it on the same page."
    )
