"""The transcriber, in another service."""

from collections.abc import Generator
from threading import Event

from almanac_asr.api import TranscriptDelta, TranscriptDone
from almanac_contracts.audio import Listening, Passage, Transcriber
from almanac_contracts.models import ModelStatus
from almanac_serving.client import ServiceClient
from almanac_serving.server_events import read_events

# A passage on a CPU, behind a full queue.
_TIMEOUT_SECONDS = 600


class HttpTranscriber(Transcriber):
    def __init__(self, url: str, key: str | None = None) -> None:
        self._service = ServiceClient("asr", url, key, _TIMEOUT_SECONDS)

    def status(self) -> ModelStatus:
        return self._service.status()

    def listen(self, audio: bytes, how: Listening, cancel: Event) -> Generator[Passage, None, None]:
        form = {
            "stream": True,
            "response_format": "verbose_json" if how.timed else "json",
            "prompt": how.prompt,
            "temperature": how.temperature,
        }
        upload = {"file": ("recording", audio)}
        with self._service.stream_until(
            cancel, "POST", "/v1/audio/transcriptions", data=form, files=upload
        ) as response:
            for event in read_events(response, TranscriptDelta | TranscriptDone, "asr"):
                if isinstance(event, TranscriptDelta):
                    yield Passage(
                        text=event.delta.strip(),
                        words=event.words,
                        recording_seconds=event.duration,
                    )
