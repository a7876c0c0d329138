"""Blocking work behind a real server, called through the service client."""

import itertools
import time
from contextlib import ExitStack
from threading import Event
from types import SimpleNamespace

import httpx
import pytest
from fastapi import Request

from almanac_contracts.errors import BadInputError, BusyError, ModelUnavailableError, NotFoundError
from almanac_contracts.models import ModelStatus
from almanac_serving.app import service_app
from almanac_serving.client import ServiceClient, lines
from almanac_serving.gate import Gate
from almanac_serving.logs import REQUEST_ID
from almanac_serving.openai import models_router
from almanac_serving.settings import Settings
from almanac_serving.streaming import call, stream
from tests.support.processes import serving, wait_until

READY = ModelStatus(id="owl", state="ready")


@pytest.fixture(scope="module")
def service():
    """Runs whatever a test puts in `work`, one request at a time."""
    service = SimpleNamespace(gate=Gate(1, "owls"))
    app = service_app("test", "", Settings(api_keys="key"), lambda: READY)
    app.include_router(models_router(lambda: READY))

    @app.get("/stream")
    async def streamed(request: Request):
        return await stream(request, service.work, "text/plain", service.gate)

    @app.get("/call")
    async def called(request: Request):
        return await call(request, service.work, service.gate)

    with serving(app) as service.url:
        yield service


@pytest.fixture
def client(service):
    """Each test must also leave the service's one place free."""
    yield ServiceClient("owl", service.url, "key", timeout=60)
    wait_until(lambda: is_free(service.gate), timeout=30)


def is_free(gate):
    try:
        with gate:
            return True
    except BusyError:
        return False


def test_a_chunk_arrives_while_the_next_is_being_made(service, client):
    heard = Event()

    def work(_):
        yield "one\n"
        yield f"{heard.wait(30)}\n"

    service.work = work
    with client.stream("GET", "/stream") as response:
        received = lines(response)
        assert next(received) == "one"
        heard.set()
        assert list(received) == ["True"]
    # Or nginx holds the stream back: https://github.com/fastapi/fastapi/issues/5600
    assert response.headers["X-Accel-Buffering"] == "no"


def test_lines_survive_unicode_separators_and_split_characters():
    # https://github.com/modaic-ai/modaic/pull/188
    sent = '{"t":"a\u2028ь"}\r\n\nlast'.encode()
    response = httpx.Response(200, content=(bytes([byte]) for byte in sent))
    assert list(lines(response)) == ['{"t":"a\u2028ь"}', "", "last"]


def test_an_error_before_the_first_chunk_keeps_its_code(service, client):
    def work(_):
        raise BadInputError("No such owl.")
        yield

    service.work = work
    with pytest.raises(BadInputError, match="No such owl"):
        client.request("GET", "/stream")


def test_a_stream_that_breaks_is_not_taken_for_a_whole_one(service, client):
    def work(_):
        yield "one\n"
        raise RuntimeError

    service.work = work
    with pytest.raises(ModelUnavailableError):
        client.request("GET", "/stream")


def test_leaving_a_stream_closes_its_generator(service, client):
    closed = Event()

    def work(_):
        try:
            for number in itertools.count():
                yield f"{number}\n"
                time.sleep(0.01)
        finally:
            closed.set()

    service.work = work
    with client.stream("GET", "/stream") as response:
        next(lines(response))
    assert closed.wait(30)


@pytest.mark.parametrize("path", ["/call", "/stream"])
def test_leaving_before_any_reply_cancels_the_work(service, client, path):
    cancelled = []

    def wait(cancel):
        cancelled.append(cancel.wait(30))

    def wait_then_yield(cancel):
        wait(cancel)
        yield ""

    service.work = wait if path == "/call" else wait_then_yield
    with pytest.raises(ModelUnavailableError, match="timed out"):
        client.request("GET", path, timeout=0.5)
    assert wait_until(lambda: cancelled) == [True]


def test_a_reader_who_stalls_holds_no_place(service, client):
    service.work = lambda _: ("x" * 100_000 for _ in range(200))
    with client.stream("GET", "/stream"):
        assert wait_until(lambda: is_free(service.gate))


@pytest.mark.parametrize("path", ["/call", "/stream"])
def test_a_full_queue_says_when_to_come_back(service, client, path):
    with service.gate:
        response = httpx.get(service.url + path, headers={"Authorization": "Bearer key"})
        assert (response.status_code, response.headers["Retry-After"]) == (429, "1")
        with pytest.raises(BusyError, match="owls"):
            client.request("GET", path)


def test_the_request_id_reaches_the_other_services_worker(service, client):
    service.work = lambda _: (REQUEST_ID.get() for _ in range(1))
    with ExitStack() as stack:
        stack.callback(REQUEST_ID.reset, REQUEST_ID.set("turn-7"))
        assert client.request("GET", "/stream").text == "turn-7"


def test_status_comes_from_the_service_with_or_without_v1_in_its_url(service):
    for url in (service.url, f"{service.url}/v1/"):
        assert ServiceClient("owl", url, "key").status() == READY


def test_a_refused_key_is_the_services_failure_and_not_the_visitors(service):
    client = ServiceClient("owl", service.url, "stale")
    with pytest.raises(ModelUnavailableError, match="ALMANAC_API_KEYS"):
        client.request("GET", "/call")
    assert client.status().state == "down"


def test_other_codes_are_passed_on_only_when_asked_for(service):
    with pytest.raises(ModelUnavailableError, match="404"):
        ServiceClient("owl", service.url, "key").request("GET", "/nowhere")
    with pytest.raises(NotFoundError):
        ServiceClient("owl", service.url, "key", passes_on=[NotFoundError]).request(
            "GET", "/nowhere"
        )


def test_a_url_without_a_scheme_is_down_and_says_so():
    status = ServiceClient("owl", "127.0.0.1").status()
    assert status.state == "down"
    assert "http://" in status.detail
