import pytest

from almanac_index.array_shelf import ArrayShelf
from almanac_index.verdict.background import Background
from almanac_index.verdict.examples import as_pages
from almanac_index.verdict.fitting import calibrate
from almanac_index.verdict.judge import Judge
from almanac_index.verdict.reading import make_entries


@pytest.fixture(scope="session")
def calibration(compact_embedder, test_cache):
    return calibrate(compact_embedder, test_cache)


@pytest.fixture(scope="session")
def judge_of(compact_embedder, calibration):
    def judge_of(records):
        entries = make_entries(as_pages(list(records), "test"), compact_embedder)
        return Judge(
            ArrayShelf(entries), Background.measure(entries), calibration, compact_embedder
        )

    return judge_of
