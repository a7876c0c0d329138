import pytest

from almanac_search.model_sizes import named_models
from almanac_search.review.usage import affirmed, own_sections


def used(text):
    return [model.name for model in named_models(affirmed(own_sections(text)))]


@pytest.mark.parametrize(
    "text",
    [
        "It uses Qwen3-4B, which did as well for us as Llama 70B.",
        "We tried Llama 70B and GPT-4o, then settled on Qwen3-4B.",
        "Llama 70B was too slow, so it runs Qwen3-4B.",
        "Unlike ChatGPT, Gemini Pro or Llama 70B, it runs Qwen3-4B on a laptop.",
        "We switched from Llama 70B to Qwen3-4B.",
        "We replaced GPT-4o with Qwen3-4B.",
        "Qwen3-4B beats Llama 70B on our notes. GPT-4o is not used.",
        "Qwen3-4B writes the notes. The training data came from GPT-4o.",
        "It runs Qwen3-4B. With more memory we would use Llama 70B.",
        "It runs Qwen3-4B. Tools like ChatGPT send your words away.",
        "Model: Qwen3-4B\n\n## Benchmarks\n\n| Llama 70B | 0.91 |",
        "It runs Qwen3-4B on the beekeeper's laptop and so, quite unlike\nChatGPT is private.",
        "It needs no GPU and runs Qwen3-4B.",
        "No cloud\nModel: Qwen3-4B",
        "We fine-tuned Qwen3-4B on our training data.",
        "We tried three prompts with it, and Qwen3-4B writes every note.",
        "Users who would like a summary get one from Qwen3-4B.",
        "It matches lost gloves to their owners using Qwen3-4B.",
        "It answers in less than a second, powered by Qwen3-4B.",
    ],
)
def test_only_the_model_that_a_project_runs_on_is_counted(text):
    assert used(text) == ["Qwen3-4B"]
