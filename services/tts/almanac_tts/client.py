"""The speaker, in another service."""

from collections.abc import Generator
from threading import Event

from almanac_contracts.audio import Speech
from almanac_contracts.models import ModelStatus
from almanac_serving.client import ServiceClient


class HttpSpeaker:
    def __init__(self, url: str, key: str | None = None) -> None:
        self._service = ServiceClient("tts", url, key)

    def status(self) -> ModelStatus:
        return self._service.status()

    def speak(self, speech: Speech, cancel: Event) -> Generator[bytes, None, None]:
        body = {
            "input": speech.text,
            "voice": speech.voice,
            "speed": speech.speed,
            "response_format": speech.format,
        }
        with self._service.stream_until(cancel, "POST", "/v1/audio/speech", json=body) as response:
            yield from response.iter_bytes()
