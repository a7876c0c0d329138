import pytest

from almanac_index.starter import load_starter
from almanac_search.array_index import ArrayIndex
from almanac_search.verdict.examples import as_pages
from almanac_search.verdict.field_statistics import FieldStatistics
from almanac_search.verdict.fitting import calibrate
from almanac_search.verdict.judge import Judge
from almanac_search.verdict.passages import make_entries


@pytest.fixture(scope="session")
def calibration(compact_embedder, test_cache):
    return calibrate(compact_embedder, test_cache)


@pytest.fixture(scope="session")
def judge_of(compact_embedder, calibration):
    def judge_of(records):
        entries = make_entries(as_pages(list(records), "test"), compact_embedder)
        return Judge(
            ArrayIndex(entries), FieldStatistics.measure(entries), calibration, compact_embedder
        )

    return judge_of


@pytest.fixture(scope="session")
def starter(judge_of):
    return judge_of(load_starter().records())
