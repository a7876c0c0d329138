"""The reader, in this process."""

from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import cached_property
from importlib.resources import files
from threading import Event
from zlib import crc32

import numpy as np

from almanac_contracts.errors import BadInputError, TooLargeError
from almanac_contracts.models import ModelStatus
from almanac_embed import windows
from almanac_embed.catalog import name_of_weights
from almanac_embed.reader import catalog
from almanac_embed.reader.runtime import CrossEncoder
from almanac_serving.cancellation import stop_if_cancelled
from almanac_serving.embeddings.api import well_formed
from almanac_serving.lifecycle import Loader
from almanac_serving.openmp import releasing_openmp_threads
from almanac_serving.settings import Settings
from almanac_serving.weights import fetch

# A caller queues so many at a time, so that a verdict takes turns with a bulk job.
_BATCH = 6


class LocalReader:
    def __init__(self, settings: Settings) -> None:
        self._model = catalog.choose(settings)
        self._loader = Loader(self._model.id, lambda: self._load(self._model.adapter))
        # The adapter forgives added detail, which entailment must not. Loaded on first use.
        self._unadapted = Loader(self._model.id, lambda: self._load(""))
        self._thread = ThreadPoolExecutor(max_workers=1, thread_name_prefix="reader")

    def start(self) -> None:
        self._loader.start()

    def load(self) -> None:
        self._loader.get()

    def status(self) -> ModelStatus:
        return self._loader.status()

    def identity(self) -> str:
        return self._identity

    def read(
        self,
        query: str,
        documents: Sequence[str],
        cancel: Event | None = None,
        *,
        entailment: bool = False,
    ) -> list[float]:
        runtime = self._loader.get()
        if entailment and not runtime.is_entailment:
            raise BadInputError(f"model: {self._model.id} has no `entailment` label.")
        if entailment and self._model.adapter:
            runtime = self._unadapted.get()
        query = well_formed(query)
        if runtime.count_tokens(query) > (most := runtime.window() // 2):
            raise TooLargeError(f"query: the reader takes up to {most} tokens.")
        parts = [
            (number, window.text.removeprefix(query))
            for number, document in enumerate(documents)
            for window in windows.split(well_formed(document), query, runtime)
        ]
        score = releasing_openmp_threads()(runtime.score)
        best = np.full(len(documents), -np.inf)
        for batch in _batches(parts):
            stop_if_cancelled(cancel)
            numbers, texts = zip(*batch, strict=True)
            np.maximum.at(best, list(numbers), self._thread.submit(score, query, texts).result())
        return [float(chance) for chance in 1 / (1 + np.exp(-best))]

    @cached_property
    def _identity(self) -> str:
        if not self._model.adapter:
            return name_of_weights(self._model.id, catalog.SETTING)
        adapter = (files(__package__) / self._model.adapter).read_bytes()
        return f"{catalog.DEFAULT_READER.id}+{crc32(adapter):08x}"

    def _load(self, adapter: str) -> CrossEncoder:
        runtime = CrossEncoder(fetch(self._model.id, catalog.SETTING), adapter)
        runtime.score("A first idea.", ["A first page."])
        return runtime


def _batches(parts: list[tuple[int, str]]) -> Iterator[list[tuple[int, str]]]:
    # Neighbours in length need little padding.
    parts = sorted(parts, key=lambda part: len(part[1]))
    return (parts[at : at + _BATCH] for at in range(0, len(parts), _BATCH))
