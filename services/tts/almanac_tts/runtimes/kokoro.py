"""Kokoro: one model, and a file of style vectors for each voice."""

import json
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from almanac_tts.catalog import VoiceModel
from almanac_tts.runtimes import Sound, Voice, open_session

_RATE = 24_000
_STYLE_SIZE = 256


def load_voices(model: VoiceModel) -> dict[str, Voice]:
    styles = {
        name: np.fromfile(model.fetch(file), dtype=np.float32).reshape(-1, 1, _STYLE_SIZE)
        for name, file in model.voices.items()
    }
    ids = json.loads(model.fetch("tokenizer.json").read_bytes())["model"]["vocab"]
    session = open_session(model.fetch("onnx/model.onnx"))
    return {
        # A name's first letter says whether the voice is American or British.
        name: _KokoroVoice("en" if name.startswith("b") else "en-us", style, ids, session)
        for name, style in styles.items()
    }


@dataclass
class _KokoroVoice:
    language: str
    # One for each length of sentence.
    styles: NDArray[np.float32]
    ids: dict[str, int]
    session: Any

    def say(self, phonemes: str) -> Sound:
        ids = [self.ids[known] for known in phonemes if known in self.ids]
        inputs = {
            "input_ids": np.array([[0, *ids, 0]], dtype=np.int64),
            "style": self.styles[len(ids)],
            "speed": np.ones(1, dtype=np.float32),
        }
        return Sound(self.session.run(None, inputs)[0].ravel(), _RATE)
