"""The reader, in this process and over `/v1/rerank`."""

import httpx
import pytest

from almanac_contracts.errors import ModelUnavailableError, TooLargeError
from almanac_embed.reader.client import HttpReader
from almanac_embed.reader.local import LocalReader
from almanac_embed.reader.routes import router
from almanac_serving.app import service_app
from almanac_serving.settings import Settings
from tests.support.fields import BUILT_IDEA, RECORDS
from tests.support.models import MINILM
from tests.support.processes import serving

PAGES = [record.description for record in RECORDS[2::-1]]


@pytest.fixture(scope="module")
def url(local_reader):
    app = service_app("embed", "", Settings(), local_reader.status)
    app.include_router(router(local_reader))
    with serving(app) as url:
        yield url


@pytest.fixture(params=["local", "http"])
def reader(request, local_reader, url):
    return local_reader if request.param == "local" else HttpReader(url)


def test_only_the_page_that_does_the_idea_scores_high(reader, local_reader):
    *others, right = reader.read(BUILT_IDEA, PAGES)
    assert max(others) < 0.2 and right > 0.8
    assert (reader.status().state, reader.identity()) == ("ready", local_reader.identity())


def test_a_long_document_is_read_to_its_end_and_a_long_query_is_refused(reader):
    filler = "We met at the university library and talked for hours. " * 46
    short, long = reader.read(BUILT_IDEA, [filler, f"{filler} {PAGES[2]}"])
    assert long > short
    with pytest.raises(TooLargeError, match="query"):
        reader.read(filler, PAGES)


def test_rerank_gives_the_best_first_and_as_many_as_asked(url):
    body = {"model": "default", "query": BUILT_IDEA, "documents": PAGES, "top_n": 2}
    best, second = httpx.post(f"{url}/v1/rerank", json=body).json()["results"]
    assert best == {"index": 2, "relevance_score": pytest.approx(1, abs=0.2)}
    assert second["relevance_score"] < best["relevance_score"]
    assert httpx.post(f"{url}/v1/rerank", json=body | {"model": "other"}).status_code == 404


def test_a_model_that_is_no_cross_encoder_is_refused():
    with pytest.raises(ModelUnavailableError, match="must name a cross-encoder"):
        LocalReader(Settings(reader_model=MINILM)).load()


def test_entailment_takes_a_restatement_and_refuses_an_added_detail(url):
    def follows(sentence):
        note = "A new baby is due in March and he has to move to a big bed."
        return HttpReader(url).read(sentence, [note], entailment=True)[0]

    assert follows("A baby is coming in March.") > 0.9
    assert follows("A baby is coming in March, and he will share his room with it.") < 0.5
