"""The embedding models that are known by name, and the rule for all others."""

import hashlib
import json
from dataclasses import dataclass, replace
from pathlib import Path

from almanac_serving.settings import Settings
from almanac_serving.weights import Weights, fetch

SETTING = "ALMANAC_EMBED_MODEL"


@dataclass(frozen=True)
class Prefixes:
    """What a model was trained to see before each kind of text."""

    query: str = ""
    document: str = ""


@dataclass(frozen=True)
class EmbedModel:
    # `repo`, `repo:file.gguf` or a path. Its ending picks the runtime.
    id: str
    # None stands for those in the model's own config.
    prefixes: Prefixes | None = None
    parameters: int | None = None
    licence: str | None = None
    # Layers after the pooling that a GGUF must hold. llama.cpp runs without them, and says nothing.
    dense_layers: tuple[str, ...] = ()


_GEMMA = Prefixes(query="task: search result | query: ", document="title: none | text: ")

COMPACT = EmbedModel(
    "sentence-transformers/all-mpnet-base-v2", Prefixes(), 109_000_000, "apache-2.0"
)
FULL = EmbedModel(
    "ggml-org/embeddinggemma-300M-GGUF:embeddinggemma-300M-Q8_0.gguf",
    _GEMMA,
    308_000_000,
    "gemma",
    dense_layers=("dense_2", "dense_3"),
)
CATALOG = (
    COMPACT,
    FULL,
    # Fields have been built with this one. By its size it lacks the dense layers:
    # https://github.com/ggml-org/llama.cpp/issues/18677
    replace(
        FULL,
        id="ggml-org/embeddinggemma-300m-qat-q8_0-GGUF:embeddinggemma-300m-qat-Q8_0.gguf",
        dense_layers=(),
    ),
    EmbedModel("sentence-transformers/all-MiniLM-L6-v2", Prefixes(), 23_000_000, "apache-2.0"),
    # Its prefixes are in its model card only.
    EmbedModel("intfloat/e5-small-v2", Prefixes("query: ", "passage: "), 33_000_000, "mit"),
)


def choose(settings: Settings) -> EmbedModel:
    spec = settings.embed_model
    if spec is None:
        return FULL if settings.models == "full" else COMPACT
    asked = Weights.parse(spec)
    for model in CATALOG:
        known = Weights.parse(model.id)
        if spec in (model.id, known.repo):
            return model
        # The same model at another revision, or a copy of its file.
        if asked.file == known.file and (asked.is_gguf or asked.repo == known.repo):
            return replace(model, id=spec)
    return EmbedModel(spec, Prefixes() if asked.is_gguf else None)


def prefixes_of(model: EmbedModel) -> Prefixes:
    if model.prefixes is not None:
        return model.prefixes
    config = fetch(model.id, SETTING) / "config_sentence_transformers.json"
    own = json.loads(config.read_bytes()) if config.is_file() else {}
    prompts: dict[str, str] = own.get("prompts") or {}
    default = prompts.get(own.get("default_prompt_name") or "", "")
    # The names under which sentence-transformers looks for a document's prompt.
    documents = [prompts.get(name) for name in ("document", "passage", "corpus")]
    return Prefixes(prompts.get("query") or default, next(filter(None, documents), default))


def identity_of(model: EmbedModel, prefixes: Prefixes) -> str:
    """Returns the name stored with every index, which changes with the weights or the prefixes."""
    name = name_of_weights(model.id, SETTING)
    if prefixes == Prefixes():
        return name
    both = f"{prefixes.query}\0{prefixes.document}"
    return f"{name}#{hashlib.sha256(both.encode()).hexdigest()[:8]}"


def name_of_weights(spec: str, setting: str) -> str:
    """Returns a repository's name, or a path's last part with a digest of what it holds."""
    if not Weights.parse(spec).path:
        return spec
    path = fetch(spec, setting)
    return f"{path.name}@{_digest_of_weights(path)}"


def _digest_of_weights(path: Path) -> str:
    """A path says nothing of what is there: it may be another model tomorrow."""
    files = [path] if path.is_file() else [*path.rglob("*.safetensors"), *path.rglob("*.bin")]
    digest = hashlib.sha256()
    for file in sorted(files):
        with file.open("rb") as weights:
            digest.update(hashlib.file_digest(weights, "sha256").digest())
    return digest.hexdigest()[:12]
