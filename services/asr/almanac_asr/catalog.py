"""The speech models that are known by name."""

from dataclasses import dataclass, replace

from almanac_serving.settings import Settings

SETTING = "ALMANAC_ASR_MODEL"


@dataclass(frozen=True)
class SpeechModel:
    # `repo`, `repo:file.nemo` or a path. A .nemo file runs through NeMo, anything else through
    # transformers.
    id: str
    parameters: int | None = None
    licence: str | None = None


_NEMOTRON = SpeechModel(
    "nvidia/nemotron-speech-streaming-en-0.6b", 600_000_000, "nvidia-open-model-license"
)

COMPACT = SpeechModel("openai/whisper-base", 73_000_000, "apache-2.0")
FULL = replace(_NEMOTRON, id=f"{_NEMOTRON.id}:nemotron-speech-streaming-en-0.6b.nemo")
CATALOG = (COMPACT, FULL, _NEMOTRON, SpeechModel("openai/whisper-tiny", 38_000_000, "apache-2.0"))


def choose(settings: Settings) -> SpeechModel:
    spec = settings.asr_model
    if spec is None:
        return FULL if settings.models == "full" else COMPACT
    return next((model for model in CATALOG if model.id == spec), SpeechModel(spec))
