"""Nemotron's two runtimes, on tiny untrained models, and the model call in a forked worker."""

import json
import subprocess
import sys
from pathlib import Path
from threading import Event

import pytest

from almanac_asr import catalog
from almanac_asr.local import LocalTranscriber
from almanac_asr.runtimes import nemo
from almanac_contracts.audio import Listening
from almanac_contracts.errors import BadInputError, ModelUnavailableError
from almanac_serving.settings import Settings
from tests.asr.nemo_environment import nemo_python
from tests.support.models import WHISPER
from tests.support.speech import IDEA, speak

HERE = Path(__file__).parent


@pytest.fixture
def note(tmp_path):
    path = tmp_path / "note.wav"
    path.write_bytes(speak(IDEA))
    return path


def last_line_of(*argv):
    done = subprocess.run(argv, capture_output=True, text=True, timeout=800)
    assert done.returncode == 0, done.stderr[-3000:]
    return json.loads(done.stdout.splitlines()[-1])


def save_tiny_nemotron(folder):
    """The real architecture, with weights that always say "owl"."""
    import torch
    import transformers
    from tokenizers import Tokenizer, models

    vocabulary = {"<pad>": 0, "owl": 1, "<blank>": 2}
    tokenizer = transformers.ParakeetTokenizer(
        tokenizer_object=Tokenizer(models.WordLevel(vocabulary, "<pad>")), pad_token="<pad>"
    )
    tokenizer.add_special_tokens({"extra_special_tokens": ["<blank>"]})
    features = transformers.NemotronAsrStreamingFeatureExtractor()
    transformers.NemotronAsrStreamingProcessor(features, tokenizer).save_pretrained(folder)
    config = transformers.NemotronAsrStreamingConfig(
        vocab_size=3,
        blank_token_id=2,
        decoder_hidden_size=8,
        max_symbols_per_step=1,
        encoder_config={
            "hidden_size": 16,
            "num_hidden_layers": 1,
            "num_attention_heads": 2,
            "intermediate_size": 16,
            "subsampling_conv_channels": 4,
        },
    )
    model = transformers.NemotronAsrStreamingForRNNT(config)
    with torch.no_grad():
        model.joint.head.bias[1] = 100
    model.generation_config.decoder_start_token_id = 2
    model.save_pretrained(folder)


def test_the_full_set_uses_nemo_and_the_bare_repository_does_not():
    full = catalog.choose(Settings(models="full"))
    bare = catalog.choose(Settings(asr_model="nvidia/nemotron-speech-streaming-en-0.6b"))
    assert full.id == f"{bare.id}:nemotron-speech-streaming-en-0.6b.nemo"
    assert full.parameters == bare.parameters


def test_nemotron_runs_through_transformers(tmp_path):
    save_tiny_nemotron(tmp_path)
    nemotron = LocalTranscriber(Settings(asr_model=str(tmp_path)))
    (passage,) = nemotron.listen(speak(IDEA), Listening(timed=True), Event())
    assert set(passage.text.split()) == {"owl"}
    assert len(passage.words) > 30
    assert passage.words[0].end < 0.5 < 3 < passage.words[-1].start <= passage.recording_seconds
    for name, value in (("prompt", "Owls"), ("temperature", 0.5)):
        with pytest.raises(BadInputError, match=name):
            next(nemotron.listen(speak(IDEA), Listening(**{name: value}), Event()))


@pytest.mark.full
def test_nemotron_runs_through_nemo(note):
    # Its results are not strings: https://github.com/mudler/LocalAI/pull/10012
    transcript, timed = last_line_of(nemo_python(), HERE / "through_nemo.py", note)
    assert set(transcript) == {"o"}
    (word,) = timed["words"]
    assert word["word"] == transcript
    assert word["start"] < 0.5 < 3 < word["end"]


def test_a_nemo_file_without_nemo_names_both_ways_out(tmp_path, monkeypatch):
    monkeypatch.setattr(nemo, "find_spec", lambda _: None)
    (tmp_path / "model.nemo").touch()
    with pytest.raises(ModelUnavailableError, match=r"`nemo` extra.*transformers"):
        LocalTranscriber(Settings(asr_model=str(tmp_path / "model.nemo"))).load()


@pytest.mark.full
def test_only_speech_reaches_the_forked_worker(note):
    # In a new process, since one that has already run torch cannot fork safely.
    result = last_line_of(sys.executable, HERE / "in_forked_worker.py", WHISPER, note)
    assert "computer game" in result["speech"].lower()
    assert (result["silence"], result["calls"]) == ("", 1)
