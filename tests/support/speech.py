"""Real speech, in the containers that browsers and phones produce."""

import io
import subprocess
import wave
from functools import cache

import av
import numpy as np

# Even whisper-tiny follows espeak-ng through this one, in every format.
IDEA = "I have an idea for a computer game about history."
FORMATS = {
    "wav": ("wav", "pcm_s16le", {}),
    "mp3": ("mp3", "libmp3lame", {}),
    "ogg": ("ogg", "libopus", {}),
    "flac": ("flac", "flac", {}),
    # With its index at the end, as a phone's voice memo has it.
    "m4a": ("ipod", "aac", {}),
    # In fragments, as Safari records.
    "mp4": ("mp4", "aac", {"movflags": "empty_moov", "frag_duration": "1000000"}),
    # With no duration, as Chrome and Firefox record.
    "webm": ("webm", "libopus", {"live": "1"}),
}


@cache
def speak(text):
    """A WAV file of espeak-ng saying the text."""
    command = ["espeak-ng", "-v", "en-us", "-s", "140", "--stdin", "--stdout"]
    streamed = subprocess.run(command, input=text.encode(), capture_output=True, check=True).stdout
    with wave.open(io.BytesIO(streamed)) as file:
        samples = np.frombuffer(file.readframes(len(streamed)), dtype=np.int16)
        return wav(samples / 32768, file.getframerate())


def wav(samples, rate=16_000):
    """A WAV file of mono samples between -1 and 1."""
    buffer = io.BytesIO()
    with wave.open(buffer, "wb") as file:
        file.setparams((1, 2, rate, 0, "NONE", ""))
        file.writeframes((np.clip(samples, -1, 1) * 32767).astype(np.int16).tobytes())
    return buffer.getvalue()


def encode(audio, kind, rate=48_000, layout="stereo"):
    """The same sound as a file of one of `FORMATS`."""
    container, codec, options = FORMATS[kind]
    buffer = io.BytesIO()
    with av.open(io.BytesIO(audio)) as source, av.open(buffer, "w", container, options) as target:
        stream = target.add_stream(codec, rate=rate, layout=layout)
        for frame in source.decode(audio=0):
            target.mux(stream.encode(frame))
        target.mux(stream.encode(None))
    return buffer.getvalue()
