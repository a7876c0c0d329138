"""When a caller leaves the gateway, the model service behind it stops too."""

from concurrent.futures import ThreadPoolExecutor
from threading import Event

import httpx
import numpy as np
import pytest

from almanac_asr import local as asr
from almanac_asr.app import create_app as create_asr
from almanac_asr.audio import decode
from almanac_asr.runtimes import Runtime, Token
from almanac_serving.cancellation import hanging_up
from almanac_serving.settings import Settings
from tests.support.processes import answers, serving, wait_until
from tests.support.speech import IDEA, speak, wav


class HeldModel(Runtime):
    """Stays in each stretch of speech until it is let go."""

    def __init__(self):
        self.stretches, self.let_go = 0, Event()

    def recognise(self, speech, how):
        if speech.any():
            self.stretches += 1
            assert self.let_go.wait(120)
        return [Token("owl")]


@pytest.mark.parametrize(
    ("path", "part", "form"),
    [
        ("/api/transcribe", "audio", {}),
        ("/v1/audio/transcriptions", "file", {}),
        ("/v1/audio/transcriptions", "file", {"stream": True}),
    ],
)
def test_asr_stops_when_the_gateways_caller_leaves(
    gateway_with, monkeypatch, tmp_path, path, part, form
):
    model, cancels, leave = HeldModel(), [], Event()
    listen = asr.LocalTranscriber.listen
    monkeypatch.setattr(asr, "open_folder", lambda _: model)
    monkeypatch.setattr(
        asr.LocalTranscriber, "listen", lambda *given: cancels.append(given[-1]) or listen(*given)
    )
    two_stretches = wav(np.tile(decode(speak(IDEA)), 10))

    def post(url):
        with hanging_up(leave) as extensions, httpx.Client(timeout=120) as client:
            client.post(url, data=form, files={part: two_stretches}, extensions=extensions)

    with (
        serving(create_asr(Settings(asr_model=str(tmp_path)))) as service,
        serving(gateway_with(asr_url=service)) as gateway,
        ThreadPoolExecutor() as caller,
    ):
        wait_until(lambda: answers(f"{service}/readyz"))
        caller.submit(post, gateway + path)
        wait_until(lambda: model.stretches)
        leave.set()
        # Before the service has sent a byte.
        assert cancels[0].wait(60)
        model.let_go.set()
        wait_until(lambda: "almanac_requests_in_flight 1.0" in httpx.get(f"{service}/metrics").text)
    assert model.stretches == 1
