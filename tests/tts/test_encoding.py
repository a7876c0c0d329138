import numpy as np
import pytest

from almanac_asr.audio import SAMPLE_RATE, decode
from almanac_tts.encoding import RATE, encode_stream, encode_whole
from almanac_tts.runtimes import Sound

# With its pause, two seconds.
TONE = Sound((0.5 * np.sin(2 * np.pi * 440 * np.arange(38_588) / 22_050)).astype("f4"), 22_050)


@pytest.mark.parametrize("kind", ["mp3", "opus", "aac", "flac", "wav"])
def test_each_sentence_can_be_played_before_the_next_is_made(kind):
    sentences = iter([TONE] * 3)
    chunks = encode_stream(sentences, kind, 1)
    first = next(chunks)
    assert sentences.__length_hint__() == 2
    assert len(decode(first)) / SAMPLE_RATE > 1.7
    assert len(decode(first + b"".join(chunks))) / SAMPLE_RATE == pytest.approx(6, abs=0.15)


@pytest.mark.parametrize("speed", [0.25, 0.8, 1, 2, 4])
def test_speed_changes_the_length_and_not_the_pitch(speed):
    samples = np.frombuffer(encode_whole([TONE], "pcm", speed), dtype="<i2")
    assert len(samples) / RATE == pytest.approx(2 / speed, rel=0.03, abs=0.1)
    loudest = np.abs(np.fft.rfft(samples)).argmax() * RATE / len(samples)
    assert loudest == pytest.approx(440, abs=5)
