"""The embedder, in this process."""

from collections.abc import Sequence
from functools import cached_property
from threading import Event, Lock
from typing import NamedTuple

import numpy as np
from cachetools import LRUCache

from almanac_contracts.limits import MAX_IDEA_CHARS
from almanac_contracts.models import Embeddings, ModelStatus, TextKind, Vectors
from almanac_embed import catalog, windows
from almanac_embed.batching import Batcher
from almanac_embed.runtimes import Runtime
from almanac_embed.runtimes.opening import open_runtime
from almanac_serving.cancellation import stop_if_cancelled
from almanac_serving.embeddings.api import well_formed
from almanac_serving.lifecycle import Loader
from almanac_serving.settings import Settings

_REMEMBERED_TEXTS = 256
# A call with more texts than this is a bulk job, which would only flush the memory.
_MOST_TEXTS_TO_REMEMBER = 16


class _Loaded(NamedTuple):
    runtime: Runtime
    batcher: Batcher
    dimensions: int


class _Embedded(NamedTuple):
    vector: Vectors
    tokens: int


class LocalEmbedder:
    def __init__(self, settings: Settings) -> None:
        self._model = catalog.choose(settings)
        self._loader = Loader(self._model.id, self._load)
        # Routing and research embed the same message within one turn.
        self._recent: LRUCache[str, _Embedded] = LRUCache(_REMEMBERED_TEXTS)
        self._recent_lock = Lock()

    def start(self) -> None:
        self._loader.start()

    def load(self) -> None:
        self._loader.get()

    def status(self) -> ModelStatus:
        return self._loader.status()

    def identity(self) -> str:
        return self._identity

    def embed(self, texts: Sequence[str], kind: TextKind) -> Vectors:
        return self.embed_metered(texts, kind, Event()).vectors

    def embed_metered(self, texts: Sequence[str], kind: TextKind, cancel: Event) -> Embeddings:
        loaded = self._loader.get()
        prefix = self._prefixes.query if kind == "query" else self._prefixes.document
        memorable = texts if len(texts) <= _MOST_TEXTS_TO_REMEMBER else ()
        keys = {text: prefix + text for text in memorable if len(text) <= MAX_IDEA_CHARS}
        with self._recent_lock:
            done = {text: self._recent[key] for text, key in keys.items() if key in self._recent}
        if new := [text for text in dict.fromkeys(texts) if text not in done]:
            done.update(zip(new, _embed(new, prefix, loaded, cancel), strict=True))
        with self._recent_lock:
            self._recent.update({key: done[text] for text, key in keys.items()})
        vectors = np.array([done[text].vector for text in texts], dtype=np.float32)
        tokens = sum(done[text].tokens for text in texts)
        return Embeddings(vectors.reshape(len(texts), loaded.dimensions), tokens)

    @cached_property
    def _prefixes(self) -> catalog.Prefixes:
        return catalog.prefixes_of(self._model)

    @cached_property
    def _identity(self) -> str:
        return catalog.identity_of(self._model, self._prefixes)

    def _load(self) -> _Loaded:
        runtime = open_runtime(self._model)
        batcher = Batcher(runtime.encode)
        warm_up = batcher.encode(windows.split("A first idea.", self._prefixes.query, runtime))
        return _Loaded(runtime, batcher, dimensions=warm_up.shape[1])


def _embed(texts: Sequence[str], prefix: str, loaded: _Loaded, cancel: Event) -> list[_Embedded]:
    parts = []
    for text in texts:
        stop_if_cancelled(cancel)
        parts.append(windows.split(well_formed(text), prefix, loaded.runtime))
    vectors = loaded.batcher.encode([window for part in parts for window in part], cancel)
    ends = np.cumsum([len(part) for part in parts])
    return [
        _Embedded(windows.pool(part, rows), sum(window.tokens for window in part))
        for part, rows in zip(parts, np.split(vectors, ends[:-1]), strict=True)
    ]
