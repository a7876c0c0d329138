"""A live event: a thousand builders pitch at once, and three in ten claim their ideas."""

import json
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from statistics import median

import httpx

from almanac_cli.bench.rig import Rig
from almanac_cli.bench.rows import Row, seconds
from almanac_cli.bench.verdicts import check

_BUILDERS = 1_000
_CLAIMS = 300
_AT_ONCE = 16
_PAGES = 125


def _take_part(http: httpx.Client, field: str, idea: str, claims: bool) -> bool:
    """Returns whether the builder's turn was kept, with no server error on the way."""

    def post(path: str, **body: object) -> httpx.Response:
        while (response := http.post(path, json=body)).status_code == 429:
            time.sleep(float(response.headers["Retry-After"]))
        return response

    pitch = {"tool": "research", "args": {"idea": idea}}
    turn = post("/api/agent-turn", action=pitch, field=field)
    events = [json.loads(line) for line in turn.text.splitlines()] if turn.is_success else []
    if not events or events[-1]["type"] != "done":
        return False
    session_id = events[0]["session_id"]
    if claims and post("/api/claims", session_id=session_id, team=session_id[:6]).is_server_error:
        return False
    kept = http.get(f"/api/sessions/{session_id}")
    return kept.is_success and len(kept.json()["turns"]) == 1


def live_event(rig: Rig) -> Iterator[Row]:
    crowded, empty, http = rig.field_of(_PAGES), rig.field_of(_PAGES + 1), rig.gateway.http
    ideas, claimers = rig.ideas(_BUILDERS), rig.scaled(_CLAIMS)
    with ThreadPoolExecutor(_AT_ONCE) as pool:
        kept = pool.map(
            lambda n: _take_part(http, crowded, ideas[n], n < claimers), range(len(ideas))
        )
        lost = len(ideas) - sum(kept)
    yield Row(
        what=f"turns lost or answered with a 500, {len(ideas):,} builders",
        unit="turns",
        measured=lost,
        aim="at most",
        target=0,
    )
    claims = len(http.get("/api/claims", params={"field": crowded}).json())
    for kind, quick in (("quick verdict", True), ("verdict", False)):
        # In turns, and in words of its own for each field, since an embedding is remembered.
        times = [
            [
                seconds(check, http, f"{idea} ({n})", field, quick)
                for n, field in enumerate((crowded, empty))
            ]
            for idea in rig.ideas(100 if quick else 40)
        ]
        yield Row(
            what=f"{kind} with {claims:,} claims, against none",
            unit="s",
            measured=median(pair[0] for pair in times),
            baseline=median(pair[1] for pair in times),
            aim="at most",
            target=1.2,
        )
