"""One map of several fields, in which each keeps its own layout on a plot of its own."""

import math
from collections.abc import Sequence
from typing import TypeVar

from almanac_contracts.fields import Atlas, Cluster, Dot
from almanac_contracts.gaps import Gap
from almanac_contracts.pages import Spot

# The share of a plot's width and height that is left bare on each side.
_VERGE = 0.06

PlacedT = TypeVar("PlacedT", Cluster, Dot)


def in_plot(spot: Spot, plot: int, plots: int) -> Spot:
    """Returns where a spot of one field's own map lies on the map of `plots` fields."""
    columns = math.ceil(math.sqrt(plots))
    row, column = divmod(plot, columns)
    x, y = (_VERGE + (1 - 2 * _VERGE) * axis for axis in spot)
    return round((column + x) / columns, 4), round((row + y) / math.ceil(plots / columns), 4)


def side_by_side(maps: Sequence[Atlas], gaps: Sequence[Gap]) -> Atlas:
    """Returns the fields' maps as one, with clusters numbered through all of them."""
    clusters: list[Cluster] = []
    dots: list[Dot] = []

    def moved(thing: PlacedT, plot: int, **renumbered: int) -> PlacedT:
        return thing.model_copy(update={"spot": in_plot(thing.spot, plot, len(maps)), **renumbered})

    for plot, atlas in enumerate(maps):
        first = max((cluster.id for cluster in clusters), default=-1) + 1
        clusters += [moved(cluster, plot, id=first + cluster.id) for cluster in atlas.clusters]
        dots += [moved(dot, plot, cluster=first + dot.cluster) for dot in atlas.dots]
    field = ",".join(atlas.field for atlas in maps)
    return Atlas(field=field, clusters=tuple(clusters), dots=tuple(dots), gaps=tuple(gaps))
