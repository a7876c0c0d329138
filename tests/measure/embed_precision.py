"""Compares float32, bfloat16, int8 and ONNX for one embedder, in CPU time on one thread.

    python -m tests.measure.embed_precision RECORDS.jsonl [MODEL]

It needs `pip install onnx onnxruntime`, and a model that pools by the mean.
"""

import copy
import json
import sys
import time
from pathlib import Path

import numpy as np
import torch
from sentence_transformers import SentenceTransformer

from almanac_embed.catalog import COMPACT
from almanac_embed.runtimes.sentence_transformers import pack_weights
from almanac_serving.weights import fetch
from tests.measure.precisions import exported, in_int8


def through_torch(model):
    def encode(texts):
        with torch.inference_mode():
            return model(model.preprocess(texts))["sentence_embedding"].float().numpy()

    return encode


def through_onnx(model):
    names = ["input_ids", "attention_mask"]
    sample = model.tokenizer(["one", "two three"], padding=True, return_tensors="pt")
    run = exported(model.transformers_model, {name: sample[name] for name in names})

    def encode(texts):
        tokens = model.tokenizer(texts, padding=True, return_tensors="pt")
        states = run(**{name: tokens[name] for name in names})
        return (states * tokens["attention_mask"][..., None]).sum(axis=1).numpy()

    return encode


def timed(encode, batches):
    started = time.process_time()
    vectors = np.vstack([encode(batch) for batch in batches])
    return vectors / np.linalg.norm(vectors, axis=1, keepdims=True), time.process_time() - started


def main(path, name=COMPACT.id):
    torch.set_num_threads(1)
    records = [json.loads(line) for line in Path(path).read_bytes().splitlines()]
    queries = [[record["description"][:120]] for record in records if record.get("description")][
        :32
    ]
    texts = [
        f"{at['title']}. {at.get('summary', '')} {at.get('description', '')}" for at in records
    ]
    pages = sorted((text[:500] for text in texts[:48]), key=len)
    model = SentenceTransformer(str(fetch(name, "MODEL")), device="cpu").eval()
    packed = copy.deepcopy(model)
    pack_weights(packed)
    variants = {
        "float32": through_torch(model),
        "packed": through_torch(packed),
        "bfloat16": through_torch(copy.deepcopy(model).to(torch.bfloat16)),
        "int8": through_torch(in_int8(model)),
        "onnx": through_onnx(model),
    }
    reference = None
    for variant, encode in variants.items():
        encode(pages[:2])
        single, single_seconds = timed(encode, queries)
        bulk, bulk_seconds = timed(encode, [pages[at : at + 4] for at in range(0, len(pages), 4)])
        vectors = np.vstack([single, bulk])
        reference = vectors if reference is None else reference
        print(
            f"{variant:9} {1000 * single_seconds / len(queries):5.1f} ms a query"
            f"  {len(pages) / bulk_seconds:6.1f} pages a second"
            f"  lowest cosine to float32 {(vectors * reference).sum(axis=1).min():.5f}"
        )


if __name__ == "__main__":
    main(*sys.argv[1:])
