"""What is remembered of a conversation, and where."""

from collections.abc import Callable
from datetime import datetime
from typing import Literal, Protocol

from pydantic import JsonValue

from almanac_contracts.base import Value
from almanac_contracts.cards import Idea
from almanac_contracts.events import CardEvent, Correction
from almanac_contracts.plans import Profile


class Trace(Value):
    routed_by: str
    tool: str | None = None
    args: dict[str, JsonValue] = {}
    # How far down the degradation ladder the turn went.
    rung: str
    timings_ms: dict[str, float] = {}


class Turn(Value):
    at: datetime
    message: str
    corrections: tuple[Correction, ...] = ()
    card: CardEvent | None = None
    reply: str
    notices: tuple[str, ...] = ()
    stopped: bool = False
    trace: Trace


class Conversation(Value):
    version: Literal[1] = 1
    session_id: str
    field: str
    created_at: datetime
    expires_at: datetime
    board: tuple[Idea, ...] = ()
    # The id of the idea that "it" means.
    active: str | None = None
    profile: Profile = Profile()
    goals: tuple[str, ...] = ()
    turns: tuple[Turn, ...] = ()
    # The builder has agreed that this conversation's traces may be published.
    share_trace: bool = False


class ConversationStore(Protocol):
    """An expired conversation is an unknown one: `UnknownSessionError`."""

    def create(self, conversation: Conversation) -> None: ...

    def get(self, session_id: str) -> Conversation: ...

    def update(
        self, session_id: str, change: Callable[[Conversation], Conversation]
    ) -> Conversation:
        """Applies `change` atomically to the latest state. It may be called more than once."""

    def delete(self, session_id: str) -> None: ...
