"""The connection to Redis, and the error for when there is none."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from redis import Redis, RedisError
from redis.backoff import NoBackoff
from redis.retry import Retry

from almanac_contracts.errors import UnavailableError

# Counts what has been deleted, whose words Redis keeps on disk until it rewrites its files.
DELETIONS = "almanac:deletions"


def connect(url: str, seconds: float, **options: Any) -> Redis:
    # One retry replaces a pooled connection that a restart of Redis has broken.
    return Redis.from_url(
        url,
        socket_timeout=seconds,
        socket_connect_timeout=seconds,
        retry=Retry(NoBackoff(), 1),
        **options,
    )


@contextmanager
def reaching_redis(holds: str = "the conversations") -> Iterator[None]:
    try:
        yield
    except RedisError as error:
        raise UnavailableError(
            f"Redis, which holds {holds}, can't be used. Try again shortly."
        ) from error
