"""Runtimes delete special tokens when they decode, and MiniCPM5's call tags are special.

https://github.com/OpenBMB/MiniCPM/issues/361, https://github.com/qualcomm/GenieX/pull/1462
"""

from contextlib import ExitStack

import pytest

from almanac_brain.local import LocalBrain
from almanac_serving.settings import Settings
from tests.brain import tiny_minicpm
from tests.brain.asking import TOKYO, TOKYO_CALL, WEATHER, ask, calls
from tests.support import models
from tests.support.llama_server import LlamaServer


@pytest.fixture(scope="module")
def tiny(test_cache):
    """Made once, and kept between runs."""
    folder = test_cache / "tiny-minicpm5"
    if not (folder / "model.safetensors").exists():
        tiny_minicpm.build(folder)
    return folder, models.gguf(folder, "f32")


@pytest.fixture(scope="module", params=["transformers", "llama.cpp", "llama-server"])
def brain(request, tiny, tmp_path_factory):
    folder, gguf = tiny
    model = str(folder if request.param == "transformers" else gguf)
    with ExitStack() as stack:
        url = None
        if request.param == "llama-server":
            server = LlamaServer(gguf, tmp_path_factory.mktemp("llama"), "--special")
            url = stack.enter_context(server).url
            model = gguf.name
        yield LocalBrain(Settings(brain_model=model, brain_upstream_url=url))


@pytest.mark.parametrize("require_tool", [False, True])
def test_a_native_call_survives_the_real_decoder(brain, require_tool, monkeypatch):
    # The parser's repair of a call with no tags would hide their loss.
    monkeypatch.setattr("almanac_brain.output.call_openings", lambda tools: ["<function"])
    call, finish = ask(brain, TOKYO, tools=(WEATHER,), require_tool=require_tool, max_tokens=40)
    assert (call, finish.reason) == (TOKYO_CALL, "tool_calls")


def test_a_call_is_recovered_from_a_server_that_deletes_its_tags(tiny, tmp_path):
    _, gguf = tiny
    with LlamaServer(gguf, tmp_path) as server:
        brain = LocalBrain(Settings(brain_model=gguf.name, brain_upstream_url=server.url))
        assert calls(ask(brain, TOKYO, tools=(WEATHER,), max_tokens=40)) == [TOKYO_CALL]
