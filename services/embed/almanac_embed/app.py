"""The embed service."""

from fastapi import FastAPI

from almanac_embed.local import LocalEmbedder
from almanac_embed.routes import router
from almanac_serving.app import service_app
from almanac_serving.openai import models_router
from almanac_serving.settings import Settings


def create_app(settings: Settings) -> FastAPI:
    embedder = LocalEmbedder(settings)
    app = service_app(
        "embed", "Text to vectors, in OpenAI's shapes.", settings, embedder.status, embedder.start
    )
    app.include_router(router(embedder))
    app.include_router(models_router(embedder.status))
    return app
