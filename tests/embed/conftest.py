import pytest

from almanac_embed.local import LocalEmbedder
from almanac_embed.routes import router
from almanac_serving.app import service_app
from almanac_serving.openai import models_router
from almanac_serving.settings import Settings


@pytest.fixture(scope="session")
def llama_embedder(minilm_gguf):
    return LocalEmbedder(Settings(embed_model=str(minilm_gguf)))


@pytest.fixture(scope="session")
def app_around():
    """The embed service, around an embedder that is already loaded."""

    def build(embedder, **options):
        app = service_app("embed", "", Settings(), embedder.status)
        app.include_router(router(embedder, **options))
        app.include_router(models_router(embedder.status))
        return app

    return build
