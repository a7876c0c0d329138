"""`/v1/audio/transcriptions`, for the asr service and the gateway alike."""

from threading import Event
from typing import Annotated, Literal

from fastapi import APIRouter, File, Form, Request, Response, UploadFile
from fastapi.responses import PlainTextResponse

from almanac_asr.api import Transcription
from almanac_contracts.errors import BadInputError, BusyError, ModelUnavailableError, TooLargeError
from almanac_contracts.models import Transcriber
from almanac_serving.errors import documented
from almanac_serving.gate import Gate
from almanac_serving.openai import DEFAULT_MODEL, UnknownModelError, require_model
from almanac_serving.streaming import call

_ERRORS = (BadInputError, UnknownModelError, TooLargeError, BusyError, ModelUnavailableError)


def router(transcriber: Transcriber, queue: int = 8) -> APIRouter:
    routes = APIRouter()
    gate = Gate(queue, "transcription")

    @routes.post(
        "/v1/audio/transcriptions",
        summary="The words in a recording, or none for silence",
        response_model=Transcription,
        responses={
            200: {"content": {"text/plain": {"schema": {"type": "string"}}}},
            **documented(*_ERRORS),
        },
    )
    async def create_transcription(
        request: Request,
        file: Annotated[UploadFile, File(description="WAV, MP3, OGG, FLAC, MP4, M4A or WebM.")],
        model: Annotated[str, Form()] = DEFAULT_MODEL,
        language: Annotated[Literal["en"], Form()] = "en",
        response_format: Annotated[Literal["json", "text"], Form()] = "json",
    ) -> Transcription | Response:
        def transcribe(cancel: Event) -> str:
            require_model(model, transcriber.status())
            return transcriber.transcribe(file.file.read(), cancel)

        text = await call(request, transcribe, gate)
        return PlainTextResponse(text) if response_format == "text" else Transcription(text=text)

    return routes
