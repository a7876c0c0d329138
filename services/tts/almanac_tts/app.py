"""The tts service."""

from fastapi import FastAPI

from almanac_serving.app import service_app
from almanac_serving.openai import models_router
from almanac_serving.settings import Settings
from almanac_tts.local import LocalSpeaker
from almanac_tts.routes import router


def create_app(settings: Settings) -> FastAPI:
    speaker = LocalSpeaker(settings)
    app = service_app(
        "tts", "Text to speech, in OpenAI's shapes.", settings, speaker.status, on_demand=True
    )
    app.include_router(router(speaker))
    app.include_router(models_router(speaker.status))
    return app
