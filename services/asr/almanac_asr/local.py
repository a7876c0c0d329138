"""The transcriber, in this process."""

from collections.abc import Callable, Generator
from contextlib import closing
from threading import Event, Lock
from typing import NamedTuple

import numpy as np

from almanac_asr import catalog
from almanac_asr.audio import SAMPLE_RATE, Samples, decode
from almanac_asr.runtimes import Runtime
from almanac_asr.runtimes.nemo import NemoRuntime
from almanac_asr.runtimes.transformers import open_folder
from almanac_asr.speech import SpeechFinder
from almanac_contracts.models import ModelStatus
from almanac_serving.cancellation import stop_if_cancelled
from almanac_serving.lifecycle import Loader
from almanac_serving.openmp import releasing_openmp_threads
from almanac_serving.settings import Settings
from almanac_serving.weights import fetch

ModelCall = Callable[[list[Samples]], Generator[str, None, None]]


class _Loaded(NamedTuple):
    finder: SpeechFinder
    recognise: ModelCall


class LocalTranscriber:
    def __init__(
        self, settings: Settings, on_gpu: Callable[[ModelCall], ModelCall] | None = None
    ) -> None:
        """`on_gpu`, such as `spaces.GPU`, decorates the model call and nothing else.

        That call may run in a forked worker: what goes in and out pickles, and it keeps no state.
        """
        self._model = catalog.choose(settings)
        self._on_gpu = on_gpu
        self._loader = Loader(self._model.id, self._load)

    def start(self) -> None:
        self._loader.start()

    def load(self) -> None:
        self._loader.get()

    def status(self) -> ModelStatus:
        return self._loader.status()

    def transcribe(self, audio: bytes, cancel: Event | None = None) -> str:
        samples = decode(audio)
        loaded = self._loader.get()
        stretches = loaded.finder.stretches(samples)
        if not stretches:
            return ""
        stop_if_cancelled(cancel)
        words = []
        with releasing_openmp_threads(), closing(loaded.recognise(stretches)) as texts:
            for text in texts:
                stop_if_cancelled(cancel)
                words += text.split()
        return " ".join(words)

    def _load(self) -> _Loaded:
        path = fetch(self._model.id, catalog.SETTING)
        runtime: Runtime = NemoRuntime(path) if path.suffix == ".nemo" else open_folder(path)
        lock = Lock()

        def recognise(stretches: list[Samples]) -> Generator[str, None, None]:
            for speech in stretches:
                with lock:
                    text = runtime.recognise(speech)
                yield text

        finder = SpeechFinder()
        warm_up = np.zeros(SAMPLE_RATE, dtype=np.float32)
        finder.stretches(warm_up)
        if self._on_gpu:
            # There is no GPU to warm up on until a visitor calls.
            return _Loaded(finder, self._on_gpu(recognise))
        runtime.recognise(warm_up)
        return _Loaded(finder, recognise)
