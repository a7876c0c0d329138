import pytest

from almanac_brain.app import create_app
from almanac_brain.client import HttpBrain
from almanac_brain.local import LocalBrain
from almanac_serving.settings import Settings
from tests.support.llama_server import LlamaServer
from tests.support.models import SMOLLM
from tests.support.processes import answers, serving, wait_until


@pytest.fixture(scope="session")
def transformers_brain():
    brain = LocalBrain(Settings(brain_model=SMOLLM, brain_quantised=False))
    brain.load()
    return brain


@pytest.fixture(scope="session")
def llama_brain():
    brain = LocalBrain(Settings(brain_model=SMOLLM))
    brain.load()
    return brain


@pytest.fixture(scope="session")
def llama_server(smollm_gguf, tmp_path_factory):
    with LlamaServer(smollm_gguf, tmp_path_factory.mktemp("llama"), "--special") as server:
        yield server


@pytest.fixture(scope="session")
def upstream_settings(llama_server):
    return Settings(brain_model=SMOLLM, brain_upstream_url=f"{llama_server.url}/v1")


@pytest.fixture(scope="session")
def upstream_brain(upstream_settings):
    brain = LocalBrain(upstream_settings)
    brain.load()
    return brain


@pytest.fixture(scope="session")
def service_url(upstream_settings):
    """The brain service in front of a model server, as in the lab."""
    with serving(create_app(upstream_settings)) as url:
        wait_until(lambda: answers(f"{url}/readyz"))
        yield url


@pytest.fixture(scope="session")
def http_brain(service_url):
    return HttpBrain(service_url)
