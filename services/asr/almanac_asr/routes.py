"""`/v1/audio/transcriptions`, for the asr service and the gateway alike."""

from collections.abc import Generator
from contextlib import closing
from threading import Event
from typing import Annotated

from fastapi import APIRouter, Form, Request, Response
from fastapi.responses import PlainTextResponse

from almanac_asr.api import (
    TranscriptDelta,
    TranscriptDone,
    Transcription,
    TranscriptionRequest,
    VerboseTranscription,
)
from almanac_asr.subtitles import segments, srt, vtt
from almanac_contracts.audio import Passage, Transcriber
from almanac_contracts.errors import BadInputError, BusyError, ModelUnavailableError, TooLargeError
from almanac_serving.errors import documented
from almanac_serving.gate import Gate
from almanac_serving.openai import UnknownModelError, require_model
from almanac_serving.server_events import EVENT_STREAM, EVENT_STREAM_CONTENT, server_sent
from almanac_serving.streaming import call, stream

_ERRORS = (BadInputError, UnknownModelError, TooLargeError, BusyError, ModelUnavailableError)
_TEXT = {"schema": {"type": "string"}}
_REPLIES = {
    "description": "The transcript. With `stream`, a server-sent `transcript.text.delta` for each "
    "30 seconds of speech, `transcript.text.done`, and `[DONE]`. A failure in mid-stream is a last "
    "event with an `error`.",
    "content": {"text/plain": _TEXT, "text/vtt": _TEXT, **EVENT_STREAM_CONTENT},
}

Passages = Generator[Passage, None, None]


def router(transcriber: Transcriber, queue: int = 8) -> APIRouter:
    routes = APIRouter()
    gate = Gate(queue, "transcription")

    @routes.post(
        "/v1/audio/transcriptions",
        summary="The words in a recording, or none for silence",
        response_model=VerboseTranscription | Transcription,
        responses={200: _REPLIES, **documented(*_ERRORS)},
    )
    async def create_transcription(
        request: Request,
        form: Annotated[TranscriptionRequest, Form(media_type="multipart/form-data")],
    ) -> Transcription | Response:
        how = form.listening()

        def listen(cancel: Event) -> Passages:
            require_model(form.model, transcriber.status())
            return transcriber.listen(form.file.file.read(), how, cancel)

        if form.stream:
            return await stream(
                request, lambda cancel: server_sent(_events(listen(cancel))), EVENT_STREAM, gate
            )
        return _whole(await call(request, lambda cancel: list(listen(cancel)), gate), form)

    return routes


def _whole(passages: list[Passage], form: TranscriptionRequest) -> Transcription | Response:
    text = " ".join(passage.text for passage in passages if passage.text)
    words = [word for passage in passages for word in passage.words]
    match form.response_format:
        case "json":
            return Transcription(text=text)
        case "text":
            return PlainTextResponse(text)
        case "srt":
            return PlainTextResponse(srt(segments(words)))
        case "vtt":
            return Response(vtt(segments(words)), media_type="text/vtt")
        case "verbose_json":
            return VerboseTranscription(
                text=text,
                duration=round(passages[0].recording_seconds, 2),
                segments=segments(words),
                words=words if "word" in form.granularities else None,
            )


def _events(passages: Passages) -> Generator[TranscriptDelta | TranscriptDone, None, None]:
    text = ""
    with closing(passages):
        for passage in passages:
            delta = f" {passage.text}" if text and passage.text else passage.text
            text += delta
            yield TranscriptDelta(
                delta=delta, words=passage.words, duration=passage.recording_seconds
            )
    yield TranscriptDone(text=text)
