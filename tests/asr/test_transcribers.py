"""One suite for both adapters, and the service through OpenAI's client, on real speech."""

from threading import Event

import numpy as np
import openai
import pytest

from almanac_asr.app import create_app
from almanac_asr.client import HttpTranscriber
from almanac_contracts.errors import BadInputError, TooLargeError
from almanac_contracts.limits import MAX_AUDIO_BYTES
from almanac_serving.cancellation import CallerLeftError
from almanac_serving.settings import Settings
from tests.support.models import WHISPER
from tests.support.processes import answers, serving, wait_until
from tests.support.speech import IDEA, encode, speak, wav

TIME = np.arange(48_000) / 16_000
HISS = np.random.default_rng(0).normal(0, 0.003, len(TIME))
NO_SPEECH = {
    "silence": 0 * TIME,
    "hiss": HISS,
    "loud noise": 60 * HISS,
    "mains hum": 0.1 * np.sin(2 * np.pi * 50 * TIME),
    "tone": 0.5 * np.sin(2 * np.pi * 440 * TIME),
    "clicks": HISS * np.where(TIME % 1.3 < 0.006, 150, 1),
    "a slip of the finger": HISS[:20],
}


@pytest.fixture(scope="module")
def url():
    with serving(create_app(Settings(asr_model=WHISPER))) as url:
        wait_until(lambda: answers(f"{url}/readyz"))
        yield url


@pytest.fixture(scope="module", params=["local", "http"])
def subject(request, transcriber, url):
    return transcriber if request.param == "local" else HttpTranscriber(url)


@pytest.fixture(scope="module")
def client(url):
    return openai.OpenAI(base_url=f"{url}/v1", api_key="unused", max_retries=0)


def test_speech_becomes_text(subject):
    assert "computer game" in subject.transcribe(encode(speak(IDEA), "webm")).lower()
    assert (subject.status().id, subject.status().state) == (WHISPER, "ready")


@pytest.mark.parametrize("sound", NO_SPEECH)
def test_a_sound_that_is_not_speech_gives_no_words(subject, sound):
    assert subject.transcribe(wav(NO_SPEECH[sound])) == ""


def test_bad_files_are_refused(subject):
    with pytest.raises(BadInputError, match="not an audio file"):
        subject.transcribe(b"my idea")
    with pytest.raises(TooLargeError, match="25 MB"):
        subject.transcribe(bytes(MAX_AUDIO_BYTES + 100_000))


def test_a_cancelled_call_stops(subject):
    cancel = Event()
    cancel.set()
    with pytest.raises(CallerLeftError):
        subject.transcribe(speak(IDEA), cancel)


def test_the_openai_client_gets_a_transcript_whatever_the_file_is_called(client):
    # Safari's MP4 arrives named as WebM: https://github.com/THU-MAIC/OpenMAIC/issues/301
    upload = ("note.webm", encode(speak(IDEA), "mp4"), "audio/webm")
    reply = client.audio.transcriptions.create(model="default", file=upload)
    assert "computer game" in reply.text.lower()
    plain = client.audio.transcriptions.create(
        model=WHISPER, file=upload, language="en", response_format="text"
    )
    assert plain == reply.text


@pytest.mark.parametrize(
    ("option", "cause"),
    [
        ({"model": "whisper-1"}, WHISPER),
        ({"language": "fr"}, "language"),
        ({"response_format": "srt"}, "response_format"),
    ],
)
def test_what_the_service_cannot_do_is_refused_by_name(client, option, cause):
    with pytest.raises(openai.APIStatusError, match=cause):
        client.audio.transcriptions.create(file=speak(IDEA), **{"model": "default"} | option)
