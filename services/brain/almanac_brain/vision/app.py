"""The vision service."""

from fastapi import FastAPI

from almanac_brain.routes import router
from almanac_brain.vision.local import LocalVision
from almanac_contracts.limits import MAX_CHAT_BYTES
from almanac_serving.app import service_app
from almanac_serving.openai import models_router
from almanac_serving.settings import Settings


def create_app(settings: Settings) -> FastAPI:
    vision = LocalVision(settings)
    description = "Chat about images, in OpenAI's shapes."
    app = service_app(
        "vision", description, settings, vision.status, max_body=MAX_CHAT_BYTES, on_demand=True
    )
    app.include_router(router(vision, vision))
    app.include_router(models_router(vision.status))
    return app
