"""A way of comparing vectors that discounts what a whole collection has in common.

It is a softened whitening: each of the collection's main directions is shrunk by how much of
the collection lies along it. In a field of crypto projects, "is about crypto" stops counting.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from almanac_contracts.models import Vectors

_DIRECTIONS = 96


def _unit(vectors: Vectors) -> Vectors:
    lengths = np.linalg.norm(vectors, axis=-1, keepdims=True)
    return np.asarray(vectors / np.maximum(lengths, 1e-9), dtype=np.float32)


def main_directions(vectors: Vectors) -> Vectors:
    """Orthogonal rows, each as long as the root mean square of `vectors` along it."""
    few = len(vectors) < vectors.shape[1]
    energy, axes = np.linalg.eigh(vectors @ vectors.T if few else vectors.T @ vectors)
    energy, axes = energy[::-1][:_DIRECTIONS], axes.T[::-1][:_DIRECTIONS]
    rows = axes @ vectors if few else axes * np.sqrt(np.maximum(energy, 0))[:, None]
    return np.asarray(rows / np.sqrt(len(vectors)), dtype=np.float32)


@dataclass(frozen=True)
class Whitener:
    # From `main_directions`.
    directions: Vectors
    # A direction with this much energy is shrunk to 0.71 of its length.
    softness: float

    @cached_property
    def _loss(self) -> Vectors:
        energy = np.maximum((self.directions**2).sum(axis=1), 1e-12)
        loss = (1 - np.sqrt(self.softness / (self.softness + energy))) / energy
        return np.asarray(loss, dtype=np.float32)

    def bend(self, vectors: Vectors) -> Vectors:
        return np.asarray(vectors - (vectors @ self.directions.T * self._loss) @ self.directions)

    def whiten(self, vectors: Vectors) -> Vectors:
        return _unit(self.bend(vectors))
