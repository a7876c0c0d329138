"""Rate limits, counted in Redis where there is one, so that all gateways share them."""

import math
import time

from limits import RateLimitItem, parse
from limits.errors import StorageError
from limits.storage import MemoryStorage, storage_from_string
from limits.strategies import FixedWindowRateLimiter

from almanac_contracts.errors import RateLimitedError
from almanac_gateway.guards.callers import Caller, digest
from almanac_gateway.settings import NO_LIMIT, GatewaySettings

# In visitors' allowances. A visitor's name is free to invent, so an address has a ceiling too:
# by default 24 requests a minute for each of 200 builders. Callers who give no name share a
# smaller part of it, so that one runaway script does not lock out the room.
_ADDRESS_ALLOWANCES = 40
_NAMELESS_ALLOWANCES = 10
_CLAIM_RATE = "10/hour"
_REDIS_SECONDS = 0.5


class Rates:
    def __init__(self, settings: GatewaySettings) -> None:
        lifted = settings.rate_limit == NO_LIMIT
        keys_lifted = lifted or settings.key_rate_limit == NO_LIMIT
        self._visitor = None if lifted else parse(settings.rate_limit)
        self._claims = None if lifted else parse(_CLAIM_RATE)
        self._key = None if keys_lifted else parse(settings.key_rate_limit)
        self._own = self._shared = FixedWindowRateLimiter(MemoryStorage())
        if settings.redis_url:
            storage = storage_from_string(
                settings.redis_url,
                wrap_exceptions=True,
                socket_timeout=_REDIS_SECONDS,
                socket_connect_timeout=_REDIS_SECONDS,
            )
            self._shared = FixedWindowRateLimiter(storage)

    def admit(self, caller: Caller) -> None:
        """Counts one request, or raises `RateLimitedError`."""
        if key := caller.holder.digest:
            own = caller.holder.named and caller.holder.named.limit
            # An organiser who gives one key a limit means it, whatever the settings lift.
            self._count(parse(own) if own else self._key, 1, "key", key)
        else:
            self._admit_visitor(caller, self._visitor, "")

    def admit_claim(self, caller: Caller, session_id: str) -> None:
        if caller.holder.role != "organiser":
            self._count(self._claims, 1, "conversation", "claims", digest(session_id))
            self._admit_visitor(caller, self._claims, "claims")

    def _admit_visitor(self, caller: Caller, rate: RateLimitItem | None, of: str) -> None:
        if caller.visitor:
            self._count(rate, 1, "visitor", of, caller.address, digest(caller.visitor))
        else:
            self._count(rate, _NAMELESS_ALLOWANCES, "group of callers", of, caller.address)
        self._count(rate, _ADDRESS_ALLOWANCES, "address", of, caller.address)

    def admit_turn(self, caller: Caller, session_id: str) -> None:
        """Counts a turn against its conversation, whatever its caller is named."""
        if not caller.holder.digest:
            self._count(self._visitor, 1, "conversation", digest(session_id))

    def _count(self, rate: RateLimitItem | None, allowances: int, who: str, *names: str) -> None:
        if rate is None:
            return
        rate = type(rate)(rate.amount * allowances, rate.multiples, namespace="almanac")
        try:
            wait = _wait(self._shared, rate, who, *names)
        except StorageError:
            # Verdicts need no Redis, so while it is down each gateway counts alone.
            wait = _wait(self._own, rate, who, *names)
        if wait:
            raise RateLimitedError(
                f"This {who} is over its limit of {rate}. Try again in {wait} s.", wait
            )


def _wait(limiter: FixedWindowRateLimiter, rate: RateLimitItem, *names: str) -> int:
    """Returns the seconds until a request would be admitted: 0 if this one is."""
    if limiter.hit(rate, *names):
        return 0
    return max(1, math.ceil(limiter.get_window_stats(rate, *names).reset_time - time.time()))
