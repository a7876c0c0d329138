"""Keeps the models' answers in files, so that a second fit costs seconds."""

import json
import pickle
from collections.abc import Sequence
from pathlib import Path
from threading import Event

import numpy as np

from almanac_contracts.models import Brain, Reader, TextKind, Vectors
from almanac_embed.local import LocalEmbedder
from almanac_search.verdict.opinion import Ask
from almanac_serving.settings import Settings


class RememberingEmbedder(LocalEmbedder):
    def __init__(self, work: Path) -> None:
        path = work / "vectors.pickle"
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


def remembering(ask: Ask, model: Reader | Brain, work: Path) -> Ask:
    """Returns `ask`, with each answer added to a file as it comes."""
    path, identity = work / "answers.jsonl", model.identity()
    lines = path.read_bytes().splitlines() if path.exists() else []
    known = {tuple(key): odds for *key, odds in map(json.loads, lines)}

    def ask_once(idea: str, pages: Sequence[str], cancel: Event) -> list[float]:
        if new := [page for page in pages if (identity, idea, page) not in known]:
            with path.open("a") as file:
                for page, odds in zip(new, ask(idea, new, cancel), strict=True):
                    known[identity, idea, page] = odds
                    file.write(json.dumps([identity, idea, page, odds]) + "\n")
        return [known[identity, idea, page] for page in pages]

    return ask_once
