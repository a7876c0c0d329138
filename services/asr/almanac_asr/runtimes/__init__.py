"""The libraries that run a speech model."""

from abc import ABC, abstractmethod
from typing import NamedTuple

from almanac_asr.audio import Samples
from almanac_contracts.audio import Listening
from almanac_contracts.errors import BadInputError


class Token(NamedTuple):
    """A piece of a transcript. One that opens a word begins with a space."""

    text: str
    # Seconds into the speech, where times were asked for.
    start: float = 0
    end: float = 0


class Runtime(ABC):
    def check(self, how: Listening) -> None:
        """Refuses what the model cannot do. A transducer reads no text and does not sample."""
        if how.prompt.strip():
            raise BadInputError("prompt, keywords: only Whisper takes these. Leave them out.")
        if how.temperature:
            raise BadInputError("temperature: only Whisper samples. Leave it out, or send 0.")

    @abstractmethod
    def recognise(self, speech: Samples, how: Listening) -> list[Token]:
        """Returns the text of up to 30 seconds of speech. Takes one call at a time."""
