"""The brain service."""

from fastapi import FastAPI

from almanac_brain.local import LocalBrain
from almanac_brain.routes import router
from almanac_serving.app import service_app
from almanac_serving.openai import models_router
from almanac_serving.settings import Settings

# A model server batches its requests, so it can be given many more at once.
_UPSTREAM_QUEUE = 128


def create_app(settings: Settings) -> FastAPI:
    brain = LocalBrain(settings)
    app = service_app(
        "brain", "Chat and tool calls, in OpenAI's shapes.", settings, brain.status, brain.start
    )
    app.include_router(
        router(brain, _UPSTREAM_QUEUE) if settings.brain_upstream_url else router(brain)
    )
    app.include_router(models_router(brain.status))
    return app
