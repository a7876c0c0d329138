import pytest

from almanac_advisor.memory import blank_conversation
from almanac_advisor.prompts import ROUTING_TOOLS, routing_request, voice_request
from almanac_advisor.replies.brief import Cue
from almanac_brain.adapters import configured_adapter, find_adapter
from almanac_brain.catalog import BRAINS, choose
from almanac_brain.local import LocalBrain
from almanac_contracts.errors import ModelUnavailableError
from almanac_serving.settings import Settings
from tests.brain.asking import request, write_adapter
from tests.support.models import SMOLLM

MINICPM = BRAINS["full"].id


@pytest.mark.parametrize(
    "spec",
    [MINICPM, f"{MINICPM}-GGUF:MiniCPM5-1B-Q8_0.gguf", "/models/minicpm5_1b"],
)
def test_any_build_of_a_model_keeps_its_call_format_and_takes_its_adapter(spec, tmp_path):
    model = choose(Settings(brain_model=spec))
    assert (model.id, model.call_format) == (spec, "minicpm")
    assert find_adapter(write_adapter(tmp_path, MINICPM), model).manifest.tools == ("get_weather",)


def test_an_adapter_for_another_model_is_refused_by_name(tmp_path):
    brain = LocalBrain(Settings(brain_model=SMOLLM, brain_adapter=write_adapter(tmp_path, MINICPM)))
    with pytest.raises(ModelUnavailableError, match=f"for {MINICPM}, but the brain is {SMOLLM}"):
        brain.load()
    assert brain.status().state == "down"
    assert "ALMANAC_BRAIN_ADAPTER=none" in brain.status().detail


def test_an_adapter_from_elsewhere_has_no_manifest(tmp_path):
    assert find_adapter(write_adapter(tmp_path, MINICPM, None), BRAINS["full"]).manifest is None


def test_an_adapter_from_a_newer_release_is_refused(tmp_path):
    newer = '{"version": 2, "call_format": "function-json", "tools": []}'
    with pytest.raises(ModelUnavailableError, match=r"almanac\.json can't be read \(version"):
        find_adapter(write_adapter(tmp_path, MINICPM, newer), BRAINS["full"])


def test_a_folder_that_is_no_adapter_is_refused(tmp_path):
    with pytest.raises(ModelUnavailableError, match="is not a PEFT adapter"):
        find_adapter(str(tmp_path), BRAINS["full"])


@pytest.mark.parametrize("spec", [None, "none"])
def test_the_base_model_runs_until_an_adapter_is_configured(spec):
    assert find_adapter(spec, BRAINS["full"]) is None


def test_the_compact_brain_ships_with_a_small_adapter_that_knows_every_tool():
    adapter = configured_adapter(Settings(models="compact"))
    assert adapter.config.base_model_name_or_path == BRAINS["compact"].id
    assert set(adapter.manifest.tools) == {tool.name for tool in ROUTING_TOOLS}
    assert sum(file.stat().st_size for file in adapter.folder.iterdir()) < 10**7


def test_the_shipped_adapter_was_taught_todays_prompts_and_takes_no_others():
    manifest, new = configured_adapter(Settings(models="compact")).manifest, blank_conversation("a")
    assert manifest.covers(routing_request("Hello", new, tuned=True, count_tokens=len))
    assert manifest.covers(voice_request(Cue("plan", "A kite"), new, tuned=True, count_tokens=len))
    assert not manifest.covers(request("Name a bird."))


@pytest.mark.parametrize(
    "change",
    [{"brain_adapter": "none"}, {"brain_model": SMOLLM}, {"brain_upstream_url": "http://vllm"}],
)
def test_the_shipped_adapter_stays_off_when_refused_or_for_another_model_or_a_server(change):
    assert configured_adapter(Settings(models="compact", **change)) is None


def test_a_missing_model_is_named_with_the_way_out(tmp_path):
    with pytest.raises(ModelUnavailableError, match=r"nowhere\. Check ALMANAC_BRAIN_MODEL"):
        LocalBrain(Settings(brain_model=str(tmp_path / "nowhere"))).load()
