import sys

import pytest

from almanac_tts.phonemes import Phonemiser


@pytest.fixture(scope="module")
def phonemiser():
    return Phonemiser()


def test_text_is_split_by_sentence_and_not_at_a_decimal_point(phonemiser):
    first, second = phonemiser.sentences("It costs 3.50 today. Is that fair?", "en-us")
    assert (first[-1], second[-1]) == (".", "?")


def test_a_sentence_without_end_is_broken_between_words(phonemiser):
    parts = phonemiser.sentences("owl " * 500, "en-us")
    assert max(map(len, parts)) <= 400
    assert sum(part.count("ˈaʊl") for part in parts) == 500


def test_control_characters_lose_no_words(phonemiser):
    clean = phonemiser.sentences("one two 9S three", "en-us")
    assert phonemiser.sentences("one\0two\x019S\tthree", "en-us") == clean


def test_espeak_runs_in_another_process_which_is_started_again_if_it_dies(phonemiser):
    before = phonemiser.sentences("Hello.", "en-us")
    assert "piper" not in sys.modules
    phonemiser._child.kill()
    phonemiser._child.wait()
    assert phonemiser.sentences("Hello.", "en-us") == before
