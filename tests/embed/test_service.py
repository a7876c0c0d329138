import httpx
import numpy as np
import openai
import pytest

from almanac_contracts.errors import BusyError, EmbedderMismatchError, ModelUnavailableError
from almanac_embed.app import create_app
from almanac_embed.reader.catalog import DEFAULT_READER
from almanac_serving.embeddings.client import HttpEmbedder
from almanac_serving.settings import Settings
from tests.support.models import MINILM
from tests.support.processes import answers, free_port, serving, wait_until


@pytest.fixture(scope="module")
def url():
    with serving(create_app(Settings(embed_model=MINILM))) as url:
        wait_until(lambda: answers(f"{url}/readyz"))
        yield url


@pytest.fixture(scope="module")
def client(url):
    return openai.OpenAI(base_url=f"{url}/v1", api_key="unused", max_retries=0)


@pytest.mark.parametrize("options", [{}, {"encoding_format": "float"}], ids=["base64", "float"])
def test_the_openai_client_gets_vectors(client, embedder, options):
    reply = client.embeddings.create(model="default", input=["owl", "owl moth"], **options)
    vectors = np.array([item.embedding for item in reply.data])
    assert (vectors * embedder.embed(["owl", "owl moth"], "document")).sum(axis=1).min() > 0.999
    assert [item.index for item in reply.data] == [0, 1]
    assert (reply.model, reply.usage.prompt_tokens) == (MINILM, 7)


def test_it_names_its_model_and_serves_no_other(client):
    assert [model.id for model in client.models.list()] == [MINILM, DEFAULT_READER.id]
    assert len(client.embeddings.create(model=MINILM, input="owl").data) == 1
    with pytest.raises(openai.NotFoundError, match="all-MiniLM"):
        client.embeddings.create(model="text-embedding-3-small", input="owl")


def test_shortened_vectors_are_unit_length(client):
    (item,) = client.embeddings.create(model="default", input="owl", dimensions=128).data
    assert len(item.embedding) == 128
    assert np.linalg.norm(item.embedding) == pytest.approx(1, abs=1e-5)


@pytest.mark.parametrize(
    ("body", "cause"),
    [
        ({}, "input"),
        ({"input": []}, "1 to 2048"),
        ({"input": ["a"] * 2049}, "1 to 2048"),
        ({"input": [[101, 102]]}, "check_embedding_ctx_length=False"),
        ({"input": "a", "input_type": "poem"}, "input_type"),
        ({"input": "a", "dimensions": 385}, "only 384"),
    ],
)
def test_a_bad_request_names_its_cause(url, body, cause):
    response = httpx.post(f"{url}/v1/embeddings", json=body)
    assert response.status_code == 422
    assert cause in response.json()["error"]["message"]


def test_a_full_queue_is_busy(embedder, app_around):
    with serving(app_around(embedder, queue=0)) as url, pytest.raises(BusyError, match="full"):
        HttpEmbedder(url).embed(["owl"], "query")


def test_the_adapter_recovers_but_never_mixes_two_models(embedder, llama_embedder, app_around):
    port = free_port()
    adapter = HttpEmbedder(f"http://127.0.0.1:{port}")
    assert adapter.status().state == "down"
    with pytest.raises(ModelUnavailableError, match="embed service"):
        adapter.embed(["owl"], "query")
    with serving(app_around(embedder), port):
        assert adapter.embed(["owl"], "query").shape == (1, 384)
        assert adapter.identity() == embedder.identity()
        wait_until(lambda: adapter.status().state == "ready")
    with serving(app_around(llama_embedder), port), pytest.raises(EmbedderMismatchError):
        adapter.embed(["owl"], "query")
