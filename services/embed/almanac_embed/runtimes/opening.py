"""Picks the runtime for an embedding model."""

from collections.abc import Callable
from pathlib import Path

from almanac_embed.catalog import SETTING, EmbedModel
from almanac_embed.runtimes import Runtime
from almanac_embed.runtimes.llama import open_gguf
from almanac_embed.runtimes.sentence_transformers import SentenceTransformersRuntime
from almanac_serving.weights import fetch

# By the ending of the weights' file. Anything else goes to sentence-transformers.
RUNTIMES: dict[str, Callable[[Path, EmbedModel], Runtime]] = {
    ".gguf": open_gguf,
}


def open_runtime(model: EmbedModel) -> Runtime:
    path = fetch(model.id, SETTING)
    opener = RUNTIMES.get(path.suffix.lower())
    return opener(path, model) if opener else SentenceTransformersRuntime(path)
