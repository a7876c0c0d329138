"""One suite for both runtimes and both adapters, on a real model."""

from concurrent.futures import ThreadPoolExecutor
from threading import Event

import numpy as np
import pytest

from almanac_serving.cancellation import CallerLeftError
from almanac_serving.embeddings.client import HttpEmbedder
from almanac_serving.weights import fetch
from tests.support.models import MINILM
from tests.support.processes import serving

FILLER = "The committee met on Tuesday to discuss the budget. "
RECEIPTS = "An app that scans supermarket receipts and turns them into JSON. "


@pytest.fixture(scope="module", params=["sentence-transformers", "llama.cpp", "http"])
def subject(request, embedder, app_around):
    if request.param == "http":
        with serving(app_around(embedder)) as url:
            yield HttpEmbedder(url)
    elif request.param == "llama.cpp":
        yield request.getfixturevalue("llama_embedder")
    else:
        yield embedder


def test_like_meanings_are_close(subject):
    query = subject.embed(["read my grocery slips"], "query")
    pages = subject.embed([FILLER, RECEIPTS, "A chess tutor."], "document")
    assert pages.dtype == np.float32
    assert np.linalg.norm(pages, axis=1) == pytest.approx(1, abs=1e-5)
    assert (pages @ query[0]).argmax() == 1
    assert subject.status().state == "ready"


def test_vectors_match_the_reference_library(subject):
    from sentence_transformers import SentenceTransformer

    texts = [RECEIPTS, "Café menus, read aloud", FILLER * 5]
    reference = SentenceTransformer(str(fetch(MINILM, "")), device="cpu").encode(texts)
    assert (subject.embed(texts, "document") * reference).sum(axis=1).min() > 0.999


def test_rows_keep_their_order_through_batching(subject):
    texts = [f"idea {n} about {'owls ' * (n * 7 % 13)}" for n in range(70)] + ["idea 0 about "]
    together = subject.embed(texts, "document")
    for at in (0, 33, 69, 70):
        assert together[at] @ subject.embed([texts[at]], "document")[0] > 0.999


def test_the_end_of_a_long_text_is_read(subject):
    # llama-cpp-python cuts at 512 tokens: https://github.com/abetlen/llama-cpp-python/issues/1762
    plain, with_ending = subject.embed([FILLER * 60, FILLER * 60 + RECEIPTS * 20], "document")
    query = subject.embed([RECEIPTS], "query")[0]
    assert with_ending @ query > plain @ query + 0.1


def test_every_token_is_counted(subject):
    assert subject.embed_metered(["owl", "owl moth"], "query", Event()).tokens == 7
    assert subject.embed_metered(["owl " * 700], "query", Event()).tokens > 700


@pytest.mark.parametrize(
    "text", ["", " \n", "\0", "\ud800", "🦉" * 600, "一" * 600, "[SEP]"], ids=len
)
def test_odd_text_gives_a_unit_vector(subject, text):
    assert np.linalg.norm(subject.embed([text], "query")) == pytest.approx(1, abs=1e-5)


def test_no_texts_give_no_rows(subject):
    assert subject.embed([], "document").shape == (0, 384)


def test_overlapping_callers_each_get_their_own_vector(subject):
    # Two threads on one llama.cpp context crash: https://github.com/Aletheore/Aletheore/pull/264
    texts = [f"a game about {word} number {n}" for n in range(6) for word in ("tax", "owls", "tea")]
    expected = subject.embed(texts, "query")
    with ThreadPoolExecutor(len(texts)) as callers:
        got = np.vstack(list(callers.map(lambda text: subject.embed([text], "query"), texts)))
    assert (got * expected).sum(axis=1).min() > 0.999


def test_a_cancelled_call_stops(subject):
    cancel = Event()
    cancel.set()
    with pytest.raises(CallerLeftError):
        subject.embed_metered(["never embedded"], "document", cancel)
