"""Turns a model's raw text into prose and tool calls while it is still writing."""

from collections.abc import Sequence

from almanac_brain.calls.parser import call_openings, parse_calls
from almanac_contracts.models import ToolCall, ToolSpec

# We ask for no thinking, and MiniCPM5 can think in a loop for ever once it has begun.
MAX_THOUGHT_CHARS = 2_000
_THINK, _THOUGHT = "<think>", "</think>"


class MarkScanner:
    """Passes text on up to the first of some marks, however the chunks fall."""

    def __init__(self, marks: Sequence[str]) -> None:
        self._marks = [mark for mark in marks if mark]
        self.found = False
        # What may be the start of a mark or, once one is found, everything from there on.
        self.held = ""

    def feed(self, chunk: str) -> str:
        self.held += chunk
        if self.found:
            return ""
        text = self.held
        cut = len(text)
        for start in range(len(text)):
            self.found = any(text.startswith(mark, start) for mark in self._marks)
            if self.found or any(mark.startswith(text[start:]) for mark in self._marks):
                cut = start
                break
        self.held = text[cut:]
        return text[:cut]


class OutputReader:
    """Drops an opening thought, ends at a stop string, and keeps calls out of the prose."""

    def __init__(self, tools: Sequence[ToolSpec] = (), stop: Sequence[str] = ()) -> None:
        self._tools = tools
        self._stop = MarkScanner(stop)
        self._call = MarkScanner(call_openings(tools))
        # The output so far, until it is plain that it is not, or no longer, a thought.
        self._opening: str | None = ""

    @property
    def stopped(self) -> bool:
        return self._stop.found

    @property
    def lost_in_thought(self) -> bool:
        return len(self._opening or "") > MAX_THOUGHT_CHARS

    def feed(self, chunk: str) -> str:
        """The prose that is now safe to show."""
        return self._call.feed(self._stop.feed(self._after_thought(chunk)))

    def finish(self, *, cut_short: bool) -> tuple[str, list[ToolCall]]:
        """The last of the prose, and the calls."""
        opening = (self._opening or "").lstrip()
        text = self._stop.feed("" if opening.startswith(_THINK) else opening)
        prose = self._call.feed(text if self.stopped else text + self._stop.held)
        if not self._call.found:
            return prose + self._call.held, []
        calls, rest = parse_calls(self._call.held, self._tools, cut_short=cut_short)
        return prose + rest, calls

    def _after_thought(self, chunk: str) -> str:
        if self._opening is None:
            return chunk
        self._opening += chunk
        text = self._opening.lstrip()
        if text.startswith(_THINK):
            _, closed, after = text.partition(_THOUGHT)
            if closed:
                self._opening = ""
                return self._after_thought(after)
            return ""
        if _THINK.startswith(text):
            return ""
        self._opening = None
        return text
