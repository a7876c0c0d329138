"""An event's records in Redis, so that all gateways share them."""

import secrets
from collections.abc import Mapping
from typing import Any

from almanac_contracts.records import Table, Tally
from almanac_gateway.stores.redis_server import DELETIONS, connect, reaching_redis

# With the layout's version. Each record carries its own.
_PREFIX = "almanac:records:1:"
_REVISIONS = f"{_PREFIX}revisions"
_HOLDS = "the claims and the named keys"
# Every verdict asks for the claims, and goes on without them.
_TIMEOUT_SECONDS = 1


class RedisRecords:
    def __init__(self, url: str) -> None:
        self._redis: Any = connect(url, _TIMEOUT_SECONDS, decode_responses=True)

    @reaching_redis(_HOLDS)
    def put(self, table: Table, key: str, text: str) -> None:
        self._revising(table).hset(_PREFIX + table, key, text).execute()

    @reaching_redis(_HOLDS)
    def delete(self, table: Table, key: str) -> None:
        self._revising(table).hdel(_PREFIX + table, key).incr(DELETIONS).execute()

    @reaching_redis(_HOLDS)
    def read(self, table: Table) -> dict[str, str]:
        return dict(self._redis.hgetall(_PREFIX + table))

    @reaching_redis(_HOLDS)
    def revision(self, table: Table) -> str:
        return str(self._redis.hget(_REVISIONS, table) or "")

    @reaching_redis(_HOLDS)
    def add(self, tally: Tally, amounts: Mapping[str, int]) -> None:
        pipeline = self._redis.pipeline()
        for key, amount in amounts.items():
            pipeline.hincrby(_PREFIX + tally, key, amount)
        pipeline.execute()

    @reaching_redis(_HOLDS)
    def counts(self, tally: Tally) -> dict[str, int]:
        return {key: int(n) for key, n in self._redis.hgetall(_PREFIX + tally).items()}

    def _revising(self, table: Table) -> Any:
        return self._redis.pipeline().hset(_REVISIONS, table, secrets.token_hex(8))
