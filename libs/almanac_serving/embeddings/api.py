"""The shapes of `/v1/embeddings`: OpenAI's, with `input_type` and `identity` added."""

import base64
from typing import Annotated, Literal

import numpy as np
from pydantic import ConfigDict, Field, field_validator

from almanac_contracts.base import Value
from almanac_contracts.models import TextKind, Vectors
from almanac_serving.openai import DEFAULT_MODEL

MAX_INPUTS = 2048
_LITTLE_ENDIAN_FLOATS = "<f4"


class EmbeddingRequest(Value):
    model_config = ConfigDict(
        json_schema_extra={
            "examples": [{"model": "default", "input": ["receipts to JSON"], "input_type": "query"}]
        }
    )

    input: str | Annotated[list[str], Field(min_length=1, max_length=MAX_INPUTS)] = Field(
        description="Text of any length. One longer than the model's window is read in parts."
    )
    model: str = DEFAULT_MODEL
    encoding_format: Literal["float", "base64"] | None = None
    input_type: TextKind = Field("document", description="Picks the model's prefix.")
    dimensions: int | None = Field(
        None, ge=1, description="Keeps the first so many, and scales them to unit length again."
    )

    @field_validator("input", mode="before")
    @classmethod
    def _text_only(cls, given: object) -> object:
        if isinstance(given, list):
            if not 1 <= len(given) <= MAX_INPUTS:
                raise ValueError(f"send 1 to {MAX_INPUTS} texts a request")
            if not isinstance(given[0], str):
                raise ValueError(
                    "send text: token ids belong to another model's vocabulary. With LangChain's "
                    "OpenAIEmbeddings, pass check_embedding_ctx_length=False"
                )
        return given


class Embedding(Value):
    object: Literal["embedding"] = "embedding"
    index: int
    embedding: list[float] | str


class Usage(Value):
    prompt_tokens: int
    total_tokens: int


class VectorSpace(Value):
    identity: str = Field(description="Vectors are comparable only when this is equal.")


class EmbeddingList(VectorSpace):
    object: Literal["list"] = "list"
    model: str
    data: list[Embedding]
    usage: Usage


def well_formed(text: str) -> str:
    """Files and command lines can carry half a surrogate pair, which no tokenizer accepts."""
    return text.encode(errors="replace").decode()


def to_base64(vector: Vectors) -> str:
    return base64.b64encode(vector.astype(_LITTLE_ENDIAN_FLOATS).tobytes()).decode()


def to_vector(embedding: list[float] | str) -> Vectors:
    if isinstance(embedding, str):
        return np.frombuffer(base64.b64decode(embedding), _LITTLE_ENDIAN_FLOATS)
    return np.array(embedding, dtype=np.float32)
