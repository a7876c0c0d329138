"""The Docker engine here is a loopback stand-in, reached through the real SDK."""

import re

import pytest
from fastapi import FastAPI, Response
from fastapi.responses import StreamingResponse
from typer.testing import CliRunner

from almanac_cli.main import build_cli
from almanac_gateway.wiring import Wiring
from tests.support.processes import serving


def doctor(*arguments):
    done = CliRunner().invoke(build_cli(), ["doctor", *arguments], catch_exceptions=False)
    return done.exit_code, done.stdout


@pytest.fixture(autouse=True)
def _no_engine(monkeypatch, tmp_path):
    monkeypatch.setenv("DOCKER_HOST", f"unix://{tmp_path}/none.sock")


def engine(runtimes, states):
    app = FastAPI()
    app.get("/version")(lambda: {"ApiVersion": "1.47"})
    app.get("/v1.47/info")(lambda: {"ServerVersion": "28.0.0", "Runtimes": runtimes})
    app.get("/v1.47/containers/json")(lambda: [{"Id": name} for name in states])

    @app.get("/v1.47/containers/{name}/json")
    def inspect(name: str):
        labels = {"com.docker.compose.service": name}
        return {"Id": name, "Config": {"Labels": labels}, "State": states[name]}

    return app


def test_each_sick_container_is_named_with_what_to_do(monkeypatch):
    states = {
        "gateway": {"Status": "running", "Health": {"Status": "healthy"}},
        "embed": {"Status": "running", "Health": {"Status": "unhealthy"}},
        "asr": {"Status": "running", "Health": {"Status": "starting"}},
        "brain": {"Status": "exited"},
        "vllm": {"Status": "restarting", "OOMKilled": True},
    }
    with serving(engine({"runc": {}}, states)) as url:
        monkeypatch.setenv("DOCKER_HOST", url.replace("http", "tcp"))
        status, report = doctor("--docker")
    assert status == 1
    for line in [
        r"note +NVIDIA runtime .*compose\.cpu\.yml",
        r"ok +container gateway",
        r"FAIL +container embed .*docker compose logs embed",
        r"note +container asr",
        r"FAIL +container brain .*docker compose up -d brain",
        r"FAIL +container vllm .*out of memory",
    ]:
        assert re.search(line, report), report


@pytest.mark.parametrize(
    ("gpu", "service", "status", "line"),
    [
        ("580.65.06, 7.5, Tesla T4", "vllm", 0, "ok +GPU +Tesla T4"),
        ("575.57.08, 8.9, NVIDIA L4", "vllm", 1, "FAIL +GPU .*575.57.08.*R580"),
        ("580.65.06, 7.0, Tesla V100", "vllm", 1, "FAIL +GPU .*V100.*7.5"),
        ("No devices were found", "vllm", 0, "note +GPU .*R580"),
        ("470.10, 6.1, GeForce GTX 1080", "brain", 0, "ok +container brain"),
    ],
)
def test_a_gpu_or_driver_too_old_for_vllm_is_named(
    gpu, service, status, line, monkeypatch, tmp_path
):
    (tmp_path / "nvidia-smi").write_text(f"#!/bin/sh\necho '{gpu}'")
    (tmp_path / "nvidia-smi").chmod(0o755)
    monkeypatch.setenv("PATH", str(tmp_path), prepend=":")
    with serving(engine({"nvidia": {}}, {service: {"Status": "running"}})) as url:
        monkeypatch.setenv("DOCKER_HOST", url.replace("http", "tcp"))
        found, report = doctor("--docker")
    assert found == status and re.search(line, report), report


def test_a_healthy_lab_passes(monkeypatch):
    with serving(engine({"nvidia": {}}, {"redis": {"Status": "running"}})) as url:
        monkeypatch.setenv("DOCKER_HOST", url.replace("http", "tcp"))
        assert doctor("--docker")[0] == 0


def test_a_laptop_is_told_of_its_missing_model_and_needs_no_docker(monkeypatch, prebuilt, embedder):
    monkeypatch.setattr(Wiring, "embedder", embedder)
    monkeypatch.setenv("ALMANAC_HOME", str(prebuilt))
    for role in ("BRAIN", "ASR"):
        monkeypatch.setenv(f"ALMANAC_{role}_MODEL", str(prebuilt / "missing"))
    status, report = doctor()
    assert status == 1
    assert re.findall(r"FAIL +(\w+) .*ALMANAC_\w+_MODEL", report) == ["brain", "asr"]
    assert re.search(r"ok +field secret +12 pages", report)
    assert re.search(r"note +docker +No engine", report)
    assert doctor("--docker")[0] == 1


def test_a_deployment_is_tried_with_a_turn_and_a_voice_note(laptop):
    status, report = doctor("--url", laptop.url)
    assert status == 0, report
    assert re.search(r"ok +turn .*verdict echo", report)
    assert re.search(r"ok +transcription .*children", report)


@pytest.mark.parametrize(
    ("reply", "advice"),
    [
        (lambda lines: Response("".join(lines)), "buffering"),
        (lambda lines: StreamingResponse(iter(lines[:1])), "ended early"),
        (lambda _: Response("<html>"), "not the Almanac's"),
    ],
)
def test_a_proxy_that_spoils_the_stream_is_found(reply, advice):
    lines = [
        '{"type": "card", "kind": "research", "data": {}}\n',
        '{"type": "done", "reply": ""}\n',
    ]
    proxy = FastAPI()
    proxy.get("/api/status")(lambda: {"models": {}})
    proxy.post("/api/agent-turn")(lambda: reply(lines))
    with serving(proxy) as url:
        status, report = doctor("--url", url)
    assert status == 1
    assert re.search(f"FAIL +turn .*{advice}", report)
