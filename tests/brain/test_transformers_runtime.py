import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path
from threading import Event

import pytest
import torch
from transformers import LlamaForCausalLM

from almanac_brain.runtimes.prefix_cache import PrefixCache
from tests.brain.asking import ask, prose, request
from tests.support.models import SMOLLM


@contextmanager
def tokens_read():
    """The number of tokens in each pass of the model."""
    passes = []

    def count(module, inputs):
        if isinstance(module, LlamaForCausalLM):
            passes.append(inputs[0].shape[1])

    with torch.nn.modules.module.register_module_forward_pre_hook(count):
        yield passes


def test_text_is_given_before_the_next_token_is_computed(transformers_brain):
    outputs = transformers_brain.stream(request("Name a bird.", max_tokens=50), Event())
    with tokens_read() as passes:
        assert next(outputs).text
        outputs.close()
    assert len(passes) == 1


def test_a_shared_beginning_is_read_once_and_the_answer_still_follows_the_end(transformers_brain):
    preamble = "Answer in one short sentence, and do not explain yourself. " * 4
    ask(transformers_brain, f"{preamble}What is the capital of France?", max_tokens=1)
    ask(transformers_brain, "Something else comes between.", max_tokens=1)
    with tokens_read() as passes:
        outputs = ask(transformers_brain, f"{preamble}What is the capital of Japan?")
    assert passes[0] < 10 < 70 < outputs[-1].prompt_tokens
    assert "Tokyo" in prose(outputs)


def test_a_reply_that_nobody_reads_holds_up_no_other(transformers_brain):
    unread = transformers_brain.stream(request("Name a bird.", max_tokens=50), Event())
    next(unread)
    assert prose(ask(transformers_brain, "Name a tree.", max_tokens=2))


def test_a_long_prompt_is_not_read_once_it_is_cancelled(transformers_brain):
    cancel = Event()
    cancel.set()
    with tokens_read() as passes:
        (finish,) = transformers_brain.stream(request("owl " * 3000), cancel)
    assert (finish.reason, passes) == ("cancelled", [])


def test_the_prefix_cache_forgets_what_was_used_least_lately():
    cache = PrefixCache(max_tokens=6)
    states = [(torch.zeros(1, 1, 3, 1), torch.zeros(1, 1, 3, 1))]
    cache.store([1, 1, 1], states)
    cache.store([2, 2, 2], states)
    cache.lookup([1, 1, 9])
    cache.store([3, 3, 3], states)
    assert [cache.lookup([token] * 3)[0] for token in (1, 2, 3)] == [2, 0, 2]


@pytest.mark.full
def test_generation_runs_in_a_forked_worker():
    script = Path(__file__).with_name("in_forked_worker.py")
    done = subprocess.run([sys.executable, script, SMOLLM], capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    french, japanese = done.stdout.splitlines()
    assert ("Paris" in french, "Tokyo" in japanese) == (True, True)
