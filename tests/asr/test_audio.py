import gc
import io
import struct

import av
import numpy as np
import psutil
import pytest

from almanac_asr.audio import SAMPLE_RATE, decode
from almanac_contracts.errors import BadInputError, TooLargeError
from almanac_contracts.limits import MAX_AUDIO_BYTES
from tests.support.speech import FORMATS, encode, wav


def tone(seconds, rate=44_100):
    return wav(0.5 * np.sin(2 * np.pi * 440 * np.arange(seconds * rate) / rate), rate)


@pytest.mark.parametrize("kind", FORMATS)
def test_every_format_gives_the_whole_sound_at_16_khz(kind):
    samples = decode(encode(tone(3), kind))
    assert len(samples) / SAMPLE_RATE == pytest.approx(3, abs=0.1)
    pitch = np.abs(np.fft.rfft(samples)).argmax() * SAMPLE_RATE / len(samples)
    assert pitch == pytest.approx(440, abs=1)


@pytest.mark.parametrize("kind", FORMATS)
def test_decoding_leaves_no_thread_for_a_forked_worker_to_wait_on(kind):
    note = encode(tone(1), kind)
    gc.disable()
    try:
        before = {thread.id for thread in psutil.Process().threads()}
        decode(note)
        assert {thread.id for thread in psutil.Process().threads()} <= before
    finally:
        gc.enable()


def test_an_m4a_with_its_index_at_the_end_is_read_whole():
    # It cannot be piped: https://github.com/ahmetoner/whisper-asr-webservice/pull/361
    memo = encode(tone(20), "m4a", rate=16_000, layout="mono")
    assert memo.index(b"moov") > 64 * 1024
    assert len(decode(memo)) / SAMPLE_RATE == pytest.approx(20, abs=0.1)


def test_a_webm_that_states_no_duration_is_measured():
    # https://github.com/exelearning/iteexe/issues/476
    note = encode(tone(1), "webm")
    with av.open(io.BytesIO(note)) as container:
        assert container.duration is None
    assert len(decode(note)) / SAMPLE_RATE == pytest.approx(1, abs=0.1)


@pytest.mark.parametrize("kind", ["wav", "mp3", "webm"])
def test_a_recording_cut_short_gives_what_there_is(kind):
    whole = encode(tone(4), kind)
    assert 1 < len(decode(whole[: len(whole) // 2 + 1])) / SAMPLE_RATE < 3


def test_joined_recordings_may_change_format():
    joined = encode(tone(1), "mp3") + encode(tone(1), "mp3", rate=22_050, layout="mono")
    assert len(decode(joined)) / SAMPLE_RATE == pytest.approx(2, abs=0.3)


def test_a_title_that_is_not_utf8_does_no_harm():
    tags = b"INFOINAM" + struct.pack("<I", 6) + "idée\0\0".encode("latin-1")
    plain = tone(1)
    tagged = plain[:36] + b"LIST" + struct.pack("<I", len(tags)) + tags + plain[36:]
    assert np.array_equal(decode(tagged), decode(plain))


@pytest.mark.parametrize(
    "upload",
    [
        b"",
        b"my idea\n" * 99,
        b"\x89PNG\r\n\x1a\n" + bytes(99),
        np.random.default_rng(0).bytes(9999),
    ],
    ids=["empty", "text", "picture", "random"],
)
def test_what_is_not_audio_is_refused(upload):
    with pytest.raises(BadInputError, match="not an audio file"):
        decode(upload)


def test_a_playlist_is_refused_and_not_followed(tmp_path, monkeypatch):
    (tmp_path / "other.wav").write_bytes(tone(1))
    monkeypatch.chdir(tmp_path)
    with pytest.raises(BadInputError, match="not an audio file"):
        decode(b"ffconcat version 1.0\nfile other.wav\n")


def test_a_header_alone_holds_no_sound():
    with pytest.raises(BadInputError, match="no sound"):
        decode(wav(np.zeros(0)))


def test_five_minutes_are_taken_and_no_more():
    assert len(decode(wav(np.zeros(300 * 8000), 8000))) == 300 * SAMPLE_RATE
    with pytest.raises(TooLargeError, match="5 minutes"):
        decode(wav(np.zeros(301 * 8000), 8000))


def test_a_small_file_of_many_hours_is_refused_before_it_expands():
    with pytest.raises(TooLargeError, match="5 minutes"):
        decode(wav(np.zeros(1000 * 3600), rate=1))


def test_a_file_over_25_mb_is_refused():
    with pytest.raises(TooLargeError, match="25 MB"):
        decode(bytes(MAX_AUDIO_BYTES + 1))
