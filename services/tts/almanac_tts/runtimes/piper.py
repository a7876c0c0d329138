"""Piper's voices, each of which is a small model of its own."""

import json
from pathlib import Path

import numpy as np

from almanac_contracts.errors import ModelUnavailableError
from almanac_tts.catalog import SETTING, VoiceModel
from almanac_tts.runtimes import Sound, Voice, open_session

_START, _GAP, _END = "^", "_", "$"


def load_voices(model: VoiceModel) -> dict[str, Voice]:
    return {
        name: _PiperVoice(model.fetch(file), model.fetch(f"{file}.json"))
        for name, file in model.voices.items()
    }


class _PiperVoice:
    def __init__(self, weights: Path, config_file: Path) -> None:
        config = json.loads(config_file.read_bytes())
        if config.get("phoneme_type", "espeak") != "espeak" or config.get("vowel_clusters"):
            raise ModelUnavailableError(
                f"{weights.name} does not read eSpeak NG's plain phonemes. Check {SETTING}."
            )
        self.language: str = config["espeak"]["voice"]
        self._rate: int = config["audio"]["sample_rate"]
        self._ids: dict[str, list[int]] = config["phoneme_id_map"]
        scales = [config["inference"][name] for name in ("noise_scale", "length_scale", "noise_w")]
        self._manner = {"scales": np.array(scales, dtype=np.float32)}
        if config["num_speakers"] > 1:
            self._manner["sid"] = np.zeros(1, dtype=np.int64)
        self._session = open_session(weights)

    def say(self, phonemes: str) -> Sound:
        symbols = _GAP.join([_START, *(known for known in phonemes if known in self._ids), _END])
        ids = np.array([[n for symbol in symbols for n in self._ids[symbol]]], dtype=np.int64)
        inputs = {"input": ids, "input_lengths": np.array([ids.size], dtype=np.int64)}
        samples = self._session.run(None, inputs | self._manner)[0].ravel()
        # Its voices differ widely in loudness.
        return Sound(samples * (0.9 / max(float(np.abs(samples).max()), 0.01)), self._rate)
