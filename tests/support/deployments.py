"""Fixtures that run the whole product: installed from a wheel, and as the lab."""

import pytest

from almanac_contracts.fields import DEFAULT_FIELD
from almanac_gateway.wiring import Wiring
from almanac_serving.settings import Settings
from almanac_tts.catalog import COMPACT as PIPER
from tests.gateway.callers import KEY, SMALL_MODELS, TEAM_KEY, Laptop
from tests.support import installs, models
from tests.support.fields import RECORDS
from tests.support.hub import Hub
from tests.support.lab import Lab
from tests.support.processes import serving


@pytest.fixture(scope="session")
def prebuilt(tmp_path_factory, embedder, test_cache):
    """A home with the starter field, a small public field and a private one."""
    folder = tmp_path_factory.mktemp("prebuilt")
    (folder / "cache").symlink_to(test_cache)
    wiring = Wiring(Settings(home=folder))
    wiring.embedder = embedder
    wiring.builder.rebuild(DEFAULT_FIELD)
    wiring.builder.build("small", RECORDS)
    wiring.builder.build("secret", RECORDS, private=True)
    return folder


@pytest.fixture(scope="session")
def wheel(tmp_path_factory):
    return installs.build_wheel(tmp_path_factory.mktemp("dist"))


@pytest.fixture(scope="session")
def laptop(tmp_path_factory, wheel, test_cache):
    """A first `almanac serve`, installed from the wheel, with all three models loaded."""
    folder = tmp_path_factory.mktemp("laptop")
    (folder / "home").mkdir()
    (folder / "home" / "cache").symlink_to(test_cache)
    programs = installs.borrowing_environment(folder / "venv", wheel)
    with Laptop(folder, folder / "home", SMALL_MODELS, programs) as laptop:
        laptop.wait_for_models()
        yield laptop


@pytest.fixture(scope="session")
def hub():
    # Closed, not empty: the fuzzer forces refreshes, which would empty the starter field.
    hub = Hub({}, closed={"build-small-hackathon"})
    with serving(hub.app) as hub.url:
        yield hub


@pytest.fixture(scope="session")
def lab(tmp_path_factory, hub, smollm_gguf, test_cache):
    models.download(*SMALL_MODELS.values())
    for voice in PIPER.voices.values():
        PIPER.fetch(voice)
        PIPER.fetch(f"{voice}.json")
    variables = SMALL_MODELS | {
        "ALMANAC_TTS_MODEL": PIPER.id,
        "ALMANAC_API_KEYS": TEAM_KEY,
        "ALMANAC_ORGANISER_KEYS": KEY,
        "ALMANAC_RATE_LIMIT": "off",
        "ALMANAC_INDEX_SOURCES": "build-small=hf:build-small-hackathon,crawled=hf:garden-club",
    }
    options = {"gguf": smollm_gguf, "gateways": 2, "env": {"HF_ENDPOINT": hub.url}}
    with Lab(tmp_path_factory.mktemp("lab"), variables, cache=test_cache, **options) as lab:
        yield lab
