"""What the embed service gains by merging its callers' texts."""

from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from statistics import median

from almanac_cli.bench.rig import Rig
from almanac_cli.bench.rows import Row, seconds
from almanac_cli.bench.servers import running
from almanac_serving.embeddings.client import HttpEmbedder

_CALLERS = 16


def many_callers(rig: Rig) -> Iterator[Row]:
    with running("service embed", rig.variables) as service, ThreadPoolExecutor(_CALLERS) as pool:
        service.wait_until_ready()
        client = HttpEmbedder(str(service.http.base_url))

        def one_round() -> tuple[float, float]:
            ideas = rig.ideas(128, least=_CALLERS)
            served = seconds(lambda: list(pool.map(lambda i: client.embed([i], "query"), ideas)))
            bare = sum(seconds(rig.embed_bare, idea) for idea in ideas)
            return len(ideas) / served, len(ideas) / bare

        _, *rounds = (one_round() for _ in range(rig.scaled(4)))
    together, alone = map(median, zip(*rounds, strict=True))
    yield Row(
        what=f"texts a second, embed service, {_CALLERS} callers",
        unit="/s",
        measured=together,
        baseline=alone,
        aim="at least",
        target=1.5,
    )
