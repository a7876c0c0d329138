"""Generates as ZeroGPU would, in a forked worker: `in_forked_worker.py MODEL`."""

import multiprocessing
import pickle
import sys
from threading import Event

from almanac_brain.local import LocalBrain
from almanac_contracts.models import BrainRequest, ChatMessage, TextDelta
from almanac_serving.settings import Settings


def forked(generate):
    def call(job):
        sent = pickle.dumps(job)
        ours, theirs = multiprocessing.Pipe()
        multiprocessing.get_context("fork").Process(
            target=lambda: theirs.send(list(generate(pickle.loads(sent)))), daemon=True
        ).start()
        assert ours.poll(300), "The worker hung."
        yield from ours.recv()

    return call


if __name__ == "__main__":
    brain = LocalBrain(Settings(brain_model=sys.argv[1]), on_device=forked)
    brain.load()
    for country in ("France", "Japan"):
        asked = ChatMessage(role="user", content=f"What is the capital of {country}?")
        request = BrainRequest(messages=(asked,), temperature=0, max_tokens=8)
        print(*(out.text for out in brain.stream(request, Event()) if isinstance(out, TextDelta)))
