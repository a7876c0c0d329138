"""The embed service."""

from fastapi import FastAPI

from almanac_embed.local import LocalEmbedder
from almanac_embed.reader import routes as reader_routes
from almanac_embed.reader.local import LocalReader
from almanac_embed.routes import router
from almanac_serving.app import service_app
from almanac_serving.openai import models_router
from almanac_serving.settings import Settings


def create_app(settings: Settings) -> FastAPI:
    embedder, reader = LocalEmbedder(settings), LocalReader(settings)

    def start() -> None:
        embedder.start()
        reader.start()

    description = "Text to vectors, in OpenAI's shapes, and the reader."
    app = service_app("embed", description, settings, embedder.status, start)
    app.include_router(router(embedder))
    app.include_router(reader_routes.router(reader))
    app.include_router(models_router(embedder.status, reader.status))
    return app
