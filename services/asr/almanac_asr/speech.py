"""Finds the speech in a recording. Given silence or noise, a recogniser invents words."""

from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from importlib.metadata import distribution

import numpy as np
from numpy.typing import NDArray

from almanac_asr.audio import SAMPLE_RATE, Samples
from almanac_serving.lifecycle import TORCH_LOADING
from almanac_serving.openmp import releasing_openmp_threads

# Silero VAD scores 512 samples at a time. Its makers' threshold and shortest speech.
_FRAME = 512
_FRAMES_A_SECOND = SAMPLE_RATE / _FRAME
_THRESHOLD = 0.5
_SHORTEST = round(0.25 * _FRAMES_A_SECOND)
# Kept on either side of speech, for soft beginnings and endings.
_MARGIN = round(0.5 * _FRAMES_A_SECOND)
# Whisper reads 30 seconds at most.
_LONGEST = int(30 * _FRAMES_A_SECOND)
# A distant microphone is turned up, by 30 dB at most.
_MOST_GAIN = 32


@dataclass(frozen=True)
class Stretch:
    """Up to 30 seconds of speech, with its long pauses left out."""

    samples: Samples
    # For each frame, its number in the recording and whether it holds speech.
    places: NDArray[np.intp]
    spoken: NDArray[np.bool_]

    def locate(self, start: float, end: float) -> tuple[float, float]:
        """Returns when a word was said in the recording, from its seconds in this stretch.

        A model counts the silence beside a word as part of it, so only the longest run of speech
        between the two times is kept.
        """
        first = min(round(start * _FRAMES_A_SECOND), len(self.places) - 1)
        within = slice(first, max(round(end * _FRAMES_A_SECOND), first + 1))
        places, spoken = self.places[within], self.spoken[within]
        if spoken.any():
            places = places[spoken]
        run = max(np.split(places, np.flatnonzero(np.diff(places) > _SHORTEST) + 1), key=len)
        return int(run[0]) / _FRAMES_A_SECOND, int(run[-1] + 1) / _FRAMES_A_SECOND


class SpeechFinder:
    def __init__(self) -> None:
        # Importing the package would set torch to one thread for the whole process.
        weights = distribution("silero-vad").locate_file("silero_vad/data/silero_vad.jit")
        with TORCH_LOADING:
            import torch

            self._model = torch.jit.load(str(weights), map_location="cpu")
        # The model keeps state. And ZeroGPU forks its worker from the caller's thread, which hangs
        # the worker if that thread has used OpenMP.
        self._thread = ThreadPoolExecutor(max_workers=1, thread_name_prefix="find speech")

    def stretches(self, samples: Samples) -> list[Stretch]:
        """Returns the speech, cut between words into parts that a model takes."""
        gain = 1 / max(float(np.abs(samples).max()), 1 / _MOST_GAIN)
        frames = np.pad(samples * gain, (0, -len(samples) % _FRAME)).reshape(-1, _FRAME)
        spoken = self._thread.submit(self._chances, frames.ravel()).result() > _THRESHOLD
        if spoken.sum() < _SHORTEST:
            return []
        near_speech = np.convolve(spoken, np.ones(2 * _MARGIN + 1))[_MARGIN:-_MARGIN] > 0
        kept = np.flatnonzero(near_speech)
        parts = np.split(kept, _cuts(frames[kept]))
        return [Stretch(frames[places].ravel(), places, spoken[places]) for places in parts]

    def _chances(self, samples: Samples) -> Samples:
        import torch

        with releasing_openmp_threads(), torch.inference_mode():
            scores = self._model.audio_forward(torch.from_numpy(samples)[None], SAMPLE_RATE)
        chances: Samples = scores[0].numpy()
        return chances


def _cuts(frames: Samples) -> list[int]:
    """Returns the quietest moments at which to cut, leaving no part too long or very short."""
    if len(frames) <= _LONGEST:
        return []
    loudness = np.convolve(np.square(frames).mean(axis=1), np.hanning(_SHORTEST), "same")
    earliest, latest = _LONGEST // 2, min(_LONGEST, len(frames) - _LONGEST // 4)
    at = earliest + int(loudness[earliest:latest].argmin())
    return [at, *(at + later for later in _cuts(frames[at:]))]
