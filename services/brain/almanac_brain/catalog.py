"""The language models that the Almanac knows, as data."""

import re
from dataclasses import dataclass, replace

from almanac_brain.calls.formats import CallFormat
from almanac_serving.settings import ModelSet, Settings


@dataclass(frozen=True)
class BrainModel:
    id: str
    call_format: CallFormat = "tool-call"
    parameters: int | None = None
    licence: str | None = None
    # The folder in this package of the adapter that it runs with unless another is named.
    shipped_adapter: str | None = None


BRAINS: dict[ModelSet, BrainModel] = {
    "full": BrainModel("openbmb/MiniCPM5-1B", "minicpm", 1_080_000_000, "apache-2.0"),
    "compact": BrainModel(
        "HuggingFaceTB/SmolLM2-360M-Instruct", "tool-call", 362_000_000, "apache-2.0", "mothback"
    ),
}


def choose(settings: Settings) -> BrainModel:
    """The configured model. A copy or a GGUF of a known one inherits its row."""
    spec = settings.brain_model
    if spec is None:
        return BRAINS[settings.models]
    for known in BRAINS.values():
        if is_build_of(spec, known.id):
            return replace(known, id=spec)
    return BrainModel(spec, "minicpm" if "minicpm5" in spec.lower() else "tool-call")


def is_build_of(spec: str, repo: str) -> bool:
    """Whether a repository, file, folder or served name carries the model name of `repo`."""
    return _squashed(repo.rpartition("/")[2]) in _squashed(spec)


def _squashed(name: str) -> str:
    return re.sub(r"[^a-z0-9]", "", name.lower())
