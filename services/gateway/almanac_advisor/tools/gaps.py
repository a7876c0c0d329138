"""The tool that offers ideas which no page covers."""

from pydantic import Field

from almanac_advisor import board
from almanac_advisor.gaps import GapWriter
from almanac_advisor.replies.brief import Brief
from almanac_advisor.tools.definition import Args, Outcome, Tool, TurnContext, Working
from almanac_advisor.words import counted, quoted, sentence
from almanac_contracts.cards import GapsCard
from almanac_contracts.conversations import Conversation, Shown
from almanac_contracts.gaps import GapQuery
from almanac_contracts.limits import MAX_GAPS, MAX_IDEA_CHARS

_GAPS_REMEMBERED = 200
_NAMED = 5


class WhitespaceArgs(Args):
    for_: str | None = Field(
        None, alias="for", max_length=MAX_IDEA_CHARS, description="An idea to stay close to."
    )
    n: int = Field(3, ge=1, le=MAX_GAPS)


def _brief(card: GapsCard) -> Brief:
    near = " nearby" if card.for_idea else ""
    if not card.gaps:
        return Brief(f"I found no new blank page{near}. Pitch me a variation and I will check it.")
    titles = (f"{n}. {quoted(gap.title)}" for n, gap in enumerate(card.gaps[:_NAMED], start=1))
    return Brief(
        f"I found {counted(len(card.gaps), 'blank page')}{near}: {', '.join(titles)}. "
        f"The first: {sentence(card.gaps[0].pitch)} "
        "Say “save the first one” to keep it, or “write bolder” for more."
    )


def _whitespace(context: TurnContext, args: WhitespaceArgs) -> Working:
    builder, pack = context.conversation, context.view.pack
    entry = board.idea_called(builder.board, args.for_) if args.for_ else None
    goals = [prize.name for prize in pack.prizes if prize.id in builder.goals]
    query = GapQuery(
        n=args.n,
        for_idea=entry.pitch if entry else args.for_ or None,
        leanings=(*filter(None, (builder.profile.preferences, builder.profile.skills)), *goals),
        seed=builder.session_id,
        seen=builder.gaps_seen,
    )
    gaps = yield from GapWriter(context.view, context.brain).find(query)
    card = GapsCard(gaps=tuple(gaps), for_idea=query.for_idea)

    def change(latest: Conversation) -> Conversation:
        seen = (*latest.gaps_seen, *(gap.title for gap in card.gaps))[-_GAPS_REMEMBERED:]
        return latest.model_copy(update={"shown": Shown(gaps=card.gaps), "gaps_seen": seen})

    return Outcome(card, _brief(card), change)


FIND_WHITESPACE = Tool(
    "find_whitespace",
    "Suggest ideas that nobody in the field has built.",
    WhitespaceArgs,
    GapsCard,
    _whitespace,
    button="Write bolder.",
    offer="look for something unwritten",
)
