"""The tools that note who the builder is and what they aim for."""

from typing import Annotated, Literal

from pydantic import Field

from almanac_advisor.prizes import prizes_named
from almanac_advisor.replies.brief import Brief
from almanac_advisor.seal.builder import Builder
from almanac_advisor.seal.hours import stated_hours
from almanac_advisor.tools.definition import Args, Outcome, Tool, TurnContext
from almanac_advisor.words import listing, quoted
from almanac_contracts.cards import GoalsCard, ProfileCard
from almanac_contracts.conversations import Conversation
from almanac_contracts.errors import BadInputError
from almanac_contracts.plans import GoalNeeds, Profile

MAX_PROFILE_CHARS = 500
MAX_GOALS = 50


class ProfileArgs(Args):
    field: Literal["skills", "time", "preferences", "constraints"]
    value: str = Field(max_length=MAX_PROFILE_CHARS, description="Empty to clear it.")
    time: str | None = Field(
        None, max_length=MAX_PROFILE_CHARS, description="Their time, if they gave that too."
    )


class GoalsArgs(Args):
    goals: list[Annotated[str, Field(max_length=200)]] = Field(
        max_length=MAX_GOALS, description="Every track, prize and badge that they now aim for."
    )


def _update_profile(context: TurnContext, args: ProfileArgs) -> Outcome:
    noted = ({"time": args.time} if args.time else {}) | {args.field: args.value or None}

    def change(latest: Conversation) -> Conversation:
        return latest.model_copy(update={"profile": latest.profile.model_copy(update=noted)})

    lead = (
        f"Noted under {args.field}: {quoted(args.value)}."
        if args.value
        else f"I have struck out your {args.field}."
    )
    if time := noted.get("time"):
        hours = Builder.of(Profile(time=time), (), context.view.pack).hours
        lead += (
            f" I make that {hours:g} working {'hour' if hours == 1 else 'hours'}."
            if stated_hours(time)
            else f" I cannot count that in hours, so a plan will take {hours:g}."
        )
    card = ProfileCard(profile=change(context.conversation).profile, field=args.field)
    return Outcome(card, Brief(lead), change)


def _goals_lead(card: GoalsCard, context: TurnContext) -> str:
    dropped = set(context.conversation.goals) - {goal.id for goal in card.goals}
    lines = [
        f"You are aiming for {listing([goal.name for goal in card.goals])}."
        if card.goals
        else "You have no goals set."
    ]
    if names := [prize.name for prize in context.view.pack.prizes if prize.id in dropped]:
        lines.append(f"I have struck out {listing(names)}.")
    if card.unknown:
        lines.append(f"This event has no {listing(map(quoted, card.unknown), 'or')}.")
    if card.goals:
        lines.append("Your plan will list what that takes.")
    return " ".join(lines)


def _set_goals(context: TurnContext, args: GoalsArgs) -> Outcome:
    prizes = context.view.pack.prizes
    found = {name: prizes_named(prizes, name) for name in args.goals}
    chosen = {prize.id: GoalNeeds.of(prize) for named in found.values() for prize in named}
    unknown = tuple(name for name, named in found.items() if not named)
    if unknown and not chosen:
        if not prizes:
            raise BadInputError("This event lists no tracks or goals to aim for.")
        raise BadInputError(
            f"I find no goal in {quoted(unknown[0])}, so yours stay as they were. "
            f"Which do you mean: {listing([prize.name for prize in prizes], 'or')}?"
        )
    card = GoalsCard(goals=tuple(chosen.values()), unknown=unknown)
    return Outcome(
        card,
        Brief(_goals_lead(card, context)),
        lambda latest: latest.model_copy(update={"goals": tuple(chosen)}),
    )


UPDATE_PROFILE = Tool(
    "update_profile",
    "Note the builder's skills, time, preferences or constraints.",
    ProfileArgs,
    ProfileCard,
    _update_profile,
    button="Note this about me.",
    offer="note that about you",
)
SET_GOALS = Tool(
    "set_goals",
    "Choose the tracks, prizes and badges to aim for.",
    GoalsArgs,
    GoalsCard,
    _set_goals,
    button="Set my goals.",
    offer="change your goals",
)
