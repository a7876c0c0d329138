"""What the engine asks of the three models, wherever they run."""

from collections.abc import Generator, Sequence
from threading import Event
from typing import Literal, NamedTuple, Protocol

import numpy as np
from numpy.typing import NDArray
from pydantic import JsonValue

from almanac_contracts.base import Value

Vectors = NDArray[np.float32]
TextKind = Literal["query", "document"]
ModelState = Literal["loading", "ready", "down"]


class ModelStatus(Value):
    id: str
    state: ModelState
    detail: str | None = None


class Embedder(Protocol):
    def status(self) -> ModelStatus:
        """Never waits for the model and never raises."""

    def identity(self) -> str:
        """Names the vector space. Vectors of two identities are never compared."""

    def embed(self, texts: Sequence[str], kind: TextKind) -> Vectors:
        """One unit row a text. Waits for a model that is loading, and cuts no text short."""


class Embeddings(NamedTuple):
    vectors: Vectors
    tokens: int


class MeteredEmbedder(Embedder, Protocol):
    """An embedder that can stand behind `/v1/embeddings`."""

    def embed_metered(self, texts: Sequence[str], kind: TextKind, cancel: Event) -> Embeddings:
        """`embed`, with the number of tokens read. Setting `cancel` stops it between batches."""


class ToolSpec(Value):
    name: str
    description: str = ""
    parameters: dict[str, JsonValue] = {}


class ToolCall(Value):
    name: str
    arguments: dict[str, JsonValue] = {}


class ChatMessage(Value):
    role: Literal["system", "user", "assistant", "tool"]
    content: str = ""
    tool_calls: tuple[ToolCall, ...] = ()


class BrainRequest(Value):
    messages: tuple[ChatMessage, ...]
    tools: tuple[ToolSpec, ...] = ()
    # Constrain decoding to one call of one of `tools`, where the runtime can.
    require_tool: bool = False
    max_tokens: int = 128
    temperature: float = 0.7
    top_p: float = 0.95
    repetition_penalty: float = 1.0
    stop: tuple[str, ...] = ()
    seed: int | None = None


class TextDelta(Value):
    text: str


class Finish(Value):
    reason: Literal["stop", "length", "tool_calls", "cancelled"]
    prompt_tokens: int = 0
    completion_tokens: int = 0


BrainOutput = TextDelta | ToolCall | Finish


class Brain(Protocol):
    def status(self) -> ModelStatus:
        """Never waits for the model and never raises."""

    def is_tuned(self) -> bool:
        """Whether it runs an `almanac train` adapter, and so takes the short prompts."""

    def count_tokens(self, text: str) -> int:
        """By the model's own tokenizer."""

    def stream(self, request: BrainRequest, cancel: Event) -> Generator[BrainOutput, None, None]:
        """Text as it is written, parsed tool calls, then one `Finish`.

        Setting `cancel`, or closing the generator, stops the model.
        """
