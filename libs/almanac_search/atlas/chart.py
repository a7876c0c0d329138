"""Where each page of one build lies, and in which cluster."""

import zlib
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Self

import numpy as np
from numpy.typing import NDArray

from almanac_contracts.fields import Cluster
from almanac_contracts.models import Embedder, Vectors
from almanac_contracts.pages import Spot
from almanac_contracts.verdicts import Match
from almanac_index.arrays import pack, unpack
from almanac_index.atlas.layout import Rows, Spots, group, lay_out, place_among, settle, spread
from almanac_index.atlas.naming import name_clusters
from almanac_index.shelf import Entry

_VERSION = 1
# So many pages are laid out and the rest placed among them, which keeps a build linear.
_LANDMARKS = 6_000
_ANCHORS = 20_000
# A map is drawn afresh once this share of its pages has come or changed since it was drawn.
_STALE_SHARE = 0.4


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


def draw_chart(
    entries: Sequence[Entry], embedder: Embedder, cache: Path, previous: Chart | None = None
) -> Chart:
    """Pages that `previous` holds unchanged keep their spot and cluster, until it goes stale."""
    entries = sorted(entries, key=lambda entry: entry.page.page)
    numbers = np.array([entry.page.page for entry in entries], dtype=np.intp)
    digests = np.array([zlib.crc32("\n".join(e.passages).encode()) for e in entries], np.uint32)
    spots = np.zeros((len(entries), 2), dtype=np.float32)
    labels = np.zeros(len(entries), dtype=np.intp)
    late = np.ones(len(entries), dtype=np.bool_)
    if not entries:
        return Chart(numbers, digests, spots, labels, late, np.array([], dtype=np.str_))

    def place_the_rest(known: Rows) -> None:
        rest = np.setdiff1d(np.arange(len(entries)), known)
        if len(rest):
            anchors = known[spread(len(known), _ANCHORS)]
            spots[rest], beside = place_among(
                _vectors(entries, rest), numbers[rest], _vectors(entries, anchors), spots[anchors]
            )
            labels[rest] = labels[anchors[beside]]

    kept = np.array([], dtype=np.intp)
    if previous is not None:
        _, now, then = np.intersect1d(numbers, previous.numbers, return_indices=True)
        unchanged = digests[now] == previous.digests[then]
        kept, then = now[unchanged], then[unchanged]
        spots[kept], labels[kept] = previous.spots[then], previous.labels[then]
        late[kept] = previous.late[then]
        if len(kept):
            place_the_rest(kept)
        if late.mean() <= _STALE_SHARE:
            return Chart(numbers, digests, spots, labels, late, previous.names)

    landmarks = spread(len(entries), _LANDMARKS)
    vectors = _vectors(entries, landmarks)
    spots[landmarks] = lay_out(vectors, spots[landmarks] if len(kept) else None)
    labels[landmarks] = group(vectors, spots[landmarks])
    members = [landmarks[labels[landmarks] == label] for label in np.unique(labels[landmarks])]
    names = name_clusters([[entries[row] for row in rows] for rows in members], embedder, cache)
    place_the_rest(landmarks)
    return Chart(numbers, digests, spots, labels, np.zeros_like(late), np.array(names))


def _vectors(entries: Sequence[Entry], rows: Rows) -> Vectors:
    return np.stack([entries[row].vectors[0] for row in rows], dtype=np.float32)


def _spot(point: Spots) -> Spot:
    return round(float(point[0]), 4), round(float(point[1]), 4)
