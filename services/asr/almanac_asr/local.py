"""The transcriber, in this process."""

from collections.abc import Callable, Generator
from contextlib import closing, nullcontext
from threading import Event, Lock
from typing import NamedTuple

import numpy as np

from almanac_asr import catalog
from almanac_asr.audio import SAMPLE_RATE, Samples, decode
from almanac_asr.runtimes import Runtime, Token
from almanac_asr.runtimes.nemo import NemoRuntime
from almanac_asr.runtimes.transformers import open_folder
from almanac_asr.speech import SpeechFinder
from almanac_asr.timing import timed_words
from almanac_contracts.audio import Listening, Passage, Transcriber
from almanac_contracts.models import ModelStatus
from almanac_serving.cancellation import stop_if_cancelled
from almanac_serving.lifecycle import Loader
from almanac_serving.openmp import releasing_openmp_threads
from almanac_serving.settings import Settings
from almanac_serving.weights import fetch

ModelCall = Callable[[list[Samples], Listening], Generator[list[Token], None, None]]


class _Loaded(NamedTuple):
    finder: SpeechFinder
    runtime: Runtime
    recognise: ModelCall


class LocalTranscriber(Transcriber):
    def __init__(
        self, settings: Settings, on_gpu: Callable[[ModelCall], ModelCall] | None = None
    ) -> None:
        """`on_gpu`, such as `spaces.GPU`, decorates the model call and nothing else.

        That call may run in a forked worker: what goes in and out pickles, and it keeps no state.
        """
        self._model = catalog.choose(settings)
        self._on_gpu = on_gpu
        # A runtime takes one call at a time. Each forked worker has a copy of its own.
        self._turn = nullcontext() if on_gpu else Lock()
        self._loader = Loader(self._model.id, self._load)

    def start(self) -> None:
        self._loader.start()

    def load(self) -> None:
        self._loader.get()

    def status(self) -> ModelStatus:
        return self._loader.status()

    def listen(self, audio: bytes, how: Listening, cancel: Event) -> Generator[Passage, None, None]:
        samples = decode(audio)
        seconds = len(samples) / SAMPLE_RATE
        loaded = self._loader.get()
        loaded.runtime.check(how)
        stop_if_cancelled(cancel)
        stretches = loaded.finder.stretches(samples)
        if not stretches:
            yield Passage(text="", recording_seconds=seconds)
            return
        speech = [stretch.samples for stretch in stretches]
        with releasing_openmp_threads(), closing(loaded.recognise(speech, how)) as heard:
            for stretch in stretches:
                with self._turn:
                    stop_if_cancelled(cancel)
                    tokens = next(heard)
                yield Passage(
                    text=" ".join("".join(token.text for token in tokens).split()),
                    words=timed_words(tokens, stretch, seconds) if how.timed else (),
                    recording_seconds=seconds,
                )
            # ZeroGPU keeps its worker for the next call only if this one ran to its end.
            next(heard, None)

    def _load(self) -> _Loaded:
        path = fetch(self._model.id, catalog.SETTING)
        runtime: Runtime = NemoRuntime(path) if path.suffix == ".nemo" else open_folder(path)

        def recognise(speech: list[Samples], how: Listening) -> Generator[list[Token], None, None]:
            for samples in speech:
                yield runtime.recognise(samples, how)

        finder = SpeechFinder()
        warm_up = np.zeros(SAMPLE_RATE, dtype=np.float32)
        finder.stretches(warm_up)
        if self._on_gpu:
            # There is no GPU to warm up on until a visitor calls.
            return _Loaded(finder, runtime, self._on_gpu(recognise))
        runtime.recognise(warm_up, Listening())
        return _Loaded(finder, runtime, recognise)
