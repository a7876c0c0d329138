"""The libraries that run a speech model."""

from typing import Protocol

from almanac_asr.audio import Samples


class Runtime(Protocol):
    def recognise(self, speech: Samples) -> str:
        """The words in up to 30 seconds of speech. One call at a time."""
