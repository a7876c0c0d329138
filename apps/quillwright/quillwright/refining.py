"""What the person says of an Estimate, as an operation on it, and the Refinement Thread."""

from collections import Counter
from collections.abc import Sequence

from app_kit.errors import BadReplyError
from app_kit.models import Brain, Shape, ask, prompt, quoted
from quillwright.edits import settle
from quillwright.figures import amounts_in, value_of, with_numerals
from quillwright.job import Job, Observation, Operation
from quillwright.reading import UNSAID

_SYSTEM = """Say what a tradesperson wants changed on an estimate, as JSON.
operation: quantity (set it), increase (add to it), price (set it), remove, add (a new item), none.
line: the line that is meant, or "?". figure: copied from the message, or "?"."""
_LINES = ["Roof tile", "Labour"]
_VERBATIM = 4


class Wish(Shape):
    operation: str
    line: str
    figure: str


def compacted(thread: Sequence[Operation]) -> str:
    """Returns the last operations as they were, after a count of the earlier ones."""
    earlier = Counter(operation.name for operation in thread[:-_VERBATIM])
    counts = [f"{name} (times: {times})" for name, times in earlier.items()]
    return "; ".join(
        [*counts, *(f"{each.name} {each.line}".strip() for each in thread[-_VERBATIM:])]
    )


def _asked(lines: Sequence[str], thread: str, message: str) -> str:
    return f"Lines: {quoted(lines)}\nEarlier: {quoted(thread)}\nMessage: {quoted(message)}"


_EXAMPLES = [
    (_asked(_LINES, thread, message), quoted({"operation": name, "line": line, "figure": figure}))
    for thread, message, name, line, figure in (
        ("", "make the tiles 6", "quantity", "Roof tile", "6"),
        ("quantity Roof tile", "charge 4.50 each for those", "price", "Roof tile", "4.50"),
        ("", "we also used 2 bags of sand", "add", UNSAID, UNSAID),
        ("", "put another 1 hour on", "increase", "Labour", "1"),
    )
]


async def understand(brain: Brain, job: Job, message: str) -> Wish:
    text, lines = with_numerals(message), [line.description for line in job.lines]
    choices = {
        "operation": ["quantity", "increase", "price", "remove", "add", "none"],
        "line": [*lines, UNSAID],
        "figure": [*amounts_in(text), UNSAID],
    }
    messages = prompt(_SYSTEM, _EXAMPLES, _asked(lines, compacted(job.thread), text))
    try:
        return await ask(brain, messages, Wish, choices, max_tokens=150)
    except BadReplyError:
        return Wish(operation="none", line=UNSAID, figure=UNSAID)


def apply(job: Job, wish: Wish, message: str) -> None:
    named = [line for line in job.lines if line.description == wish.line]
    name, source = wish.operation, f"You said “{message}”"
    if name == "add":
        job.observations.append(Observation(kind="note", text=message))
    elif len(named) != 1 or name == "none" or (name != "remove" and wish.figure == UNSAID):
        name = "none"
        job.note(
            "flag_for_human", "I could not tell which line to change, or to what. Edit it there."
        )
    elif name == "remove":
        job.lines.remove(named[0])
        job.note("draft_line_item", f"Removed {wish.line}.")
    else:
        line, figure = named[0], value_of(wish.figure)
        if name == "price":
            line.rate, line.rate_source = figure, source
        else:
            before = (line.quantity or 0) if name == "increase" else 0
            line.quantity, line.quantity_source = before + figure, source
        line.observation = None
        settle(job, line)
    job.thread.append(
        Operation.model_validate(
            {"name": name, "line": "" if name in ("add", "none") else wish.line}
        )
    )
