"""Checks the Docker engine, its NVIDIA runtime and the lab's containers."""

from collections.abc import Iterator
from contextlib import closing
from typing import Any

from almanac_cli.doctor.findings import Finding, State
from almanac_cli.doctor.gpu import examine_gpu

# The `name` in docker-compose.yml.
_LAB = ["com.docker.compose.project=almanac", "com.docker.compose.oneoff=False"]
_SERVICE = "com.docker.compose.service"
_SECONDS = 10


def examine_docker(*, required: bool) -> Iterator[Finding]:
    """Only the lab needs Docker, so its absence is a failure only if it is `required`."""
    absent: State = "FAIL" if required else "note"
    try:
        import docker
    except ModuleNotFoundError:
        yield Finding(absent, "docker", "To check the lab's containers, install the docker extra.")
        return
    try:
        with closing(docker.from_env(timeout=_SECONDS)) as client:
            engine = client.info()
            containers = client.containers.list(
                all=True, filters={"label": _LAB}, ignore_removed=True
            )
    except (docker.errors.DockerException, OSError):
        yield Finding(
            absent,
            "docker",
            "No engine answers. The lab needs one: start Docker, check DOCKER_HOST, "
            "and see that you are in the docker group.",
        )
        return
    yield Finding("ok", "docker", f"Engine {engine['ServerVersion']}")
    yield _nvidia(engine)
    # A lab that is up without vLLM is on the CPU overlay.
    if any(container.labels[_SERVICE] == "vllm" for container in containers):
        yield examine_gpu(unfit="FAIL")
    if not containers:
        yield examine_gpu(unfit=absent)
        yield Finding(absent, "containers", "The lab is not up. Run `docker compose up -d`.")
    yield from sorted(map(_container, containers), key=lambda finding: finding.subject)


def _nvidia(engine: dict[str, Any]) -> Finding:
    if "nvidia" in engine.get("Runtimes", {}):
        return Finding("ok", "NVIDIA runtime", "Installed")
    return Finding(
        "note",
        "NVIDIA runtime",
        "Missing. Install the NVIDIA Container Toolkit and run `nvidia-ctk runtime configure "
        "--runtime=docker`, or use deploy/compose.cpu.yml.",
    )


def _container(container: Any) -> Finding:
    service, state = container.labels[_SERVICE], container.attrs["State"]
    subject, logs = f"container {service}", f"See `docker compose logs {service}`."
    if state.get("OOMKilled"):
        return Finding("FAIL", subject, "It ran out of memory. Give Docker more.")
    if container.status != "running":
        advice = f"{logs} Then run `docker compose up -d {service}`."
        return Finding("FAIL", subject, f"It is {container.status}. {advice}")
    if container.health == "unhealthy":
        return Finding("FAIL", subject, f"It is unhealthy. {logs}")
    if container.health == "starting":
        return Finding("note", subject, f"Still starting. A first start downloads models. {logs}")
    return Finding("ok", subject, "Running")
