"""The speaking models. Both run on the CPU, through ONNX Runtime."""

import os
from pathlib import Path
from typing import Any, NamedTuple, Protocol

import numpy as np
from numpy.typing import NDArray


class Sound(NamedTuple):
    samples: NDArray[np.float32]
    rate: int


class Voice(Protocol):
    # As eSpeak NG names it.
    language: str

    def say(self, phonemes: str) -> Sound:
        """Returns the sound of one sentence."""


def open_session(file: Path) -> Any:
    # Its official builds report to Microsoft. The phonemiser's process inherits this.
    os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")
    import onnxruntime

    options = onnxruntime.SessionOptions()
    # Idle threads would otherwise spin, on the cores that the brain needs.
    options.add_session_config_entry("session.intra_op.allow_spinning", "0")
    # The arena would keep for ever the memory that the longest sentence took.
    options.enable_cpu_mem_arena = False
    return onnxruntime.InferenceSession(file, options, providers=["CPUExecutionProvider"])
