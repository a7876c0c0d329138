"""One suite for both adapters, and the service through OpenAI's client, on Piper's real voices."""

import io
import wave
from threading import Event

import av
import httpx
import numpy as np
import openai
import pytest
from rapidfuzz import fuzz

from almanac_asr.audio import SAMPLE_RATE, decode
from almanac_asr.local import LocalTranscriber
from almanac_contracts.audio import Speech
from almanac_contracts.errors import BadInputError, TooLargeError
from almanac_serving import on_demand
from almanac_serving.cancellation import CallerLeftError
from almanac_serving.settings import Settings
from almanac_tts import app as service
from almanac_tts import catalog
from almanac_tts.client import HttpSpeaker
from almanac_tts.encoding import RATE
from almanac_tts.local import LocalSpeaker
from tests.support.models import WHISPER
from tests.support.processes import serving

SHORT = "Good morning."
TWO = "The weather is very good today. I have an idea for a computer game."


@pytest.fixture(scope="module")
def speaker():
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(on_demand, "PATIENCE_SECONDS", 600)
        yield LocalSpeaker(Settings(models="compact"))


@pytest.fixture(scope="module")
def url(speaker):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(service, "LocalSpeaker", lambda _: speaker)
        app = service.create_app(Settings())
    with serving(app) as url:
        yield url


@pytest.fixture(scope="module", params=["local", "http"])
def subject(request, speaker, url):
    return speaker if request.param == "local" else HttpSpeaker(url)


@pytest.fixture(scope="module")
def say(url):
    client = openai.OpenAI(base_url=f"{url}/v1", api_key="unused", max_retries=0)
    usual = {"model": "default", "voice": "default", "input": SHORT}
    return lambda **options: client.audio.speech.create(**usual | options)


def pitch(audio):
    """The strongest frequency in the range of speaking voices."""
    samples = decode(audio)
    hertz = np.fft.rfftfreq(len(samples), 1 / SAMPLE_RATE)
    power = np.abs(np.fft.rfft(samples)) ** 2 * ((hertz > 70) & (hertz < 300))
    return hertz[np.searchsorted(np.cumsum(power), power.sum() / 4)]


def test_whisper_hears_what_was_said(say):
    reply = say(model="tts-1", voice="alloy", input=TWO)
    assert reply.response.headers["content-type"] == "audio/mpeg"
    heard = LocalTranscriber(Settings(asr_model=WHISPER)).transcribe(reply.content).lower()
    # Piper never says it the same way twice, and Whisper may mishear a letter or a word.
    assert fuzz.ratio(heard, TWO.lower()) > 85, heard


def test_a_single_sentence_is_a_wav_that_states_its_length(subject):
    audio = b"".join(subject.speak(Speech(text=SHORT), Event()))
    with wave.open(io.BytesIO(audio)) as file:
        assert file.getparams()[:4] == (1, 2, RATE, (len(audio) - 44) // 2)
    assert 0.5 < len(audio) / 2 / RATE < 2.5
    assert subject.status().state == "ready"


@pytest.mark.parametrize(
    ("kind", "codec"), [("opus", "opus"), ("wav", "pcm_s16le"), ("aac", "aac"), ("flac", "flac")]
)
def test_the_format_asked_for_is_the_one_sent(say, kind, codec):
    with av.open(io.BytesIO(say(response_format=kind).content)) as file:
        assert file.streams.audio[0].codec_context.codec.canonical_name == codec


def test_openais_lower_voices_are_a_lower_voice(say):
    high, low = (pitch(say(voice=voice).content) for voice in ("nova", "onyx"))
    assert low < 0.8 * high


def test_leaving_after_one_sentence_stops_the_rest(speaker):
    cancel = Event()
    chunks = speaker.speak(Speech(text=f"{SHORT} " * 50, format="pcm"), cancel)
    assert 0.5 < len(next(chunks)) / 2 / RATE < 2.5
    cancel.set()
    with pytest.raises(CallerLeftError):
        next(chunks)


@pytest.mark.parametrize(
    ("speech", "error", "cause"),
    [
        (Speech(text=SHORT, voice="gandalf"), BadInputError, "ljspeech, john"),
        (Speech(text=" ... \n"), BadInputError, "nothing in it to say"),
        (Speech(text="777777777 " * 400), TooLargeError, "in parts"),
    ],
)
def test_what_cannot_be_said_is_refused_with_its_cause(subject, speech, error, cause):
    with pytest.raises(error, match=cause):
        next(subject.speak(speech, Event()))


@pytest.mark.parametrize(
    ("option", "cause"),
    [
        ({"model": "gpt-4o"}, catalog.COMPACT.id),
        ({"instructions": "Whisper it."}, "instructions"),
        ({"stream_format": "sse"}, "stream_format"),
        ({"speed": 9}, "speed"),
        ({"input": "a" * 4_097}, "4,096"),
    ],
)
def test_what_the_service_cannot_do_is_refused_by_name(say, option, cause):
    with pytest.raises(openai.APIStatusError, match=cause):
        say(**option)


def test_a_model_that_cannot_be_loaded_is_named_and_the_service_stays_ready(tmp_path):
    with serving(service.create_app(Settings(tts_model=str(tmp_path / "gone.onnx")))) as url:
        reply = httpx.post(f"{url}/v1/audio/speech", json={"input": SHORT}, timeout=60)
        assert (reply.status_code, reply.headers.get("Retry-After")) == (503, None)
        assert "ALMANAC_TTS_MODEL" in reply.json()["error"]["message"]
        assert httpx.get(f"{url}/readyz").json()["state"] == "down"


@pytest.mark.full
def test_kokoro_runs_from_a_folder(tmp_path, monkeypatch):
    """With its real weights and a style of zeros, which mumbles, since a mirror may lack voices."""
    monkeypatch.setattr(on_demand, "PATIENCE_SECONDS", 600)
    folder = tmp_path / "kokoro"
    for file in ("onnx/model.onnx", "tokenizer.json", *catalog.FULL.voices.values()):
        (folder / file).parent.mkdir(parents=True, exist_ok=True)
        if file.startswith("voices/"):
            np.zeros((510, 256), dtype=np.float32).tofile(folder / file)
        else:
            (folder / file).symlink_to(catalog.FULL.fetch(file))
    kokoro = LocalSpeaker(Settings(tts_model=str(folder)))
    audio = b"".join(kokoro.speak(Speech(text=TWO, voice="fable"), Event()))
    samples = np.frombuffer(audio[44:], np.int16)
    assert 3 < len(samples) / 24_000 < 12
    assert samples.std() > 100
