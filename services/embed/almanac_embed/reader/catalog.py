"""The reader that both model sets use, and the rule for any other."""

from dataclasses import dataclass, replace

from almanac_serving.settings import Settings

SETTING = "ALMANAC_READER_MODEL"


@dataclass(frozen=True)
class ReaderModel:
    # `repo` or a path, of a cross-encoder with one score or with an `entailment` label.
    id: str
    # A file in this package, from `almanac_cli.fitting.reader`.
    adapter: str = ""
    parameters: int | None = None
    licence: str | None = None


DEFAULT_READER = ReaderModel(
    "cross-encoder/nli-deberta-v3-xsmall", "same-job.safetensors", 71_000_000, "apache-2.0"
)


def choose(settings: Settings) -> ReaderModel:
    """A folder that is named like the default reader is taken for a copy of it."""
    spec = settings.reader_model or DEFAULT_READER.id
    if _name(spec) == _name(DEFAULT_READER.id):
        return replace(DEFAULT_READER, id=spec)
    return ReaderModel(spec)


def _name(spec: str) -> str:
    return spec.rstrip("/").rpartition("/")[2]
