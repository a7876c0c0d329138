"""A whole training run, as a laptop, the lab and Modal all make it."""

from pathlib import Path

from almanac_cli.training.dataset import training_examples
from almanac_cli.training.lora.publishing import write_card
from almanac_cli.training.lora.recipe import Recipe, Run
from almanac_cli.training.lora.trainer import Progress, train_adapter
from almanac_cli.training.pairs import read_pairs
from almanac_contracts.errors import BadInputError
from almanac_serving.weights import Weights, fetch


def train_mothback(
    base: str, out: Path, recipe: Recipe, progress: Progress, pairs: Path | None = None
) -> Run:
    if Weights.parse(base).is_gguf:
        raise BadInputError(
            f"{base} is a GGUF, which can't be trained. Give --base the model that it was made "
            "from. The adapter will then work with the GGUF too."
        )
    examples = read_pairs(pairs) if pairs else training_examples()
    fetch(base, "--base")
    run = train_adapter(base, examples, out, recipe, progress)
    write_card(run, out, is_mothback=not pairs)
    return run
