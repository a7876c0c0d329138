"""The asr service."""

from fastapi import FastAPI

from almanac_asr.api import MAX_UPLOAD_BYTES
from almanac_asr.local import LocalTranscriber
from almanac_asr.routes import router
from almanac_serving.app import service_app
from almanac_serving.openai import models_router
from almanac_serving.settings import Settings


def create_app(settings: Settings) -> FastAPI:
    transcriber = LocalTranscriber(settings)
    app = service_app(
        "asr",
        "Speech to text, in OpenAI's shapes.",
        settings,
        transcriber.status,
        transcriber.start,
        max_body=MAX_UPLOAD_BYTES,
    )
    app.include_router(router(transcriber))
    app.include_router(models_router(transcriber.status))
    return app
