"""Whisper and Nemotron through transformers."""

from pathlib import Path
from typing import Any

from almanac_asr.audio import SAMPLE_RATE, Samples
from almanac_asr.runtimes import Runtime, Token
from almanac_contracts.audio import Listening
from almanac_contracts.errors import BadInputError
from almanac_serving.pretrained import cpu_has_bfloat16, loading_pretrained

# Whisper can repeat a phrase without end. This is three times as fast as people talk.
_MOST_TOKENS_A_SECOND = 12
# A transducer also takes a step for each frame, and stops by itself at the last.
_MOST_STEPS_A_SECOND = 100
# Half of Whisper's context, less the token that opens a prompt.
_MOST_PROMPT_TOKENS = 223
_USUAL_TOKEN_SECONDS = 0.2


def open_folder(folder: Path) -> Runtime:
    with loading_pretrained():
        from transformers import AutoConfig, AutoModelForRNNT, WhisperForConditionalGeneration

        # Only Whisper has been measured in bfloat16 (tests/measure/asr_precision.py).
        if AutoConfig.from_pretrained(folder).model_type == "whisper":
            return _Whisper(folder, WhisperForConditionalGeneration, bfloat16=cpu_has_bfloat16())
        return _Transducer(folder, AutoModelForRNNT, bfloat16=False)


class _Model(Runtime):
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


class _Whisper(_Model):
    def check(self, how: Listening) -> None:
        if how.timed and not hasattr(self._model.generation_config, "alignment_heads"):
            raise BadInputError(
                "response_format: this Whisper checkpoint names no alignment heads, so it cannot "
                "time its words. Ask for json or text."
            )

    def recognise(self, speech: Samples, how: Listening) -> list[Token]:
        from tokenizers.decoders import DecodeStream

        # The Almanac reads English, and a short note with an accent is often taken for another
        # language. The English-only checkpoints refuse to be told.
        multilingual = getattr(self._model.generation_config, "is_multilingual", False)
        written = self._generate(
            speech,
            language="en" if multilingual else None,
            max_length=_MOST_TOKENS_A_SECOND * _whole_seconds(speech),
            prompt_ids=self._prompt_ids(how.prompt) if how.prompt.strip() else None,
            temperature=how.temperature or None,
            return_token_timestamps=how.timed,
        )
        ids = (written["sequences"] if how.timed else written)[0].tolist()
        backend, decoder = self._processor.tokenizer.backend_tokenizer, DecodeStream(None, True)
        texts = [decoder.step(backend, token) or "" for token in ids]
        if not how.timed:
            return [Token("".join(texts))]
        ends = written["token_timestamps"][0].tolist()
        if len(ends) > 1:
            # transformers' alignment ends the first token at zero, whenever it was said.
            ends[0] = max(ends[1] - _USUAL_TOKEN_SECONDS, 0)
        return list(map(Token, texts, [0, *ends], ends))

    def _prompt_ids(self, prompt: str) -> Any:
        import torch

        # The tokenizer would take `<|fr|>` for a control token.
        opening, *ids = self._processor.get_prompt_ids(prompt.replace("<|", "< |")).tolist()
        return torch.tensor([opening, *ids[-_MOST_PROMPT_TOKENS:]], device=self._model.device)


class _Transducer(_Model):
    def recognise(self, speech: Samples, how: Listening) -> list[Token]:
        steps = _MOST_STEPS_A_SECOND * _whole_seconds(speech)
        written = self._generate(speech, max_new_tokens=steps)
        _, (tokens,) = self._processor.decode(written.sequences, durations=written.durations)
        return [Token(token["token"], token["start"], token["end"]) for token in tokens]


def _whole_seconds(speech: Samples) -> int:
    return len(speech) // SAMPLE_RATE + 1
