"""The embed service."""

from fastapi import FastAPI

from almanac_contracts.serving.app import service_app
from almanac_contracts.serving.openai import models_router
from almanac_contracts.settings import Settings
from almanac_embed.local import LocalEmbedder
from almanac_embed.routes import router


def create_app(settings: Settings) -> FastAPI:
    embedder = LocalEmbedder(settings)
    app = service_app(
        "embed", "Text to vectors, in OpenAI's shapes.", settings, embedder.status, embedder.start
    )
    app.include_router(router(embedder))
    app.include_router(models_router(embedder.status))
    return app
