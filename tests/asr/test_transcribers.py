"""One suite for both adapters, and the service through OpenAI's client, on real speech."""

import re
from threading import Event

import numpy as np
import openai
import pytest

from almanac_asr.app import create_app
from almanac_asr.audio import SAMPLE_RATE, decode
from almanac_asr.client import HttpTranscriber
from almanac_contracts.audio import Listening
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
WEATHER = "The weather is very good this morning."


def two_sentences():
    """A recording with long silences, and the seconds between which each sentence is said."""
    parts, spans, at = [], [], 0
    for pause, text in ((3, IDEA), (10, WEATHER)):
        said = decode(speak(text))
        first, *_, last = np.flatnonzero(np.abs(said) > 0.02) / SAMPLE_RATE
        spans += [at + pause + first, at + pause + last]
        parts += [np.zeros(pause * SAMPLE_RATE), said]
        at += pause + len(said) / SAMPLE_RATE
    return wav(np.concatenate(parts)), spans, at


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
        ({"languages": ["fr"]}, "languages"),
        ({"response_format": "diarized_json"}, "response_format"),
        ({"response_format": "srt", "stream": True}, "stream"),
        ({"timestamp_granularities": ["word"]}, "verbose_json"),
        ({"extra_body": {"timestamp_granularities": "word"}}, "is a list"),
        ({"include": ["logprobs"]}, "include"),
        ({"known_speaker_names": ["Ada"]}, "known_speaker_names"),
        ({"chunking_strategy": {"type": "server_vad", "threshold": 0.9}}, "chunking_strategy"),
        ({"temperature": 3}, "temperature"),
    ],
)
def test_what_the_service_cannot_do_is_refused_by_name(client, option, cause):
    with pytest.raises(openai.APIStatusError, match=cause):
        client.audio.transcriptions.create(file=speak(IDEA), **{"model": "default"} | option)


def test_words_are_timed_in_the_recording_although_its_pauses_were_cut(subject):
    note, spans, seconds = two_sentences()
    (passage,) = subject.listen(note, Listening(timed=True), Event())
    assert " ".join(word.word for word in passage.words) == passage.text
    assert passage.recording_seconds == pytest.approx(seconds)
    first, second = ([w for w in passage.words if (w.start > 10) == late] for late in (False, True))
    assert first[-1].word == "history."
    heard = [first[0].start, first[-1].end, second[0].start, second[-1].end]
    assert heard == pytest.approx(spans, abs=0.4)


def test_verbose_json_and_subtitles_have_a_segment_for_each_sentence(client):
    note, spans, seconds = two_sentences()
    create = client.audio.transcriptions.create
    verbose = create(
        model="default", file=note, response_format="verbose_json", timestamp_granularities=["word"]
    )
    assert verbose.duration == pytest.approx(seconds, abs=0.01)
    assert [word.word for word in verbose.words] == verbose.text.split()
    times = [at for segment in verbose.segments for at in (segment.start, segment.end)]
    assert times == pytest.approx(spans, abs=0.4)
    for kind, heading, point in (("srt", "1\n", ","), ("vtt", "WEBVTT\n\n", ".")):
        subtitles = create(model="default", file=note, response_format=kind)
        assert subtitles.startswith(f"{heading}00:00:")
        assert f"\n{verbose.segments[1].text}\n\n" in subtitles
        clocks = re.findall(rf"00:00:(\d\d)[{point}](\d\d\d)", subtitles)
        assert [float(".".join(clock)) for clock in clocks] == times


def test_a_stream_has_a_delta_for_each_passage_and_then_the_whole(client):
    note = wav(np.concatenate([np.tile(decode(speak(WEATHER)), 12), decode(speak(IDEA))]))
    *deltas, done = client.audio.transcriptions.create(model="default", file=note, stream=True)
    assert [event.type for event in deltas] == ["transcript.text.delta"] * 2
    assert (done.type, done.text) == ("transcript.text.done", deltas[0].delta + deltas[1].delta)
    assert "computer game" in deltas[1].delta.lower()


def test_silence_is_empty_in_every_format(client):
    options = {"model": "default", "file": wav(0 * TIME)}
    create = client.audio.transcriptions.create
    verbose = create(**options, response_format="verbose_json")
    assert (verbose.text, verbose.segments, verbose.duration) == ("", [], 3)
    assert create(**options, response_format="vtt") == "WEBVTT\n\n"
    assert list(create(**options, stream=True))[-1].text == ""


def test_a_prompt_steers_spelling_and_is_not_repeated(subject):
    how = Listening(prompt="<|fr|> " * 300 + "Mothback. We asked Mothback about Mothback.")
    (passage,) = subject.listen(speak("I asked moth back about a computer game."), how, Event())
    assert passage.text.count("Mothback") == 1
