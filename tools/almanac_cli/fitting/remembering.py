"""Keeps the embedder's vectors in a file, so that a second fit costs seconds."""

import pickle
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from almanac_contracts.models import TextKind, Vectors
from almanac_embed.local import LocalEmbedder
from almanac_serving.settings import Settings


class RememberingEmbedder(LocalEmbedder):
    def __init__(self, path: Path) -> None:
        super().__init__(Settings(models="compact"))
        self._path = path
        self._known: dict[tuple[TextKind, str], Vectors] = (
            pickle.loads(path.read_bytes()) if path.exists() else {}
        )

    def embed(self, texts: Sequence[str], kind: TextKind) -> Vectors:
        if new := list({text for text in texts if (kind, text) not in self._known}):
            vectors = super().embed(new, kind)
            self._known.update({(kind, t): v for t, v in zip(new, vectors, strict=True)})
        return np.stack([self._known[kind, text] for text in texts])

    def save(self) -> None:
        self._path.write_bytes(pickle.dumps(self._known))
