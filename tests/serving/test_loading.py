import socket
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import huggingface_hub
import pytest

from almanac_contracts.errors import ModelUnavailableError
from almanac_serving import lifecycle
from almanac_serving.lifecycle import Loader
from almanac_serving.weights import Weights, fetch
from tests.support.models import MINILM
from tests.support.processes import wait_until


@pytest.mark.parametrize(
    ("spec", "expected"),
    [
        ("org/model", Weights(repo="org/model")),
        ("org/model:q8/m.gguf", Weights(repo="org/model", file="q8/m.gguf")),
        ("org/model@refs/pr/17", Weights(repo="org/model", revision="refs/pr/17")),
        ("/models/m.gguf", Weights(path=Path("/models/m.gguf"), file="m.gguf")),
    ],
)
def test_a_model_is_a_repository_a_file_in_one_or_a_path(spec, expected):
    assert Weights.parse(spec) == expected


def test_a_second_start_needs_no_network(monkeypatch):
    folder = fetch(MINILM, "SETTING")
    attempts = []
    monkeypatch.setattr(socket, "getaddrinfo", lambda *address, **_: attempts.append(address) or [])
    assert fetch(MINILM, "SETTING") == folder
    assert fetch(f"{MINILM}:config.json", "SETTING") == folder / "config.json"
    assert attempts == []


def test_a_failed_download_names_the_model_and_the_way_out(monkeypatch, tmp_path):
    monkeypatch.setattr(huggingface_hub.constants, "HF_HUB_CACHE", str(tmp_path))
    monkeypatch.setattr(huggingface_hub.constants, "HF_HUB_OFFLINE", True)
    with pytest.raises(ModelUnavailableError, match=f"{MINILM}.*HF_TOKEN.*ALMANAC_EMBED_MODEL"):
        fetch(MINILM, "ALMANAC_EMBED_MODEL")


def test_a_model_loads_once_however_many_ask():
    loader = Loader("owl", object)
    with ThreadPoolExecutor(8) as callers:
        assert len(set(callers.map(lambda _: loader.get(), range(8)))) == 1


def test_a_model_that_failed_to_load_comes_back_by_itself(monkeypatch):
    monkeypatch.setattr(lifecycle, "_FIRST_PAUSE_SECONDS", 0.01)
    disk = []
    loader = Loader("owl", disk.pop)
    loader.start()
    wait_until(lambda: loader.status().state == "down")
    assert "owl could not be loaded" in loader.status().detail
    disk.append("weights")
    wait_until(lambda: loader.status().state == "ready")
