"""A program that writes text as phonemes, with piper-tts's build of eSpeak NG.

It reads a line of JSON, `[language, text]`, and answers with a list of sentences. It runs in a
process of its own: eSpeak NG is C with global state that would take the server down with it, and
both are under the GPL, so nothing else here imports them.
"""

import json
import sys


def main() -> None:
    from piper.phonemize_espeak import EspeakPhonemizer

    espeak = EspeakPhonemizer()
    for line in sys.stdin:
        sentences = espeak.phonemize(*json.loads(line))
        print(json.dumps(["".join(phonemes) for phonemes in sentences]), flush=True)


if __name__ == "__main__":
    main()
