"""The speaker, in this process."""

from collections.abc import Generator, Iterator
from threading import Event, Lock
from typing import NamedTuple

from almanac_contracts.audio import Speech
from almanac_contracts.models import ModelStatus
from almanac_serving.cancellation import stop_if_cancelled
from almanac_serving.on_demand import OnDemand
from almanac_serving.settings import Settings
from almanac_tts import catalog
from almanac_tts.encoding import encode_stream, encode_whole
from almanac_tts.phonemes import Phonemiser
from almanac_tts.runtimes import Sound, Voice, kokoro, piper

_RUNTIMES = {"piper": piper.load_voices, "kokoro": kokoro.load_voices}


class _Loaded(NamedTuple):
    phonemiser: Phonemiser
    voices: dict[str, Voice]


class LocalSpeaker:
    def __init__(self, settings: Settings) -> None:
        self._model = catalog.choose(settings)
        self._on_demand = OnDemand(self._model.id, self._load)
        # Callers take turns, a sentence each.
        self._turn = Lock()

    def status(self) -> ModelStatus:
        return self._on_demand.status()

    def speak(self, speech: Speech, cancel: Event) -> Generator[bytes, None, None]:
        name = self._model.voice(speech.voice)
        loaded = self._on_demand.get(cancel)
        voice = loaded.voices[name]
        sentences = loaded.phonemiser.sentences(speech.text, voice.language)

        def sounds() -> Iterator[Sound]:
            for phonemes in sentences:
                with self._turn:
                    stop_if_cancelled(cancel)
                    sound = voice.say(phonemes)
                yield sound

        if len(sentences) == 1:
            yield encode_whole(sounds(), speech.format, speech.speed)
        else:
            yield from encode_stream(sounds(), speech.format, speech.speed)

    def _load(self) -> _Loaded:
        voices = _RUNTIMES[self._model.runtime](self._model)
        phonemiser = Phonemiser()
        first = next(iter(voices.values()))
        first.say(*phonemiser.sentences("Hello.", first.language))
        return _Loaded(phonemiser, voices)
