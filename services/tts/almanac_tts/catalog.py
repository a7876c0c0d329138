"""The speaking models that are known by name, and their voices."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Literal

from almanac_contracts.errors import BadInputError
from almanac_serving.settings import Settings
from almanac_serving.weights import Weights, fetch

SETTING = "ALMANAC_TTS_MODEL"
_OPENAI_HIGH = ("alloy", "coral", "marin", "nova", "sage", "shimmer")
_OPENAI_LOW = ("ash", "ballad", "cedar", "echo", "fable", "onyx", "verse")


@dataclass(frozen=True)
class VoiceModel:
    # A repository or a folder, or one Piper voice's .onnx file.
    id: str
    runtime: Literal["piper", "kokoro"]
    # Each voice's file. The first is the default, and the second, if any, is a lower voice.
    voices: Mapping[str, str]
    parameters: int | None = None
    licence: str | None = None

    def voice(self, asked: str) -> str:
        """Returns the voice meant. One of OpenAI's is its namesake, or else one of like pitch."""
        names = list(self.voices)
        if asked in names:
            return asked
        if asked not in ("default", *_OPENAI_HIGH, *_OPENAI_LOW):
            raise BadInputError(
                f"voice: there is no {asked!r}. Ask for default, {', '.join(names)}, "
                "or one of OpenAI's, such as alloy or onyx."
            )
        alike = names[:2][-1] if asked in _OPENAI_LOW else names[0]
        return next((name for name in names if name.endswith(f"_{asked}")), alike)

    def fetch(self, file: str) -> Path:
        """Returns one of the model's files, which is downloaded if need be."""
        if self.id.endswith(".onnx"):
            return fetch(file, SETTING)
        separator = "/" if Weights.parse(self.id).path else ":"
        return fetch(f"{self.id}{separator}{file}", SETTING)


# Both voices were trained on recordings in the public domain. Most of Piper's others were not.
COMPACT = VoiceModel(
    "rhasspy/piper-voices",
    "piper",
    {name: f"en/en_US/{name}/medium/en_US-{name}-medium.onnx" for name in ("ljspeech", "john")},
    32_000_000,
    "mit",
)
_KOKORO_VOICES = (
    *("af_heart", "am_michael", "af_bella", "af_alloy", "af_nova", "am_echo", "am_onyx"),
    *("bf_emma", "bm_george", "bm_fable"),
)
FULL = VoiceModel(
    "onnx-community/Kokoro-82M-v1.0-ONNX",
    "kokoro",
    {name: f"voices/{name}.bin" for name in _KOKORO_VOICES},
    82_000_000,
    "apache-2.0",
)


def choose(settings: Settings) -> VoiceModel:
    spec = settings.tts_model
    if spec is None:
        return FULL if settings.models == "full" else COMPACT
    if spec.endswith(".onnx"):
        return VoiceModel(spec, "piper", {Path(spec.rpartition(":")[2]).stem: spec})
    return replace(FULL if "kokoro" in spec.lower() else COMPACT, id=spec)
