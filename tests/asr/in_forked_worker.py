"""Transcribes a note and a silence as ZeroGPU would: `in_forked_worker.py MODEL NOTE.wav`."""

import json
import multiprocessing
import pickle
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from almanac_asr.local import LocalTranscriber
from almanac_serving.settings import Settings

WAV_HEADER = 44


def main(model, path):
    calls = []

    def forked(function):
        def call(*arguments):
            calls.append(pickle.dumps(arguments))
            ours, theirs = multiprocessing.Pipe()
            worker = multiprocessing.get_context("fork").Process(
                target=lambda: theirs.send(list(function(*pickle.loads(calls[-1])))), daemon=True
            )
            worker.start()
            assert ours.poll(300), "The worker hung."
            yield from ours.recv()

        return call

    transcriber = LocalTranscriber(Settings(asr_model=model), on_gpu=forked)
    transcriber.load()
    note = Path(path).read_bytes()
    with ThreadPoolExecutor(1) as request:
        speech, silence = request.map(
            transcriber.transcribe, [note, note[:WAV_HEADER].ljust(len(note), b"\0")]
        )
    print(json.dumps({"speech": speech, "silence": silence, "calls": len(calls)}))


if __name__ == "__main__":
    main(*sys.argv[1:])
