"""Conversations in Redis, so that several gateways can serve one."""

from collections.abc import Callable, Iterator
from typing import Any, cast

from redis.client import Pipeline

from almanac_contracts.conversations import Conversation
from almanac_gateway.stores.redis_server import DELETIONS, connect, reaching_redis
from almanac_gateway.stores.stored import read_conversation, unknown_session
from almanac_gateway.stores.sweeping import keep_sweeping

_PREFIX = "almanac:conversation:"
_TIMEOUT_SECONDS = 5
# A script, because HINCRBY alone would bring a deleted conversation's key back, with no expiry.
_INTERRUPT = """
if redis.call('EXISTS', KEYS[1]) == 0 then return false end
return redis.call('HINCRBY', KEYS[1], 'interruptions', 1)
"""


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
        self._redis = connect(url, _TIMEOUT_SECONDS)
        self._swept: tuple[int, object] = (0, None)
        keep_sweeping(self.sweep, sweep_seconds)

    def create(self, conversation: Conversation) -> None:
        with reaching_redis(), self._redis.pipeline() as pipeline:
            _write(pipeline, conversation)
            pipeline.execute()

    def get(self, session_id: str) -> Conversation:
        with reaching_redis():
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

        with reaching_redis():
            saved = self._redis.transaction(attempt, key, value_from_callable=True)
        return cast(Conversation, saved)

    def delete(self, session_id: str) -> None:
        with reaching_redis():
            if not self._redis.delete(_PREFIX + session_id):
                raise unknown_session()
            self._redis.incr(DELETIONS)

    def sweep(self) -> None:
        """Has Redis rewrite its log and snapshot, which keep the words of keys that are gone."""
        with reaching_redis():
            server = self._redis.info()
            gone = (server.get("expired_keys", 0), self._redis.get(DELETIONS))
            if gone == self._swept:
                return
            if server.get("aof_enabled"):
                self._redis.bgrewriteaof()
            # An expiry does not count among the changes that make Redis take a snapshot.
            if self._redis.config_get("save").get("save"):
                self._redis.bgsave(schedule=True)
            self._swept = gone

    def scan(self) -> Iterator[Conversation]:
        with reaching_redis():
            # SCAN may name a key twice.
            for key in set(self._redis.scan_iter(f"{_PREFIX}*")):
                if body := self._redis.hget(key, "body"):
                    yield read_conversation(body)

    def interrupt(self, session_id: str) -> int:
        with reaching_redis():
            return _count(self._redis.eval(_INTERRUPT, 1, _PREFIX + session_id))

    def interruptions(self, session_id: str) -> int:
        with reaching_redis():
            return _count(self._redis.hget(_PREFIX + session_id, "interruptions"))
