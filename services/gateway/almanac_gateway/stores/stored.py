"""The reading of a stored conversation, which is the same in SQLite and Redis."""

from pydantic import ValidationError

from almanac_contracts.conversations import EXPIRY_DAYS, Conversation
from almanac_contracts.errors import UnknownSessionError, UnreadableFormatError


def unknown_session() -> UnknownSessionError:
    return UnknownSessionError(
        f"There is no such conversation. It was deleted, or lay unused for {EXPIRY_DAYS} days."
    )


def read_conversation(stored: str | bytes | None) -> Conversation:
    if stored is None:
        raise unknown_session()
    try:
        return Conversation.model_validate_json(stored)
    except ValidationError as error:
        raise UnreadableFormatError(
            "This conversation is damaged, or was saved by a newer release of the Almanac."
        ) from error
