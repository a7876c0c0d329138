"""The lab's real processes under load, killed, and with callers who leave.

Each test has a short form, and a long one for `make test-full`.
"""

import json
import random
import re
import secrets
import socket
import time
from collections import Counter
from contextlib import ExitStack

import httpx
import psutil
import pytest

from tests.gateway.callers import KEY, ORGANISER, RECEIPTS, brain_spoke, hold_a_conversation, states
from tests.gateway.crowd import HANG_SECONDS, Attempt, Crowd, assert_kept
from tests.support.hub import Space
from tests.support.processes import wait_until

GATEWAYS = ("gateway", "gateway-2")
SERVICES = ("gateway", "brain", "vllm", "asr", "embed", "index-builder", "qdrant", "redis")


def long_form(*values, **options):
    return pytest.param(*values, marks=[pytest.mark.full, pytest.mark.timeout(1800)], **options)


@pytest.fixture
def urls(lab):
    urls = [lab.url(name) for name in GATEWAYS]
    wait_until(lambda: all(set(states(url).values()) == {"ready"} for url in urls))
    return urls


@pytest.fixture
def http(urls):
    """A client of the gateway that is never killed."""
    with httpx.Client(base_url=urls[1], headers=ORGANISER, timeout=HANG_SECONDS) as client:
        yield client


def megabytes(lab):
    pids = {name: lab.processes[name].child.pid for name in (*GATEWAYS, "brain", "embed")}
    return {name: psutil.Process(pid).memory_info().rss >> 20 for name, pid in pids.items()}


@pytest.mark.parametrize(("builders", "seconds"), [(12, 6), long_form(50, 600)])
def test_a_crowd_across_two_gateways_loses_nothing(lab, urls, builders, seconds):
    with Crowd(urls, builders, seed=1, hasty=seconds < 60) as crowd:
        crowd.wait_for_a_round("done")
        time.sleep(seconds / 3)
        settled = megabytes(lab)
        time.sleep(2 * seconds / 3)
        at_the_end = megabytes(lab)
    outcomes = Counter((attempt.status, attempt.ending) for attempt in crowd.attempts)
    shortened = sum("plainer" in attempt.notices for attempt in crowd.attempts)
    print(f"{outcomes}, {shortened} without the brain, MB {settled} and then {at_the_end}")
    assert outcomes.keys() <= {(200, "done"), (429, None)}
    crowd.assert_nothing_lost_or_crossed()
    growth = {name: at_the_end[name] - settled[name] for name in settled}
    assert max(growth.values()) < 50, growth


@pytest.mark.parametrize(
    "killed",
    [
        pytest.param(("embed", "redis", "vllm"), id="embed+redis+vllm"),
        *(long_form((service,), id=service) for service in SERVICES),
        long_form(SERVICES, id="all"),
    ],
)
def test_a_kill_in_mid_turn_and_mid_build_loses_nothing_and_heals(lab, urls, http, hub, killed):
    name = "-".join(killed)
    readme = f"---\ntitle: {name}\n---\nTells gardeners when to water their tomato plants."
    hub.flowing.clear()
    # A commit that the crawl's cache, which outlasts a run of the tests, has never seen.
    hub.spaces[f"garden-club/{name}"] = Space({"README.md": readme}, {"sha": secrets.token_hex()})
    with Crowd(urls, builders=3, seed=name, hasty=True) as crowd, ExitStack() as outage:
        outage.callback(hub.flowing.set)
        http.post("/api/admin/jobs", json={"field": "crawled"}).raise_for_status()
        wait_until(lambda: f"{name}/README.md" in hub.downloads)
        crowd.wait_for_a_round("done")
        own = Attempt(urls[0], RECEIPTS, None)
        own.run(http, on_card=lambda: outage.enter_context(lab.without(*killed)))
        hub.flowing.set()
        crowd.wait_for_a_round()
        outage.close()
        crowd.wait_for_a_round("done")

    for attempt in [own, *crowd.attempts]:
        if attempt.cut_off:
            assert "gateway" in killed and attempt.url == urls[0], attempt
        else:
            endings = [(200, "done"), (200, "error"), (429, None), (503, None)]
            assert (attempt.status, attempt.ending) in endings, attempt
        assert "internal" not in [event.get("code") for event in attempt.events], attempt
    crowd.assert_nothing_lost_or_crossed()
    stored = http.get(f"/api/sessions/{own.session_id}").json()
    assert_kept(stored, [own])
    assert stored["turns"][0]["card"], "What the builder has seen outlives the kill."
    # Nobody asks for the build again.
    wait_until(lambda: f'"title":"{name}"' in http.get("/api/atlas?field=crawled").text, 300)
    wait_until(lambda: set(states(urls[0]).values()) == {"ready"})


def open_a_stream(url, number):
    """A request on a bare socket, which reads nothing until it is told to."""
    story = [{"role": "user", "content": f"Write a long story about lighthouse {number}."}]
    path, body = "/api/agent-turn", {"message": f"{RECEIPTS} for shop {number}"}
    if number % 2:
        path, body = "/v1/chat/completions", {"model": "default", "messages": story}
        body |= {"stream": True, "max_tokens": 16}
    address, content = httpx.URL(url), json.dumps(body)
    caller = socket.socket()
    caller.settimeout(HANG_SECONDS)
    caller.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 1)
    caller.connect((address.host, address.port))
    caller.sendall(
        f"POST {path} HTTP/1.1\r\nHost: {address.host}\r\nAuthorization: Bearer {KEY}\r\n"
        f"Content-Type: application/json\r\nContent-Length: {len(content)}\r\n\r\n".encode()
        + content.encode()
    )
    return caller


def other_requests(url):
    """Also makes the server look over its idle threads, which it retires only when it has work."""
    httpx.get(f"{url}/readyz", timeout=HANG_SECONDS)
    metrics = httpx.get(f"{url}/metrics", headers=ORGANISER, timeout=HANG_SECONDS).text
    return float(re.search(r"^almanac_requests_in_flight (.+)$", metrics, re.M)[1]) - 1


@pytest.fixture
def servers(request):
    """The processes behind one gateway, by URL. The gateway's is first."""
    running = request.getfixturevalue(request.param)
    if request.param == "laptop":
        return {running.url: running}
    # The stand-in for vLLM may still be reading the long prompts of an earlier test's crowd.
    wait_until(lambda: other_requests(running.url("brain")) == 0, timeout=5 * HANG_SECONDS)
    return {running.url(name): running.processes[name] for name in ("gateway", "brain", "embed")}


@pytest.mark.parametrize(
    ("servers", "callers"),
    [("lab", 6), long_form("lab", 200), long_form("laptop", 200)],
    indirect=["servers"],
)
def test_callers_who_leave_or_hardly_read_hold_nothing(servers, callers):
    gateway, dice = next(iter(servers)), random.Random(2)
    processes = {url: psutil.Process(server.child.pid) for url, server in servers.items()}
    threads = {url: process.num_threads() for url, process in processes.items()}
    requests = {url: other_requests(url) for url in servers}

    def all_let_go():
        return all(
            other_requests(url) <= requests[url] and process.num_threads() <= threads[url] + 2
            for url, process in processes.items()
        )

    with ExitStack() as still_open, httpx.Client(base_url=gateway, timeout=HANG_SECONDS) as http:
        streams = [still_open.enter_context(open_a_stream(gateway, n)) for n in range(callers)]
        statuses = Counter()
        for stream in streams:
            # A third leave before the first byte, a third after it, and a third read no further.
            habit = dice.choice(["impatient", "leaving", "slow"])
            if habit != "impatient":
                statuses[stream.recv(12).decode()[-3:]] += 1
            if habit != "slow":
                stream.close()
        print(statuses)
        assert statuses.keys() == {"200", "429"} if callers > 100 else statuses.keys() == {"200"}
        wait_until(all_let_go, timeout=5 * HANG_SECONDS)
        assert brain_spoke(hold_a_conversation(http))
