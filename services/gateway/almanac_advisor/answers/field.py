"""Look-ups about the whole field."""

from math import dist

from almanac_advisor.replies.brief import Brief
from almanac_advisor.tools.definition import TurnContext
from almanac_advisor.words import counted

_THEMES = 4


def themes(context: TurnContext) -> Brief:
    view = context.view
    atlas = view.atlas()
    lines, cited = [], []
    for cluster in sorted(atlas.clusters, key=lambda cluster: -cluster.size)[:_THEMES]:
        dots = (dot for dot in atlas.dots if dot.cluster == cluster.id)
        typical = min(dots, key=lambda dot: dist(dot.spot, cluster.spot))
        cited.append(view.page(typical.page, typical.field).ref())
        lines.append(f"{cluster.name}, with {cluster.size:,}, such as {context.cite(cited[-1])}")
    held = f"This field holds {counted(view.info.pages, 'page')}."
    return Brief(f"{held} Its largest themes: {'; '.join(lines)}." if lines else held, tuple(cited))


def winners(context: TurnContext) -> Brief:
    won = [page.ref() for page in context.view.pages() if page.winner]
    if not won:
        return Brief("I have no record of any winner: no page in this field is marked as one.")
    lead = f"I have {counted(len(won), 'winner')} on record, beginning with {context.cite(*won)}."
    return Brief(lead, tuple(won[:3]))
