"""Word error rate and CPU time of the compact transcriber, in float32 and in bfloat16.

    python tests/measure/asr_precision.py PROBES.jsonl VOICE.onnx

Piper (`pip install piper-tts`) speaks the first 20 ideas of the file with the given voice.
"""

import io
import json
import re
import sys
import time
import wave
from pathlib import Path
from unittest.mock import patch

import torch
from piper import PiperVoice
from rapidfuzz.distance import Levenshtein

from almanac_asr.local import LocalTranscriber
from almanac_contracts.settings import Settings


def words(text):
    return re.findall(r"[a-z0-9]+", text.lower().replace("'", ""))


def speak(voice, text):
    buffer = io.BytesIO()
    with wave.open(buffer, "wb") as file:
        voice.synthesize_wav(text, file)
    return buffer.getvalue()


def main(probes, voice_path):
    torch.set_num_threads(1)
    ideas = [json.loads(line)["idea"] for line in Path(probes).read_bytes().splitlines()[:20]]
    voice = PiperVoice.load(voice_path)
    notes = [speak(voice, idea) for idea in ideas]
    for precision in ("float32", "bfloat16"):
        transcriber = LocalTranscriber(Settings(models="compact"))
        choice = "almanac_asr.runtimes.transformers.cpu_has_bfloat16"
        with patch(choice, return_value=precision == "bfloat16"):
            transcriber.load()
        started = time.process_time()
        heard = [words(transcriber.transcribe(note)) for note in notes]
        seconds = (time.process_time() - started) / len(notes)
        said = [words(idea) for idea in ideas]
        errors, total = sum(map(Levenshtein.distance, heard, said)), sum(map(len, said))
        print(f"{precision:9} {errors} errors in {total} words, {seconds:.2f} s a note")


if __name__ == "__main__":
    main(*sys.argv[1:])
