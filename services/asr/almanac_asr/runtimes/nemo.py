"""Nemotron, or any other .nemo checkpoint, through NeMo."""

import logging
from importlib.util import find_spec
from pathlib import Path

from almanac_asr.audio import Samples
from almanac_asr.catalog import SETTING
from almanac_asr.runtimes import Runtime, Token
from almanac_contracts.audio import Listening
from almanac_contracts.errors import ModelUnavailableError
from almanac_serving.lifecycle import TORCH_LOADING


class NemoRuntime(Runtime):
    def __init__(self, file: Path) -> None:
        if find_spec("nemo") is None:
            raise ModelUnavailableError(
                f"{file.name} needs NeMo. Install the `nemo` extra, or set {SETTING} to a "
                "repository's name alone, which runs it through transformers."
            )
        with TORCH_LOADING:
            from nemo.utils import logging as its_logging

            # It prints whole training configs, and a warning with every call.
            its_logging.setLevel(logging.ERROR)
            from nemo.collections.asr.models import ASRModel

            # NeMo picks the GPU where there is one.
            self._model = ASRModel.restore_from(str(file)).eval()

    def recognise(self, speech: Samples, how: Listening) -> list[Token]:
        # A hypothesis, not a string: https://github.com/mudler/LocalAI/pull/10012
        (hypothesis,) = self._model.transcribe(
            [speech], batch_size=1, verbose=False, timestamps=how.timed or None
        )
        if not how.timed or not hypothesis.text:
            return [Token(hypothesis.text)]
        words = hypothesis.timestamp["word"]
        return [Token(f" {word['word']}", word["start"], word["end"]) for word in words]
