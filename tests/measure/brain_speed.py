"""The brain's reading and writing speed, beside llama.cpp compiled for this machine.

    python -m tests.measure.brain_speed LLAMA_BENCH

LLAMA_BENCH is llama.cpp's `llama-bench`, built with -DGGML_NATIVE=ON. The two take turns.
"""

import json
import subprocess
import sys
import time
from statistics import median

from almanac_brain.loading import load_brain
from almanac_brain.quantised.files import quantised_file
from almanac_brain.runtimes.llama_runtime import thread_count
from almanac_contracts.models import BrainRequest, ChatMessage
from almanac_serving.progress import silent
from almanac_serving.settings import Settings

ROUNDS, WRITTEN = 3, 48
ASKED = "Write a long story about a lighthouse keeper, her dog and the storm of the century."


def ours(loaded):
    messages = (ChatMessage(role="user", content=ASKED),)
    job = loaded.job(BrainRequest(messages=messages, max_tokens=WRITTEN, temperature=0))
    started = time.perf_counter()
    steps = [(time.perf_counter(), step) for step in loaded.runtime.generate(job) if step.text]
    (first, step), (last, _) = steps[0], steps[-1]
    speeds = step.prompt_tokens / (first - started), (len(steps) - 1) / (last - first)
    return step.prompt_tokens, speeds


def native(program, file, read):
    options = f"-t {thread_count()} -p {read} -n {WRITTEN} -r 1 -o json".split()
    printed = subprocess.check_output([program, "-m", file, *options], stderr=subprocess.DEVNULL)
    return [row["avg_ts"] for row in json.loads(printed)]


def main(program):
    loaded = load_brain(Settings(brain_prefix_cache=False))
    file = quantised_file(loaded.model.id, loaded.model.quantisation, silent)
    read, _ = ours(loaded)
    rounds = [(*ours(loaded)[1], *native(program, file, read)) for _ in range(ROUNDS)]
    reads, writes, native_reads, native_writes = map(median, zip(*rounds, strict=True))
    for what, mine, theirs in (("reads", reads, native_reads), ("writes", writes, native_writes)):
        print(f"{what} {mine:.1f} tokens a second, against {theirs:.1f}: {mine / theirs:.2f}")


if __name__ == "__main__":
    main(sys.argv[1])
