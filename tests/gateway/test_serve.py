"""`almanac serve`, installed as a user would install it, and run away from the checkout."""

import json
import re
import shutil
import socket
import subprocess

import httpx
import pytest
from playwright.sync_api import sync_playwright

from tests.gateway.callers import (
    RECEIPTS,
    SMALL_MODELS,
    Laptop,
    card,
    cites_the_receipt_scanner,
    states,
    turn,
)
from tests.support import installs
from tests.support.lab import ROOT
from tests.support.offline import no_outbound_connections
from tests.support.processes import ALMANAC, answers

STATIC = ROOT / "frontend" / "almanac_frontend" / "static"


def assert_installed_and_whole(laptop):
    where = "import almanac_gateway, almanac_frontend as f; print(almanac_gateway, f)"
    imported = installs.run(laptop.programs / "python", "-c", where, cwd=laptop.programs)
    assert imported.count(str(laptop.programs.parent)) == 2
    with httpx.Client(base_url=laptop.url, timeout=120) as client:
        assert "The Unwritten Almanac" in client.get("/").text
        for file in filter(lambda file: file.is_file(), STATIC.rglob("*")):
            assert client.get(f"/static/{file.relative_to(STATIC)}").status_code == 200, file
        assert cites_the_receipt_scanner(card(turn(client, RECEIPTS)))


def test_installed_from_a_wheel_it_builds_the_starter_field_and_serves(laptop):
    assert_installed_and_whole(laptop)
    assert re.search(r"Embedding.* (\d+)/\1", laptop.output())
    assert f"open at {laptop.url}" in laptop.output()


@pytest.fixture(scope="module")
def second_start(tmp_path_factory, prebuilt):
    """From a git URL, on a home that has its field, with no network and no brain to be had."""
    folder = tmp_path_factory.mktemp("git")
    (folder / "repository").mkdir()
    programs = installs.borrowing_environment(
        folder / "venv", installs.git_url(folder / "repository")
    )
    env = SMALL_MODELS | {
        "ALMANAC_BRAIN_MODEL": folder / "no-such-brain",
        "ALMANAC_RATE_LIMIT": "100/hour",
    }
    with (
        no_outbound_connections(folder) as offline,
        Laptop(folder, prebuilt, env | offline, programs) as laptop,
    ):
        laptop.wait_for_verdicts()
        yield laptop


def test_installed_from_a_git_url_it_serves_without_a_network(second_start):
    assert_installed_and_whole(second_start)


def test_a_brain_that_cannot_be_had_is_named_and_verdicts_go_on(second_start):
    second_start.wait_until(lambda: states(second_start.url)["brain"] == "down")
    assert re.search(r"no-such-brain.*ALMANAC_BRAIN_MODEL", second_start.output())
    assert answers(f"{second_start.url}/readyz")


def test_a_forwarded_address_from_an_unconfigured_proxy_is_not_believed(second_start):
    with httpx.Client(base_url=second_start.url, headers={"X-Almanac-Visitor": "ada"}) as client:
        claims = ({"X-Forwarded-For": f"192.0.2.{n}"} for n in range(101))
        statuses = [client.get("/api/tools", headers=claim).status_code for claim in claims]
    assert statuses == [200] * 100 + [429]


def test_sigterm_lets_a_request_in_progress_finish(second_start):
    body = json.dumps({"idea": RECEIPTS}).encode()
    head = f"Host: localhost\r\nContent-Type: application/json\r\nContent-Length: {len(body)}"
    with socket.create_connection(("127.0.0.1", httpx.URL(second_start.url).port)) as caller:
        caller.sendall(
            f"POST /api/check HTTP/1.1\r\n{head}\r\nExpect: 100-continue\r\n\r\n".encode()
        )
        assert b"100 Continue" in caller.recv(1000)
        second_start.child.terminate()
        second_start.wait_until(lambda: not answers(f"{second_start.url}/healthz"))
        caller.sendall(body)
        assert b"200 OK" in caller.recv(1000)
    assert second_start.child.wait(60) == 0


def test_an_embedder_that_cannot_be_had_ends_the_start_with_the_way_out(tmp_path, home, hub):
    env = {"ALMANAC_EMBED_MODEL": "nobody/no-such-model", "HF_ENDPOINT": hub.url}
    with Laptop(tmp_path, home, env) as laptop:
        assert laptop.child.wait(120) == 1
    last = laptop.output().splitlines()[-1]
    assert re.match(r"almanac: nobody/no-such-model .*ALMANAC_MODELS=compact", last)


def test_a_port_that_is_taken_is_named(laptop):
    port = str(httpx.URL(laptop.url).port)
    done = subprocess.run([ALMANAC, "serve", "--port", port], capture_output=True, text=True)
    assert done.returncode == 1
    assert f"Cannot listen on 127.0.0.1:{port}" in done.stderr


def test_gradio_serves_no_file_and_takes_none(laptop):
    stored = laptop.home / "conversations.sqlite"
    with httpx.Client(base_url=laptop.url, timeout=120) as client:
        turn(client, "hello")
        assert stored.is_file()
        for route in ("file=", "file/", "file=home/../"):
            assert client.get(f"/gradio_api/{route}{stored}").status_code == 404
        assert client.post("/gradio_api/upload", files={"files": b"x"}).status_code == 404


def test_gradios_cors_does_not_open_a_conversation_on_a_public_host(laptop):
    with httpx.Client(base_url=laptop.url, timeout=120) as client:
        session = f"/api/sessions/{turn(client, 'hello')[0]['session_id']}"
        headers = {"Host": "almanac.example", "Origin": "https://elsewhere.example"}
        preflight = headers | {"Access-Control-Request-Method": "GET"}
        for reply in (
            client.get(session, headers=headers),
            client.options(session, headers=preflight),
        ):
            assert reply.status_code == 403
            assert "access-control-allow-origin" not in reply.headers


def test_the_api_page_draws_itself_with_nothing_from_another_host(laptop):
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page()
        asked, errors = [], []
        page.on("request", lambda request: asked.append(request.url))
        page.on("console", lambda line: line.type == "error" and errors.append(line.text))
        page.goto(f"{laptop.url}/docs")
        page.get_by_text("Has this idea been built?").click()
        page.get_by_text("supermarket slips").first.wait_for()
    assert [url for url in asked if not url.startswith((laptop.url, "data:"))] == []
    assert errors == []
