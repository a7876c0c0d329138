"""Trains the reader's adapter, which turns "entails" into "does the same job".

    python -m almanac_cli.fitting.reader DATA WORK

It learns from the shipped `fit/` fields and from ethglobal, so every field that is measured is new
to it. It takes about 12 minutes of one core.
"""

import random
import sys
from collections.abc import Iterator
from importlib.resources import files
from pathlib import Path
from typing import Any

import numpy as np
from sklearn.feature_extraction.text import TfidfVectorizer

from almanac_cli.fitting.corpora import tagline_pairs
from almanac_cli.fitting.remembering import RememberingEmbedder
from almanac_contracts.models import Embedder, Vectors
from almanac_embed.reader.catalog import DEFAULT_READER
from almanac_embed.reader.runtime import log_odds
from almanac_search.search_index import Entry
from almanac_search.verdict.examples import Example, Pair, as_pages, shipped_examples
from almanac_search.verdict.excerpts import idea_excerpt, page_excerpt
from almanac_search.verdict.passages import make_entries, read_project
from almanac_serving.pretrained import cpu_has_bfloat16
from almanac_serving.weights import fetch

_RANK, _BATCH, _EPOCHS, _RATE = 8, 16, 2, 6e-4
_TAGLINES = 900
# Some pages that are labelled as other do the idea after all.
_SMOOTHING = 0.03


def labelled_pairs(field: Example, embedder: Embedder) -> Iterator[Pair]:
    """Yields each idea with a page that does it, and with the closest pages that do not."""
    entries = make_entries(field.pages, embedder)
    vectors = embedder.embed([probe.idea for probe in field.probes], "query")
    for probe, vector in zip(field.probes, vectors, strict=True):
        ranked = sorted(entries, key=lambda entry: -float((entry.vectors @ vector).max()))
        right = [entry for entry in ranked if entry.page.id in probe.echoes]
        wrong = [entry for entry in ranked if entry.page.id not in probe.echoes]
        for entry in right[:2] + wrong[: 1 if right else 2]:
            same = entry.page.id in probe.echoes
            yield Pair(page=_shown(entry, vector), idea=idea_excerpt(probe.idea), same=same)


def _shown(entry: Entry, idea: Vectors) -> str:
    return page_excerpt(entry, entry.passages[int((entry.vectors[1:] @ idea).argmax())])


def _tagline_pairs(data: Path) -> Iterator[Pair]:
    """Yields a description with its own tagline, and with the other that shares most words."""
    pages = as_pages(tagline_pairs(data, "ethglobal")[:1500], "ethglobal")
    words = TfidfVectorizer(sublinear_tf=True).fit([page.description for page in pages])
    shared = words.transform([page.description for page in pages[:_TAGLINES]])
    shared = (shared @ words.transform([page.summary for page in pages]).T).toarray()
    np.fill_diagonal(shared, 0)
    for row, page in enumerate(pages[:_TAGLINES]):
        if text := read_project(page.model_copy(update={"summary": ""})):
            entry = Entry(page, text.passages, np.empty(0, np.float32), text.terms)
            shown = page_excerpt(entry, text.passages[0])
            for other in (row, int(shared[row].argmax())):
                yield Pair(page=shown, idea=idea_excerpt(pages[other].summary), same=other == row)


def train(pairs: list[Pair]) -> dict[str, Any]:
    """Returns the two low-rank factors of the change to each linear layer."""
    import torch
    from peft import LoraConfig, get_peft_model, get_peft_model_state_dict
    from transformers import AutoModelForSequenceClassification, AutoTokenizer

    torch.manual_seed(0)
    folder = fetch(DEFAULT_READER.id, "the reader")
    tokenizer = AutoTokenizer.from_pretrained(folder)
    base = AutoModelForSequenceClassification.from_pretrained(folder, dtype=torch.float32)
    layers = ["query_proj", "key_proj", "value_proj", "dense", "classifier"]
    model = get_peft_model(base, LoraConfig(r=_RANK, lora_alpha=2 * _RANK, target_modules=layers))
    # Neighbours in length need little padding.
    pairs = sorted(pairs, key=lambda pair: len(pair.page) + len(pair.idea))
    batches = [pairs[at : at + _BATCH] for at in range(0, len(pairs), _BATCH)]
    chance = random.Random(0)
    steps = [batch for _ in range(_EPOCHS) for batch in chance.sample(batches, len(batches))]
    optimiser = torch.optim.AdamW([p for p in model.parameters() if p.requires_grad], _RATE)
    schedule = torch.optim.lr_scheduler.LambdaLR(
        optimiser, lambda step: min((step + 1) / 15, 1 - step / len(steps))
    )
    model.eval()  # Dropout would only slow so short a run.
    for step, batch in enumerate(steps):
        pages, ideas = [pair.page for pair in batch], [pair.idea for pair in batch]
        same = [pair.same for pair in batch]
        with torch.autocast("cpu", torch.bfloat16, enabled=cpu_has_bfloat16()):
            logits = model(**tokenizer(pages, ideas, padding=True, return_tensors="pt")).logits
        targets = torch.tensor(same).float().clamp(_SMOOTHING, 1 - _SMOOTHING)
        odds = log_odds(logits.float(), base.config)
        loss = torch.nn.functional.binary_cross_entropy_with_logits(odds, targets)
        loss.backward()
        torch.nn.utils.clip_grad_norm_(model.parameters(), 1)
        optimiser.step()
        schedule.step()
        optimiser.zero_grad()
        print(f"Step {step + 1} of {len(steps)}: loss {loss.item():.3f}", flush=True)
    return {
        name.removeprefix("base_model.model."): (factor * (2 if "lora_B" in name else 1)).half()
        for name, factor in get_peft_model_state_dict(model).items()
        if ".lora_" in name
    }


def main(data: Path, work: Path) -> None:
    from safetensors.torch import save_file

    embedder = RememberingEmbedder(work)
    pairs = [pair for field in shipped_examples("fit") for pair in labelled_pairs(field, embedder)]
    embedder.save()
    factors = train([*pairs, *_tagline_pairs(data)])
    save_file(factors, str(files("almanac_embed.reader") / DEFAULT_READER.adapter))


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
