"""Transcribes with a tiny NeMo transducer that always says "o": `through_nemo.py NOTE.wav`."""

import json
import sys
from pathlib import Path
from threading import Event

import torch
from nemo.collections.asr.models import EncDecRNNTModel
from omegaconf import OmegaConf

from almanac_asr.local import LocalTranscriber
from almanac_contracts.audio import Listening
from almanac_serving.settings import Settings

MODULES = "nemo.collections.asr.modules"
LABELS = ["o", "w", "l"]
# Nemotron's cache-aware FastConformer, shrunk.
CONFIG = {
    "labels": LABELS,
    "sample_rate": 16_000,
    "model_defaults": {"enc_hidden": 16, "pred_hidden": 8},
    "preprocessor": {
        "_target_": f"{MODULES}.AudioToMelSpectrogramPreprocessor",
        "features": 80,
        "window_stride": 0.01,
    },
    "encoder": {
        "_target_": f"{MODULES}.ConformerEncoder",
        "feat_in": 80,
        "n_layers": 1,
        "d_model": 16,
        "n_heads": 2,
        "subsampling": "dw_striding",
        "subsampling_factor": 8,
        "causal_downsampling": True,
        "att_context_size": [70, 13],
        "att_context_style": "chunked_limited",
    },
    "decoder": {
        "_target_": f"{MODULES}.RNNTDecoder",
        "prednet": {"pred_hidden": 8, "pred_rnn_layers": 1},
    },
    "joint": {
        "_target_": f"{MODULES}.RNNTJoint",
        "jointnet": {"joint_hidden": 8, "activation": "relu"},
    },
    "decoding": {"strategy": "greedy_batch", "greedy": {"max_symbols": 1}},
    "loss": {"loss_name": "pytorch"},
}


def main(path):
    note = Path(path)
    model = EncDecRNNTModel(OmegaConf.create(CONFIG))
    with torch.no_grad():
        model.joint.joint_net[-1].bias[0] = 100
    checkpoint = str(note.with_name("tiny.nemo"))
    model.save_to(checkpoint)
    transcriber = LocalTranscriber(Settings(asr_model=checkpoint))
    (timed,) = transcriber.listen(note.read_bytes(), Listening(timed=True), Event())
    print(json.dumps([transcriber.transcribe(note.read_bytes()), timed.model_dump()]))


if __name__ == "__main__":
    main(*sys.argv[1:])
