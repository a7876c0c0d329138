"""Turns text into the phonemes that a voice reads, a sentence at a time."""

import json
import re
import sys
import textwrap
from contextlib import suppress
from subprocess import PIPE, Popen
from threading import Lock
from weakref import finalize

from almanac_contracts.errors import BadInputError, ModelUnavailableError, TooLargeError
from almanac_tts import espeak

# Kokoro reads 510 at most, and both models hurry through a much longer sentence than this.
_LONGEST_SENTENCE = 400
# Twice what the longest text has as prose. Figures and other scripts can run to ten times that.
_MOST_PHONEMES = 10_000
# eSpeak NG takes these for commands, or for the end of the text.
_CONTROLS = re.compile(r"[\x00-\x09\x0b-\x1f]")

# It drops the end of a clause that spells out too long, as a row of large numbers does.
_BETWEEN_NUMBERS = re.compile(r"(?<=\d{4})(?= \d)")


class Phonemiser:
    def __init__(self) -> None:
        self._lock = Lock()
        self._child = self._start()

    def sentences(self, text: str, language: str) -> list[str]:
        """Returns the phonemes of each sentence. A very long one is broken between words."""
        text = _BETWEEN_NUMBERS.sub(",", _CONTROLS.sub(" ", text))
        found = [
            part
            for sentence in self._ask(text, language)
            for part in textwrap.wrap(sentence, _LONGEST_SENTENCE)
            if any(map(str.isalpha, part))
        ]
        if not found:
            raise BadInputError("input: there is nothing in it to say.")
        if sum(map(len, found)) > _MOST_PHONEMES:
            raise TooLargeError(
                f"Spelt out, the input is over {_MOST_PHONEMES:,} phonemes. Send it in parts."
            )
        return found

    def _ask(self, text: str, language: str) -> list[str]:
        with self._lock:
            if self._child.poll() is not None:
                self._child = self._start()
            assert self._child.stdin and self._child.stdout
            with suppress(BrokenPipeError):
                print(json.dumps([language, text]), file=self._child.stdin, flush=True)
            if not (line := self._child.stdout.readline()):
                raise ModelUnavailableError(
                    f"eSpeak NG stopped with the status {self._child.wait()}. See the log."
                )
        sentences: list[str] = json.loads(line)
        return sentences

    def _start(self) -> "Popen[str]":
        # -P keeps the modules beside the script from hiding those of other packages.
        child = Popen([sys.executable, "-P", espeak.__file__], stdin=PIPE, stdout=PIPE, text=True)

        finalize(self, child.kill)
        return child
