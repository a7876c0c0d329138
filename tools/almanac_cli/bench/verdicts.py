"""How long a verdict takes: on large fields, beside replies, and after a start."""

import subprocess
import sys
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from statistics import median
from threading import Event

import httpx
import numpy as np

from almanac_cli.bench.fields import mixed_records
from almanac_cli.bench.replies import keep_streaming
from almanac_cli.bench.rig import Rig
from almanac_cli.bench.rows import Row, seconds
from almanac_cli.bench.servers import running
from almanac_contracts.fields import DEFAULT_FIELD
from almanac_search.verdict.passages import read_project

_STREAMS = 4
_LOAD_THE_EMBEDDER = """
import os
from almanac_serving.settings import Settings
from almanac_embed import catalog
from almanac_embed.runtimes.opening import open_runtime
open_runtime(catalog.choose(Settings()))
os._exit(0)
"""


def check(
    http: httpx.Client, idea: str, field: str = DEFAULT_FIELD, quick: bool = True
) -> httpx.Response:
    body = {"idea": idea, "field": field, "quick": quick}
    return http.post("/api/check", json=body).raise_for_status()


def verdict(rig: Rig) -> Iterator[Row]:
    pages = rig.scaled(5_000)
    field, http = rig.field_of(pages), rig.gateway.http
    check(http, rig.ideas(1)[0], field, quick=False)
    floors, quick, read = [], [], []
    # In turns, so that all meet the same machine.
    for _ in range(rig.scaled(10)):
        ideas = rig.ideas(10)
        floors += [seconds(rig.embed_bare, idea) for idea in ideas]
        quick += [seconds(check, http, idea, field) for idea in ideas]
        read += [seconds(check, http, idea, field, False) for idea in rig.ideas(3, least=1)]
    for kind, times, target in (("quick verdict", quick, 1.3), ("verdict", read, 15)):
        yield Row(
            what=f"{kind} over HTTP, {pages:,} pages",
            unit="s",
            measured=median(times),
            baseline=median(floors),
            aim="at most",
            target=target,
        )


def large_field(rig: Rig) -> Iterator[Row]:
    builder, pages, few = rig.wiring.builder, rig.scaled(250_000), rig.scaled(500, least=20)
    builder.build("first", mixed_records(rig.seed.entries, 10))
    readings = filter(None, map(read_project, mixed_records(rig.seed.entries, few)))
    texts = sorted({text for reading in readings for text in reading.texts}, key=len)
    yield Row(
        what=f"pages built a second, {pages:,} against {few:,} only embedded",
        unit="/s",
        measured=pages / seconds(builder.build, "large", mixed_records(rig.seed.entries, pages)),
        baseline=few / seconds(rig.wiring.embedder.embed, texts, "document"),
        aim="at least",
        target=20,
    )
    fields = (rig.field_of(small := rig.scaled(5_000)), "large")
    http, models = rig.gateway.http, rig.gateway.gigabytes()
    _, *rounds = ([seconds(check, http, idea, f, False) for f in fields] for idea in rig.ideas(30))
    on_small, on_large = map(median, zip(*rounds, strict=True))
    yield Row(
        what=f"verdict over HTTP, {pages:,} pages against {small:,}",
        unit="s",
        measured=on_large,
        baseline=on_small,
        aim="at most",
        target=2,
    )
    yield Row(
        what=f"memory beyond the models, {pages:,} pages",
        unit="GB",
        measured=rig.gateway.gigabytes() - models,
        aim="at most",
        target=2,
    )


def beside_replies(rig: Rig) -> Iterator[Row]:
    http, finished = rig.gateway.http, Event()

    def slowest() -> float:
        return float(np.percentile([seconds(check, http, idea) for idea in rig.ideas(100)], 95))

    idle, begun = slowest(), [Event() for _ in range(_STREAMS)]
    with ThreadPoolExecutor(_STREAMS) as pool:
        streams = pool.map(partial(keep_streaming, http, finished), begun)
        try:
            for streaming in begun:
                streaming.wait()
            busy = slowest()
        finally:
            finished.set()
        list(streams)
    yield Row(
        what=f"quick verdict, 95th percentile, while {_STREAMS} replies stream",
        unit="s",
        measured=busy,
        baseline=idle,
        aim="at most",
        target=4,
    )


def second_start(rig: Rig) -> Iterator[Row]:
    def start() -> None:
        with running("serve", rig.variables) as server:
            server.wait_until(lambda: check(server.http, rig.ideas(1)[0]).is_success)

    def load() -> None:
        subprocess.run([sys.executable, "-c", _LOAD_THE_EMBEDDER], env=rig.variables, check=True)

    # A first start, which fills whatever caches are still empty.
    rig.gateway.wait_until_ready()
    starts, loads = zip(
        *((seconds(start), seconds(load)) for _ in range(rig.scaled(5, least=1))), strict=True
    )
    yield Row(
        what="second start to first quick verdict",
        unit="s",
        measured=median(starts),
        baseline=median(loads),
        aim="at most",
        target=1.5,
    )
