"""Groups timed words into segments, and writes those as subtitles."""

from collections.abc import Iterable, Sequence
from html import escape

from almanac_asr.api import Segment
from almanac_contracts.audio import Word

# Two lines of a subtitle.
_MOST_SEGMENT_CHARS = 84
_PAUSE_SECONDS = 1.0


def segments(words: Iterable[Word]) -> list[Segment]:
    """Groups words by sentence, breaking also at a pause or where a subtitle would be too long."""
    found: list[Segment] = []
    for word in words:
        if found and _continues(found[-1], word):
            longer = {"text": f"{found[-1].text} {word.word}", "end": word.end}
            found[-1] = found[-1].model_copy(update=longer)
        else:
            start = max(word.start, found[-1].end) if found else word.start
            found.append(Segment(id=len(found), start=start, end=word.end, text=word.word))
    return found


def srt(cues: Sequence[Segment]) -> str:
    return "".join(f"{cue.id + 1}\n{_span(cue, ',')}\n{cue.text}\n\n" for cue in cues)


def vtt(cues: Sequence[Segment]) -> str:
    blocks = (f"{_span(cue, '.')}\n{escape(cue.text, quote=False)}\n\n" for cue in cues)
    return "WEBVTT\n\n" + "".join(blocks)


def _continues(segment: Segment, word: Word) -> bool:
    return (
        not segment.text.rstrip("\"'").endswith((".", "?", "!"))
        and word.start - segment.end < _PAUSE_SECONDS
        and len(segment.text) + len(word.word) < _MOST_SEGMENT_CHARS
    )


def _span(cue: Segment, point: str) -> str:
    def clock(seconds: float) -> str:
        whole, thousandths = divmod(round(seconds * 1000), 1000)
        return f"{whole // 3600:02}:{whole // 60 % 60:02}:{whole % 60:02}{point}{thousandths:03}"

    return f"{clock(cue.start)} --> {clock(cue.end)}"
