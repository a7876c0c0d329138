"""What the gateway asks of the models that hear and speak, wherever they run."""

from collections.abc import Generator
from threading import Event
from typing import Literal, Protocol

from pydantic import Field

from almanac_contracts.base import Value
from almanac_contracts.models import ModelStatus

AudioFormat = Literal["mp3", "opus", "aac", "flac", "wav", "pcm"]


class Listening(Value):
    """How a recording is to be transcribed."""

    # Text that is taken to come before the speech, which steers spelling.
    prompt: str = ""
    temperature: float = 0
    # Whether each word's time is wanted.
    timed: bool = False


class Word(Value):
    word: str
    start: float = Field(description="Seconds from the start of the recording.")
    end: float


class Passage(Value):
    """The words in up to 30 seconds of speech."""

    text: str
    # Empty unless times were asked for.
    words: tuple[Word, ...] = ()
    recording_seconds: float


class Transcriber(Protocol):
    def status(self) -> ModelStatus:
        """Never waits for the model and never raises."""

    def listen(self, audio: bytes, how: Listening, cancel: Event) -> Generator[Passage, None, None]:
        """Yields the passages of an audio file as they are heard. Silence is one empty passage.

        Setting `cancel`, or closing the generator, stops it between passages.
        """

    def transcribe(self, audio: bytes, cancel: Event | None = None) -> str:
        """Returns the words in an audio file of any common format; none for silence."""
        passages = self.listen(audio, Listening(), cancel or Event())
        return " ".join(passage.text for passage in passages if passage.text)


class Speech(Value):
    """A text, and how it is to be read aloud."""

    text: str
    voice: str = "default"
    speed: float = 1
    format: AudioFormat = "wav"


class Speaker(Protocol):
    def status(self) -> ModelStatus:
        """Never loads the model and never raises."""

    def speak(self, speech: Speech, cancel: Event) -> Generator[bytes, None, None]:
        """Yields one audio file, a sentence at a time. The first call starts to load the model.

        Setting `cancel`, or closing the generator, stops it between sentences.
        """
