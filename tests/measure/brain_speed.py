"""The first token on `/v1/chat/completions`, with the prefix cache and without.

    python -m tests.measure.brain_speed [MODEL]

The prompt is the advisor's own for an untuned brain's reply: a fixed beginning, then a new idea.
"""

import sys
import time
from statistics import median

import httpx

from almanac_advisor.prompts import voice_request
from almanac_advisor.voice.brief import Cue
from almanac_brain.api.requests import streaming_body
from almanac_brain.app import create_app
from almanac_contracts.settings import Settings
from almanac_gateway.training.material import load_material
from almanac_gateway.training.messages import conversation_with
from tests.support.processes import answers, serving, wait_until

ROUNDS = 6


def seconds_to_first_token(client, url, pitch):
    request = voice_request(
        Cue("unwritten", pitch), conversation_with([]), tuned=False, count_tokens=lambda _: 0
    )
    body = streaming_body(request) | {"max_tokens": 1}
    started = time.perf_counter()
    with client.stream("POST", f"{url}/v1/chat/completions", json=body) as response:
        next(response.raise_for_status().iter_bytes())
        return time.perf_counter() - started


def service(model, prefix_cache):
    return serving(create_app(Settings(brain_model=model, brain_prefix_cache=prefix_cache)))


if __name__ == "__main__":
    model = sys.argv[1] if sys.argv[1:] else None
    pitches = [idea.pitch for idea in load_material("test").ideas[: ROUNDS + 1]]
    with (
        service(model, True) as on,
        service(model, False) as off,
        httpx.Client(timeout=300) as http,
    ):
        wait_until(lambda: answers(f"{on}/readyz") and answers(f"{off}/readyz"), timeout=600)
        # In turns, so that both meet the same load. The first round fills the cache.
        _, *rounds = ([seconds_to_first_token(http, url, p) for url in (on, off)] for p in pitches)
    cached, plain = map(median, zip(*rounds, strict=True))
    print(f"cached {cached:.2f} s, uncached {plain:.2f} s: {plain / cached:.1f} times sooner")
