"""`/v1/audio/speech`, for the tts service and the gateway alike."""

from collections.abc import Generator
from threading import Event

from fastapi import APIRouter, Request, Response

from almanac_contracts import errors
from almanac_contracts.audio import Speaker
from almanac_serving.errors import documented
from almanac_serving.gate import Gate
from almanac_serving.openai import UnknownModelError, require_model
from almanac_serving.streaming import stream
from almanac_tts.api import MEDIA_TYPES, OPENAI_MODELS, SpeechRequest

_ERRORS = (
    errors.BadInputError,
    UnknownModelError,
    errors.TooLargeError,
    errors.BusyError,
    errors.ModelLoadingError,
    errors.ModelUnavailableError,
)
_AUDIO = {
    "description": "The audio, sent a sentence at a time.",
    "content": {media_type: {} for media_type in MEDIA_TYPES.values()},
}


def router(speaker: Speaker, queue: int = 16) -> APIRouter:
    routes = APIRouter()
    gate = Gate(queue, "speech")

    @routes.post(
        "/v1/audio/speech",
        summary="A text, read aloud",
        response_class=Response,
        responses={200: _AUDIO, **documented(*_ERRORS)},
    )
    async def create_speech(body: SpeechRequest, request: Request) -> Response:
        def speak(cancel: Event) -> Generator[bytes, None, None]:
            if not body.model.startswith(OPENAI_MODELS):
                require_model(body.model, speaker.status())
            return speaker.speak(body.speech(), cancel)

        return await stream(request, speak, MEDIA_TYPES[body.response_format], gate)

    return routes
