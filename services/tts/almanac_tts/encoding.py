"""Encodes sentences as one audio file, which can be played before its end is made."""

from collections.abc import Generator, Iterable, Iterator
from fractions import Fraction
from io import BytesIO
from typing import IO, Any, NamedTuple, cast

import av
import numpy as np

from almanac_contracts.audio import AudioFormat
from almanac_tts.runtimes import Sound

# OpenAI's, which a reader of `pcm` has to assume.
RATE = 24_000
# Between sentences. It also pushes a sentence's last word out of the encoder.
_PAUSE_SECONDS = 0.25


class _Encoding(NamedTuple):
    container: str
    codec: str
    bit_rate: int = 0
    options: dict[str, str] = {}


_ENCODINGS: dict[AudioFormat, _Encoding] = {
    "mp3": _Encoding("mp3", "libmp3lame", 64_000),
    # Ogg would otherwise hold back a second of sound.
    "opus": _Encoding("ogg", "libopus", 32_000, {"page_duration": "100000"}),
    "aac": _Encoding("adts", "aac", 64_000),
    "flac": _Encoding("flac", "flac"),
    # With no tag naming the encoder, the header has the 44 bytes that simple readers expect.
    "wav": _Encoding("wav", "pcm_s16le", options={"fflags": "+bitexact"}),
    "pcm": _Encoding("s16le", "pcm_s16le"),
}


class _Pipe:
    """A file that cannot seek, so that FFmpeg never goes back to what has been sent."""

    def __init__(self) -> None:
        self._written = bytearray()

    def write(self, data: bytes) -> None:
        self._written += data

    def take(self) -> bytes:
        taken, self._written = bytes(self._written), bytearray()
        return taken


def encode_stream(
    sentences: Iterable[Sound], kind: AudioFormat, speed: float
) -> Generator[bytes, None, None]:
    """Yields the bytes of each sentence as it comes. The header cannot state the length."""
    pipe = _Pipe()
    for _ in _write(cast(IO[bytes], pipe), sentences, kind, speed):
        yield pipe.take()


def encode_whole(sentences: Iterable[Sound], kind: AudioFormat, speed: float) -> bytes:
    """Returns a file whose header states its length."""
    file = BytesIO()
    list(_write(file, sentences, kind, speed))
    return file.getvalue()


def _write(
    file: IO[bytes], sentences: Iterable[Sound], kind: AudioFormat, speed: float
) -> Iterator[None]:
    """Writes to `file`, pausing after each sentence and at the end."""
    encoding = _ENCODINGS[kind]
    options = {"flush_packets": "1", **encoding.options}
    with av.open(file, "w", encoding.container, container_options=options) as container:
        stream: Any = container.add_stream(encoding.codec, rate=RATE, layout="mono")
        stream.bit_rate = encoding.bit_rate
        written = 0
        for sound in sentences:
            for frame in _frames(sound, speed):
                frame.pts, frame.time_base = written, Fraction(1, RATE)
                written += frame.samples
                container.mux(stream.encode(frame))
            yield
        container.mux(stream.encode(None))
    yield


def _frames(sound: Sound, speed: float) -> Iterator[av.AudioFrame]:
    """Yields a sentence and its pause, at the speed asked for and in the same pitch."""
    samples = np.pad(sound.samples, (0, round(_PAUSE_SECONDS * sound.rate)))
    frame = av.AudioFrame.from_ndarray(samples[None], "flt", "mono")
    frame.sample_rate, frame.pts = sound.rate, 0
    graph = av.filter.Graph()
    graph.threads = 1
    # One pass can only halve or double the speed cleanly.
    passes = 0 if speed == 1 else 1 if 0.5 <= speed <= 2 else 2
    graph.link_nodes(
        graph.add("abuffer", f"sample_rate={sound.rate}:sample_fmt=flt:channel_layout=mono"),
        *(graph.add("atempo", str(speed ** (1 / passes))) for _ in range(passes)),
        graph.add("aformat", f"sample_fmts=s16:sample_rates={RATE}"),
        graph.add("abuffersink"),
    ).configure()
    graph.push(frame)
    graph.push(None)
    while True:
        try:
            yield cast(av.AudioFrame, graph.pull())
        except av.EOFError:
            return
