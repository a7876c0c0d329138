"""Geometry: from page vectors to spots on the unit square, and to clusters."""

import math

import numpy as np
from numpy.typing import NDArray

from almanac_contracts.models import Vectors

Spots = NDArray[np.float32]
Rows = NDArray[np.intp]

_MARGIN = 0.04
_NEIGHBOURS = 5
_BLOCK = 512
_MAX_CLUSTERS = 30
# Neighbours this close on the map count as one neighbourhood.
_REACH = 0.05
_GOLDEN_ANGLE = math.pi * (3 - math.sqrt(5))


def spread(count: int, limit: int) -> Rows:
    """At most `limit` evenly spaced rows."""
    return np.linspace(0, count - 1, min(count, limit)).astype(np.intp)


def lay_out(vectors: Vectors, earlier: Spots | None = None) -> Spots:
    """t-SNE. Given `earlier` spots, it starts from them and is turned to match them."""
    if len(vectors) < 4:
        return 0.5 + 0.25 * _directions(np.arange(len(vectors)))
    # Only a build needs these, and they take a second to import.
    from scipy.linalg import orthogonal_procrustes
    from sklearn.manifold import TSNE

    # Identical pages would leave t-SNE nothing to divide by.
    noise = np.random.default_rng(0).normal(0, 1e-5, vectors.shape).astype(np.float32)
    spots = TSNE(
        perplexity=min(30, len(vectors) / 4, max(8, len(vectors) / 40)),
        init="pca" if earlier is None else (earlier - 0.5) * 20,
        early_exaggeration=12 if earlier is None else 1,
        max_iter=600,
        angle=0.7,
        random_state=0,
    ).fit_transform(vectors + noise)
    if earlier is not None:
        spots = spots @ orthogonal_procrustes(spots - spots.mean(0), earlier - earlier.mean(0))[0]
    spots -= (spots.min(0) + spots.max(0)) / 2
    fitted: Spots = 0.5 + spots / np.abs(spots).max() * (0.5 - _MARGIN)
    return fitted.astype(np.float32)


def group(vectors: Vectors, spots: Spots) -> Rows:
    """A cluster for each row, from 0 up. Clusters agree in meaning and lie together on the map."""
    count = min(round(math.sqrt(len(vectors)) * 1.35), len(vectors) // 4, _MAX_CLUSTERS)
    if count < 2:
        return np.zeros(len(vectors), dtype=np.intp)
    from sklearn.cluster import KMeans

    halves = [part - part.mean(0) for part in (vectors, spots)]
    features = np.hstack([half / (np.linalg.norm(half) or 1) for half in halves])
    labels = KMeans(count, n_init=4, random_state=0).fit_predict(features)
    return np.unique(labels, return_inverse=True)[1]


def settle(spots: Spots, weights: NDArray[np.float32]) -> tuple[Spots, Rows]:
    """For each row of weighted neighbours: a spot among them, and which of them it lies beside.

    Their mean could fall on empty ground between two regions, so the heaviest neighbourhood wins.
    """
    apart = np.linalg.norm(spots[:, :, None] - spots[:, None], axis=-1)
    pull = weights[:, None] * (apart < _REACH)
    beside = (pull.sum(-1) + weights).argmax(-1)
    pull = pull[np.arange(len(spots)), beside]
    return (pull[..., None] * spots).sum(1) / pull.sum(1, keepdims=True), beside


def place_among(
    vectors: Vectors, numbers: Rows, anchors: Vectors, anchor_spots: Spots
) -> tuple[Spots, Rows]:
    """A spot for each vector among its nearest anchors, and the anchor that it lies beside."""
    spots = np.empty((len(vectors), 2), dtype=np.float32)
    beside = np.empty(len(vectors), dtype=np.intp)
    count = min(_NEIGHBOURS, len(anchors))
    # Weights go by rank, since cosines mean something different for each embedder.
    by_rank = 1 / np.arange(1, count + 1, dtype=np.float32)
    for start in range(0, len(vectors), _BLOCK):
        block = slice(start, start + _BLOCK)
        distance = -(vectors[block] @ anchors.T)
        nearest = np.argpartition(distance, count - 1)[:, :count]
        nearest = np.take_along_axis(nearest, np.take_along_axis(distance, nearest, 1).argsort(), 1)
        spots[block], pick = settle(anchor_spots[nearest], np.broadcast_to(by_rank, nearest.shape))
        beside[block] = nearest[np.arange(len(nearest)), pick]
    # A step aside, so that no dot hides another.
    spots += _directions(numbers) * 0.2 / math.sqrt(max(len(anchors), 100))
    return spots.clip(0, 1), beside


def _directions(numbers: Rows) -> Spots:
    angles = numbers * _GOLDEN_ANGLE
    return np.stack([np.cos(angles), np.sin(angles)], axis=1).astype(np.float32)
