"""The brain service."""

from fastapi import FastAPI

from almanac_brain.local import LocalBrain
from almanac_brain.routes import router
from almanac_brain.vision import open_vision
from almanac_contracts.limits import MAX_CHAT_BYTES
from almanac_serving.app import service_app
from almanac_serving.openai import models_router
from almanac_serving.settings import Settings

# A model server batches its requests, so it can be given many more at once.
_OWN_QUEUE, _UPSTREAM_QUEUE = 16, 128


def create_app(settings: Settings) -> FastAPI:
    brain = LocalBrain(settings)
    vision = open_vision(settings)
    description = "Chat, tool calls and images, in OpenAI's shapes."
    app = service_app("brain", description, settings, brain.status, brain.start, MAX_CHAT_BYTES)
    queue = _UPSTREAM_QUEUE if settings.brain_upstream_url else _OWN_QUEUE
    app.include_router(router(brain, vision, queue))
    app.include_router(models_router(brain.status, vision.status))
    return app
