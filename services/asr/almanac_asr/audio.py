"""Turns an uploaded file into 16 kHz mono samples, whatever its name says."""

from collections.abc import Iterator
from contextlib import suppress
from io import BytesIO
from itertools import chain, groupby

import av
import numpy as np
from av.container import InputContainer
from numpy.typing import NDArray

from almanac_contracts.errors import BadInputError, TooLargeError
from almanac_contracts.limits import MAX_AUDIO_BYTES, MAX_AUDIO_SECONDS

Samples = NDArray[np.float32]
SAMPLE_RATE = 16_000

# FFmpeg also reads playlists, which would have it open the files and URLs that an upload names.
_CONTAINERS = "aac,aiff,amr,asf,caf,flac,matroska,mov,mp3,ogg,w64,wav"
# Encoders pad a recording, and a browser's timer stops it a little late.
_SPARE_SECONDS = 0.5


def decode(audio: bytes) -> Samples:
    if len(audio) > MAX_AUDIO_BYTES:
        raise TooLargeError(f"The recording is over the limit of {MAX_AUDIO_BYTES // 2**20} MB.")
    try:
        # From a buffer that can seek, since an M4A may keep its index at the end.
        with av.open(
            BytesIO(audio),
            "r",
            container_options={"format_whitelist": _CONTAINERS},
            metadata_errors="ignore",
        ) as container:
            parts = list(_resampled(_frames(container)))
    except (av.FFmpegError, OSError) as error:
        raise BadInputError(
            "This is not an audio file, or it is damaged. WAV, MP3, OGG, M4A and WebM all work."
        ) from error
    if not parts:
        raise BadInputError("The file holds no sound.")
    return np.concatenate(parts)


def _frames(container: InputContainer) -> Iterator[av.AudioFrame]:
    """Stops at the limit. Length is counted here, because a browser's WebM does not state it."""
    if not container.streams.audio:
        return
    seconds = 0.0
    for packet in container.demux(container.streams.audio[0]):
        # As a player does, pass over a damaged packet, such as the last of a recording cut short.
        with suppress(av.InvalidDataError):
            for frame in packet.decode():
                seconds += frame.samples / frame.sample_rate
                if seconds > MAX_AUDIO_SECONDS + _SPARE_SECONDS:
                    raise TooLargeError(
                        f"The recording is over the limit of {MAX_AUDIO_SECONDS // 60} minutes."
                    )
                yield frame


def _resampled(frames: Iterator[av.AudioFrame]) -> Iterator[Samples]:
    # Recordings that were joined can change format midway, which one resampler cannot follow.
    for _, alike in groupby(frames, lambda at: (at.format.name, at.layout.name, at.sample_rate)):
        # Through integers, so that a float file's infinities and NaNs are left behind.
        # Threads of its own would last until it is collected, and a forked GPU worker that
        # collected it would wait for them for ever.
        resampler = av.AudioResampler("s16", "mono", SAMPLE_RATE, threads=1)
        for frame in chain(alike, [None]):
            for resampled in resampler.resample(frame):
                yield resampled.to_ndarray()[0].astype(np.float32) / 2**15
