from concurrent.futures import ThreadPoolExecutor

import pytest

from almanac_gateway.stores.redis_records import RedisRecords
from almanac_gateway.stores.sqlite_records import SqliteRecords


@pytest.fixture(params=["sqlite", "redis"])
def stores(request, home):
    """Two gateways' connections to one store."""
    if request.param == "sqlite":
        return [SqliteRecords(home / "records.sqlite") for _ in range(2)]
    return [RedisRecords(request.getfixturevalue("redis_url")) for _ in range(2)]


def test_each_write_is_seen_by_the_other_gateway_under_a_new_revision(stores):
    first, second = stores
    revisions = [second.revision("claims")]
    first.put("claims", "a", "naïve 🦉")
    assert (second.read("claims"), second.read("keys")) == ({"a": "naïve 🦉"}, {})
    revisions.append(second.revision("claims"))
    first.delete("claims", "a")
    assert second.read("claims") == {}
    assert len({*revisions, second.revision("claims")}) == 3


def test_counts_at_once_are_all_kept(stores):
    with ThreadPoolExecutor(8) as pool:
        list(pool.map(lambda n: stores[n % 2].add("asked", {"a": 1, "b": 2}), range(40)))
    assert stores[0].counts("asked") == {"a": 40, "b": 80}
