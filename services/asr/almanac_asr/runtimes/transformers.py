"""Whisper and Nemotron through transformers."""

from pathlib import Path
from typing import Any

from almanac_asr.audio import SAMPLE_RATE, Samples
from almanac_asr.runtimes import Runtime
from almanac_serving.pretrained import cpu_has_bfloat16, loading_pretrained

# Whisper can repeat a phrase without end. This is three times as fast as people talk.
_MOST_TOKENS_A_SECOND = 12
# A transducer also takes a step for each frame, and stops by itself at the last.
_MOST_STEPS_A_SECOND = 100


def open_folder(folder: Path) -> Runtime:
    with loading_pretrained():
        from transformers import AutoConfig, AutoModelForRNNT, WhisperForConditionalGeneration

        # Only Whisper has been measured in bfloat16 (tests/measure/asr_precision.py).
        if AutoConfig.from_pretrained(folder).model_type == "whisper":
            return _Whisper(folder, WhisperForConditionalGeneration, bfloat16=cpu_has_bfloat16())
        return _Transducer(folder, AutoModelForRNNT, bfloat16=False)


class _Model:
    def __init__(self, folder: Path, architecture: Any, *, bfloat16: bool) -> None:
        import torch
        from transformers import AutoProcessor

        self._processor = AutoProcessor.from_pretrained(folder)
        self._model = architecture.from_pretrained(
            folder, dtype=torch.bfloat16 if bfloat16 else torch.float32
        )
        self._model.to("cuda" if torch.cuda.is_available() else "cpu")

    def _generate(self, speech: Samples, **options: Any) -> Any:
        inputs = self._processor(
            speech, sampling_rate=SAMPLE_RATE, return_tensors="pt", return_attention_mask=True
        )
        return self._model.generate(**inputs.to(self._model.device, self._model.dtype), **options)

    def _words(self, tokens: Any) -> str:
        text: str = self._processor.decode(
            tokens[0], skip_special_tokens=True, clean_up_tokenization_spaces=False
        )
        return text


class _Whisper(_Model):
    def recognise(self, speech: Samples) -> str:
        # The Almanac reads English, and a short note with an accent is often taken for another
        # language. The English-only checkpoints refuse to be told.
        multilingual = getattr(self._model.generation_config, "is_multilingual", False)
        tokens = self._generate(
            speech,
            language="en" if multilingual else None,
            max_length=_MOST_TOKENS_A_SECOND * _whole_seconds(speech),
        )
        return self._words(tokens)


class _Transducer(_Model):
    def recognise(self, speech: Samples) -> str:
        steps = _MOST_STEPS_A_SECOND * _whole_seconds(speech)
        return self._words(self._generate(speech, max_new_tokens=steps).sequences)


def _whole_seconds(speech: Samples) -> int:
    return len(speech) // SAMPLE_RATE + 1
