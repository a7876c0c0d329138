"""Conversations in Redis, so that several gateways can serve one."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any, cast

from redis import Redis, RedisError
from redis.backoff import NoBackoff
from redis.client import Pipeline
from redis.retry import Retry

from almanac_contracts.conversations import Conversation
from almanac_contracts.errors import UnavailableError
from almanac_gateway.conversations.stored import read_conversation, unknown_session
from almanac_gateway.conversations.sweeping import keep_sweeping

_PREFIX = "almanac:conversation:"
_TIMEOUT_SECONDS = 5
# A script, because HINCRBY alone would bring a deleted conversation's key back, with no expiry.
_INTERRUPT = """
if redis.call('EXISTS', KEYS[1]) == 0 then return false end
return redis.call('HINCRBY', KEYS[1], 'interruptions', 1)
"""


@contextmanager
def _reaching_redis() -> Iterator[None]:
    try:
        yield
    except RedisError as error:
        raise UnavailableError(
            "Redis, which holds the conversations, can't be used. Try again shortly."
        ) from error


def _write(pipeline: Pipeline, conversation: Conversation) -> None:
    key = _PREFIX + conversation.session_id
    pipeline.hset(key, "body", conversation.model_dump_json())
    pipeline.hsetnx(key, "interruptions", "0")
    pipeline.expireat(key, conversation.expires_at)


def _count(reply: Any) -> int:
    if reply is None:
        raise unknown_session()
    return int(reply)


class RedisConversations:
    def __init__(self, url: str, sweep_seconds: float = 300) -> None:
        # One retry replaces a pooled connection that a restart of Redis has broken.
        self._redis = Redis.from_url(
            url,
            socket_timeout=_TIMEOUT_SECONDS,
            socket_connect_timeout=_TIMEOUT_SECONDS,
            retry=Retry(NoBackoff(), 1),
        )
        self._swept: tuple[int, int] = (0, 0)
        self._deleted = 0
        keep_sweeping(self.sweep, sweep_seconds)

    def create(self, conversation: Conversation) -> None:
        with _reaching_redis(), self._redis.pipeline() as pipeline:
            _write(pipeline, conversation)
            pipeline.execute()

    def get(self, session_id: str) -> Conversation:
        with _reaching_redis():
            return read_conversation(self._redis.hget(_PREFIX + session_id, "body"))

    def update(
        self, session_id: str, change: Callable[[Conversation], Conversation]
    ) -> Conversation:
        key = _PREFIX + session_id

        def attempt(pipeline: Any) -> Any:
            changed = change(read_conversation(pipeline.hget(key, "body")))
            pipeline.multi()
            _write(pipeline, changed)
            return changed

        with _reaching_redis():
            saved = self._redis.transaction(attempt, key, value_from_callable=True)
        return cast(Conversation, saved)

    def delete(self, session_id: str) -> None:
        with _reaching_redis():
            if not self._redis.delete(_PREFIX + session_id):
                raise unknown_session()
        self._deleted += 1

    def sweep(self) -> None:
        """Has Redis rewrite its log and snapshot, which keep the words of keys that are gone."""
        with _reaching_redis():
            server = self._redis.info()
            gone = (server.get("expired_keys", 0), self._deleted)
            if gone == self._swept:
                return
            if server.get("aof_enabled"):
                self._redis.bgrewriteaof()
            # An expiry does not count among the changes that make Redis take a snapshot.
            if self._redis.config_get("save").get("save"):
                self._redis.bgsave(schedule=True)
            self._swept = gone

    def scan(self) -> Iterator[Conversation]:
        with _reaching_redis():
            # SCAN may name a key twice.
            for key in set(self._redis.scan_iter(f"{_PREFIX}*")):
                if body := self._redis.hget(key, "body"):
                    yield read_conversation(body)

    def interrupt(self, session_id: str) -> int:
        with _reaching_redis():
            return _count(self._redis.eval(_INTERRUPT, 1, _PREFIX + session_id))

    def interruptions(self, session_id: str) -> int:
        with _reaching_redis():
            return _count(self._redis.hget(_PREFIX + session_id, "interruptions"))
