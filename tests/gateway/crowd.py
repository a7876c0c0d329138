"""Builders who keep talking to several gateways at once, and remember what they were told."""

import json
import random
import re
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from functools import partial
from itertools import count
from threading import Event

import httpx

from tests.gateway.callers import of_type
from tests.support.fields import RECORDS
from tests.support.processes import wait_until

# No reply may be silent for longer. This ends a hang; it is not a speed test.
HANG_SECONDS = 120
# A turn may ask the brain three times, and waits up to 90 seconds for each answer.
_SILENT_TURN_SECONDS = 300
_TURNS_A_CONVERSATION = 8
_FOLLOW_UPS = ["Show me some gaps", "Make me a plan", "Score my idea", "Compare my ideas"]


@dataclass
class Attempt:
    url: str
    message: str
    session_id: str | None
    status: int | None = None
    events: list[dict] = field(default_factory=list)
    # The connection failed, or broke before the stream ended.
    cut_off: bool = False

    @property
    def ending(self):
        return self.events[-1]["type"] if self.events else None

    @property
    def notices(self):
        return " ".join(notice["text"] for notice in of_type(self.events, "notice"))

    def run(self, http, on_card):
        body = {"message": self.message, "session_id": self.session_id, "verbatim": True}
        try:
            with http.stream("POST", f"{self.url}/api/agent-turn", json=body) as response:
                self.status = response.status_code
                for line in response.iter_lines() if response.is_success else ():
                    self.events.append(json.loads(line))
                    self.session_id = self.events[0]["session_id"]
                    if self.ending in ("card", "working"):
                        on_card()
        except (httpx.NetworkError, httpx.RemoteProtocolError):
            self.cut_off = True
        return self

    def stop(self, http):
        http.post(f"{self.url}/api/sessions/{self.session_id}/stop")


class Crowd:
    """Each builder signs every message, so that a crossed conversation shows.

    `hasty` builders press Stop at their card, or once the brain begins, which keeps a run short.
    """

    def __init__(self, urls, builders, seed, hasty):
        self._urls, self._seed, self._hasty = urls, seed, hasty
        self._attempts = {f"team {number:03}": [] for number in range(builders)}
        self._leaving = Event()

    @property
    def attempts(self):
        return [attempt for own in self._attempts.values() for attempt in own]

    def wait_for_a_round(self, ending=None):
        """Until everyone has made one more attempt, with this last event if one is named."""
        before = {name: len(own) for name, own in self._attempts.items()}

        def everyone_has():
            for builder in self._builders:
                assert not builder.done(), builder.exception()
            since = (own[before[name] :] for name, own in self._attempts.items())
            return all(any(ending in (None, each.ending) for each in own) for own in since)

        wait_until(everyone_has, timeout=5 * HANG_SECONDS)

    def assert_nothing_lost_or_crossed(self):
        with httpx.Client(base_url=self._urls[-1], timeout=HANG_SECONDS) as http:
            for name, own in self._attempts.items():
                for session_id in {attempt.session_id for attempt in own} - {None}:
                    stored = http.get(f"/api/sessions/{session_id}")
                    sent = [attempt for attempt in own if attempt.session_id == session_id]
                    assert_kept(stored.json(), sent)
                    assert set(re.findall(r"team \d{3}", stored.text)) <= {name}

    def __enter__(self):
        self._pool = ThreadPoolExecutor(len(self._attempts))
        self._builders = [self._pool.submit(self._talk, name) for name in self._attempts]
        return self

    def __exit__(self, *_):
        self._leaving.set()
        self._pool.shutdown()
        for builder in self._builders:
            builder.result()

    def _talk(self, name):
        dice, session_id = random.Random(f"{self._seed} {name}"), None
        with httpx.Client(timeout=_SILENT_TURN_SECONDS) as http:
            for number in count():
                if number % _TURNS_A_CONVERSATION == 0:
                    session_id = None
                follows_up = session_id and dice.random() < 0.5
                said = dice.choice(_FOLLOW_UPS) if follows_up else dice.choice(RECORDS).description
                attempt = Attempt(dice.choice(self._urls), f"{said} ({name}, {number})", session_id)
                on_card = partial(attempt.stop, http) if self._hasty else lambda: None
                self._attempts[name].append(attempt.run(http, on_card))
                session_id = attempt.session_id
                if self._leaving.wait(dice.random()):
                    return


def assert_kept(conversation, attempts):
    """Every turn that reported `done` is there once, in order, with the reply that it gave."""
    done = {each.message: each.events[-1]["reply"] for each in attempts if each.ending == "done"}
    kept = [(turn["message"], turn["reply"]) for turn in conversation["turns"]]
    assert [(message, reply) for message, reply in kept if message in done] == list(done.items())
