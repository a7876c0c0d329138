"""Compares float32, bfloat16, int8 and ONNX for the compact brain, in CPU time on one thread.

    python -m tests.measure.brain_precision

It needs `pip install onnx onnxruntime`. A pass over one token stands for a step of a reply.
"""

import copy
import time

import torch
from transformers import AutoModelForCausalLM, AutoTokenizer

from almanac_brain.catalog import BRAINS
from almanac_serving.weights import fetch
from tests.measure.precisions import exported, in_int8
from tests.support.fields import RECORDS

STEPS = 8


def through_torch(model):
    return lambda **inputs: model(**inputs, use_cache=False).logits


def through_onnx(model, sample):
    # Without a mask, transformers looks for packed sequences, which cannot be exported.
    def masked(input_ids):
        return {"input_ids": input_ids, "attention_mask": torch.ones_like(input_ids)}

    run = exported(model, masked(sample), use_cache=False)
    return lambda input_ids: run(**masked(input_ids))


def timed(run, tokens):
    started = time.process_time()
    with torch.inference_mode():
        logits = run(input_ids=tokens)
    return logits.argmax(-1), time.process_time() - started


def main():
    torch.set_num_threads(1)
    folder = fetch(BRAINS["compact"].id, "MODEL")
    text = " ".join(record.description for record in RECORDS)
    tokens = AutoTokenizer.from_pretrained(folder)(text, return_tensors="pt").input_ids
    model = AutoModelForCausalLM.from_pretrained(folder, dtype=torch.float32).eval()
    variants = {
        "float32": lambda: through_torch(model),
        "bfloat16": lambda: through_torch(copy.deepcopy(model).to(torch.bfloat16)),
        "int8": lambda: through_torch(in_int8(model)),
        "onnx": lambda: through_onnx(model, tokens[:, :8]),
    }
    reference = None
    for variant, make in variants.items():
        run = make()
        timed(run, tokens[:, :2])
        choices, reading = timed(run, tokens)
        writing = sum(timed(run, tokens[:, :1])[1] for _ in range(STEPS))
        reference = choices if reference is None else reference
        print(
            f"{variant:9} reads {tokens.numel() / reading:5.1f} tokens a second"
            f"  writes {STEPS / writing:4.1f}"
            f"  same next token as float32 {(choices == reference).float().mean():.2f}"
        )


if __name__ == "__main__":
    main()
