"""Word error rate and CPU time of the compact transcriber, in float32, bfloat16, int8 and ONNX.

    python -m tests.measure.asr_precision PROBES.jsonl VOICE.onnx [PRECISION ...]

It needs `pip install onnx onnxruntime piper-tts`. Piper speaks the first 20 ideas of the file with
the given voice. ONNX runs the encoder, which is most of the work.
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
from transformers import WhisperForConditionalGeneration
from transformers.modeling_outputs import BaseModelOutput

from almanac_asr.local import LocalTranscriber
from almanac_serving.settings import Settings
from tests.measure.precisions import exported, in_int8


def words(text):
    return re.findall(r"[a-z0-9]+", text.lower().replace("'", ""))


def speak(voice, text):
    buffer = io.BytesIO()
    with wave.open(buffer, "wb") as file:
        voice.synthesize_wav(text, file)
    return buffer.getvalue()


def with_onnx_encoder(model):
    run = exported(model.model.encoder, {"input_features": torch.zeros(1, 80, 3000)})
    model.model.encoder.forward = lambda input_features, **_: BaseModelOutput(
        run(input_features=input_features)
    )
    return model


VARIANTS = {
    "float32": lambda model: model,
    "bfloat16": lambda model: model.to(torch.bfloat16),
    "int8": in_int8,
    "onnx": with_onnx_encoder,
}


def load(variant):
    original = WhisperForConditionalGeneration.from_pretrained
    transcriber = LocalTranscriber(Settings(models="compact"))
    with patch.object(
        WhisperForConditionalGeneration,
        "from_pretrained",
        lambda folder, dtype: variant(original(folder, dtype=torch.float32)),
    ):
        transcriber.load()
    return transcriber


def main(probes, voice_path, *precisions):
    torch.set_num_threads(1)
    ideas = [json.loads(line)["idea"] for line in Path(probes).read_bytes().splitlines()[:20]]
    voice = PiperVoice.load(voice_path)
    notes = [speak(voice, idea) for idea in ideas]
    for precision in precisions or VARIANTS:
        transcriber = load(VARIANTS[precision])
        started = time.process_time()
        heard = [words(transcriber.transcribe(note)) for note in notes]
        seconds = (time.process_time() - started) / len(notes)
        said = [words(idea) for idea in ideas]
        errors, total = sum(map(Levenshtein.distance, heard, said)), sum(map(len, said))
        print(f"{precision:9} {errors} errors in {total} words, {seconds:.2f} s a note")


if __name__ == "__main__":
    main(*sys.argv[1:])
