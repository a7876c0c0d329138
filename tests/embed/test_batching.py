from concurrent.futures import ThreadPoolExecutor
from threading import Event

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from almanac_embed.batching import Batcher
from almanac_embed.windows import Window, split
from almanac_serving.cancellation import CallerLeftError
from tests.support.processes import wait_until


class HeldModel:
    """Embeds a number as itself, once it is let go."""

    def __init__(self):
        self.batches = []
        self.go = Event()

    def __call__(self, texts):
        self.batches.append(list(texts))
        self.go.wait()
        return np.array([[float(text)] for text in texts])


@pytest.fixture
def model():
    return HeldModel()


@pytest.fixture
def callers(model):
    with ThreadPoolExecutor(16) as pool:
        yield pool
        model.go.set()


def test_queries_that_arrive_together_share_one_batch(model, callers):
    batcher = Batcher(model)
    callers.submit(batcher.encode, [Window("99", 10)])
    wait_until(lambda: model.batches)
    replies = [callers.submit(batcher.encode, [Window(str(n), 10)]) for n in range(8)]
    wait_until(lambda: len(batcher._waiting) == 8)
    model.go.set()
    assert [reply.result().item() for reply in replies] == list(range(8))
    assert [len(batch) for batch in model.batches] == [1, 8]


def test_a_query_waits_for_one_batch_of_a_bulk_job(model, callers):
    batcher = Batcher(model)
    bulk = callers.submit(batcher.encode, [Window(str(n), 256) for n in range(100)])
    wait_until(lambda: model.batches)
    callers.submit(batcher.encode, [Window("-1", 10)])
    wait_until(lambda: batcher._waiting)
    model.go.set()
    assert bulk.result().ravel().tolist() == list(range(100))
    assert model.batches[1] == ["-1"]


def test_a_cancelled_bulk_job_ends_with_its_batch(model, callers):
    cancel = Event()
    bulk = callers.submit(Batcher(model).encode, [Window("1", 256)] * 100, cancel)
    wait_until(lambda: model.batches)
    cancel.set()
    model.go.set()
    assert isinstance(bulk.exception(), CallerLeftError)
    assert len(model.batches) == 1


def test_a_failure_reaches_its_caller_and_spares_the_next(model):
    batcher = Batcher(model)
    model.go.set()
    with pytest.raises(ValueError, match="owl"):
        batcher.encode([Window("owl", 1)])
    assert batcher.encode([Window("2", 1)]).item() == 2


class CharacterModel:
    count_tokens = staticmethod(len)

    def window(self):
        return 12


@settings(derandomize=True, deadline=None)
@given(st.text("ab. \n", max_size=200))
def test_windows_fit_and_together_hold_the_whole_text(text):
    windows = split(text, "q:", CharacterModel())
    assert all(len(window.text) <= 12 for window in windows)
    assert "".join(window.text.removeprefix("q:") for window in windows) == text
