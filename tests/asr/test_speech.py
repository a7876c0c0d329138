import numpy as np
import pytest

from almanac_asr.audio import SAMPLE_RATE, decode
from almanac_asr.speech import SpeechFinder
from tests.support.speech import IDEA, speak, wav

SENTENCE = "The weather is very good this morning."


@pytest.fixture(scope="module")
def finder():
    return SpeechFinder()


def seconds(stretches):
    return sum(len(getattr(part, "samples", part)) for part in stretches) / SAMPLE_RATE


def test_one_word_a_faint_voice_and_a_noisy_room_are_all_heard(finder):
    said = decode(speak(SENTENCE))
    noise = np.random.default_rng(0).normal(0, 0.03, len(said))
    assert finder.stretches(decode(speak("Yes")))
    for samples in (said * 0.005, said + noise):
        assert seconds(finder.stretches(decode(wav(samples)))) > 0.9 * seconds([said])


def test_long_pauses_are_left_out(finder):
    said, pause = decode(speak(SENTENCE)), np.zeros(10 * SAMPLE_RATE, dtype=np.float32)
    kept = finder.stretches(np.concatenate([pause, said, pause, said]))
    assert seconds(kept) == pytest.approx(2 * seconds([said]), abs=2)


def test_long_speech_is_cut_between_words_and_none_is_lost(finder):
    speech = np.tile(decode(speak(SENTENCE)), 25)
    stretches = finder.stretches(speech)
    assert len(stretches) > 2
    assert all(5 < seconds([stretch]) <= 30 for stretch in stretches)
    assert all(np.abs(stretch.samples[-400:]).max() < 0.01 for stretch in stretches[:-1])
    assert seconds(stretches) == pytest.approx(seconds([speech]), abs=0.1)


def test_words_after_whispers_30_seconds_are_transcribed(transcriber):
    note = np.concatenate([np.tile(decode(speak(SENTENCE)), 13), decode(speak(IDEA))])
    assert seconds([note]) > 32
    assert "computer game" in transcriber.transcribe(wav(note)).lower()
