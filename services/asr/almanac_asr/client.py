"""The transcriber, in another service."""

from threading import Event

from almanac_asr.api import Transcription
from almanac_contracts.models import ModelStatus
from almanac_serving.cancellation import stop_if_cancelled
from almanac_serving.client import ServiceClient

# The longest recording on a CPU, behind a full queue.
_TIMEOUT_SECONDS = 600


class HttpTranscriber:
    def __init__(self, url: str, key: str | None = None) -> None:
        self._service = ServiceClient("asr", url, key, _TIMEOUT_SECONDS)

    def status(self) -> ModelStatus:
        return self._service.status()

    def transcribe(self, audio: bytes, cancel: Event | None = None) -> str:
        stop_if_cancelled(cancel)
        upload = {"file": ("recording", audio)}
        return self._service.ask(
            Transcription, "POST", "/v1/audio/transcriptions", files=upload
        ).text
