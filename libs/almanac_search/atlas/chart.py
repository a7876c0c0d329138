"""Where each page of one build lies, and in which cluster."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np
from numpy.typing import NDArray

from almanac_contracts.fields import Cluster
from almanac_contracts.pages import Spot
from almanac_contracts.verdicts import Match
from almanac_search.arrays import pack, unpack
from almanac_search.atlas.layout import Rows, Spots, settle

_VERSION = 1


@dataclass(frozen=True, eq=False)
class Chart:
    """Row by row, in page order."""

    numbers: Rows
    digests: NDArray[np.uint32]
    spots: Spots
    labels: Rows
    # Whether a page came or changed after the map was drawn.
    late: NDArray[np.bool_]
    names: NDArray[np.str_]

    @cached_property
    def clusters(self) -> tuple[Cluster, ...]:
        """Largest first."""
        found = [
            Cluster(id=label, name=name, size=len(spots), spot=_spot(np.median(spots, axis=0)))
            for label, name in enumerate(self.names.tolist())
            if len(spots := self.spots[self.labels == label])
        ]
        return tuple(sorted(found, key=lambda cluster: -cluster.size))

    def locate(self, page: int) -> tuple[int, Spot]:
        """The cluster and spot of a page that is not blank."""
        return int(self.labels[self._rows[page]]), _spot(self.spots[self._rows[page]])

    def place(self, closest: Sequence[Match]) -> Spot | None:
        """The spot of an idea, given this field's closest pages, best first."""
        rows = [self._rows[match.page] for match in closest if match.page in self._rows]
        if not rows:
            return None
        weights = (1 / np.arange(1, len(rows) + 1) ** 2).astype(np.float32)
        return _spot(settle(self.spots[rows][None], weights[None])[0][0])

    @cached_property
    def _rows(self) -> dict[int, int]:
        return {number: row for row, number in enumerate(self.numbers.tolist())}

    def to_bytes(self) -> bytes:
        return pack(_VERSION, **{name: getattr(self, name) for name in self.__dataclass_fields__})

    @classmethod
    def from_bytes(cls, data: bytes) -> Self:
        return cls(**unpack(data, _VERSION, "map"))


def _spot(point: Spots) -> Spot:
    return round(float(point[0]), 4), round(float(point[1]), 4)
