"""Gateways in this process, each with its own stores and the event `jam`."""

from threading import Event

import pytest
from fastapi.testclient import TestClient
from qdrant_client import QdrantClient

from almanac_gateway.app import create_app
from almanac_gateway.settings import GatewaySettings
from almanac_gateway.wiring import Wiring
from almanac_search.stores.qdrant import QdrantStore
from tests.gateway.callers import KEY
from tests.gateway.organiser.calls import build


@pytest.fixture
def open_gateway(tmp_path_factory, embedder, local_reader, test_cache):
    def make(**changes):
        home = tmp_path_factory.mktemp("gateway")
        (home / "cache").symlink_to(test_cache)
        settings = GatewaySettings(home=home, organiser_keys=KEY, default_field="jam", **changes)
        wiring, ready = Wiring(settings), Event()
        wiring.embedder, wiring.reader = embedder, local_reader
        if settings.redis_url:
            wiring.store = QdrantStore(QdrantClient(":memory:"))
        ready.set()
        client = TestClient(create_app(wiring, settings, ready))
        client.wiring = wiring
        return client

    return make


@pytest.fixture
def client(open_gateway):
    client = open_gateway()
    assert build(client)["state"] == "done"
    return client
