import pytest

from almanac_search.model_sizes import named_models, over_cap


@pytest.mark.parametrize(
    ("text", "billions"),
    [
        ("a tutor on Llama 3.1 70B", [70]),
        ("ollama run llama3:70b", [70]),
        ("llama70b", [70]),
        ("meta-llama/Llama-3.3-70B-Instruct and hexgrad/Kokoro-82M", [70, 0.082]),
        ("Qwen2.5-Coder-32B-Instruct, then whisper-small", [32, 0.244]),
        ("someone/what-changed-1b", [1]),
        ("gemma 3 270m", [0.27]),
        ("gpt-oss-120b", [120]),
        ("Mistral Small 3.2 24B", [24]),
        ("a 70B model", [70]),
        ("a 405 billion parameter model", [405]),
        ("it has 1.5B parameters", [1.5]),
        ("DeepSeek-R1", [671]),
        ("DeepSeek-R1-Distill-Qwen-7B", [7]),
        ("deepseek-ai/DeepSeek-R1-0528-Qwen3-8B", [8]),
        ("Qwen/Qwen3-235B-A22B", [235]),
        ("Mixtral 8x7B", [46.7]),
        ("meta-llama/Llama-4-Scout-17B-16E", [109]),
    ],
)
def test_a_size_counts_all_parameters(text, billions):
    assert [model.billions for model in named_models(text)] == billions


@pytest.mark.parametrize(
    "text",
    [
        "a $50B market with 2M users in room 4b",
        "a whisper game for a llama farm, for my uncle Claude, a Gemini",
        "trained on 40B tokens, with a Qwen 1M context",
        "instead of GPT-4, and smaller than a 70B model",
        "every model stays under 32B parameters",
    ],
)
def test_other_figures_and_turned_down_models_are_not_models(text):
    assert named_models(text) == []


@pytest.mark.parametrize("name", ["GPT-4o", "ChatGPT", "Claude Sonnet", "Gemini 2.5 Pro"])
def test_a_closed_model_is_hosted_and_has_no_size(name):
    (model,) = named_models(f"it asks {name} first")
    assert (model.name, model.hosted, model.billions) == (name, True, None)


def test_the_cap_holds_for_each_model_and_admits_its_own_figure():
    models = named_models("Qwen3-32B, gemma-3-27b, GPT-4 and DeepSeek V3")
    assert list(map(str, over_cap(models, 32))) == ["DeepSeek V3 (671B)"]
    assert over_cap(models, None) == []
