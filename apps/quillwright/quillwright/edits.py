"""Changes to a job that need no model: a price that was found, and the person's own edits."""

from pydantic import BaseModel

from app_kit.errors import AppError, TooLargeError
from quillwright.job import (
    MOST_LINES,
    Figure,
    Item,
    Job,
    Line,
    Name,
    Observation,
    Pause,
    Profile,
    Unit,
)
from quillwright.lookup import key_of
from quillwright.money import line_item
from quillwright.reading import NAMED_ONCE
from quillwright.words import unit_of

_MEASURES = ("metre", "square metre", "foot", "hour", "minute", "day", "litre", "kilogram")
_YOURS = "You typed it"


class LineEdit(BaseModel):
    description: Name
    quantity: Figure
    unit: Unit = ""
    rate: Figure


def add_lines(job: Job, lines: list[Line]) -> None:
    if len(job.lines) + len(lines) > MOST_LINES:
        raise TooLargeError(f"An Estimate has at most {MOST_LINES} lines.")
    job.lines += lines


def pause_on(job: Job, line: Line, pause: Pause) -> None:
    line.pause = pause
    job.note("flag_for_human", pause.question)


def take_price(job: Job, line: Line, item: Item, source: str) -> None:
    """Feet are never taken for metres, nor "the pipe" for one metre of it."""
    said, sold = unit_of(line.unit), unit_of(item.unit)
    is_counted = line.quantity_source == NAMED_ONCE
    differs = said and sold and said != sold and (sold != "each" or said in _MEASURES)
    is_loose = said in _MEASURES and not sold and item.unit
    if differs or is_loose or (is_counted and sold not in (None, "each")):
        line.quantity, line.quantity_source = None, ""
    is_repeat = is_counted and any(
        other is not line and other.description == item.description and other.rate is not None
        for other in job.lines
    )
    line.description, line.unit, line.rate, line.rate_source = (
        item.description,
        item.unit,
        item.rate,
        source,
    )
    job.note("lookup_price", f"“{line.words}” is {item.description}, at {item.rate}.")
    # "The tap leaked, so I swapped the mixer" names one tap twice.
    if is_repeat:
        line.quantity, line.quantity_source = None, ""
        question = f"{item.description} is listed already. How many more, if any?"
        pause_on(job, line, Pause(kind="quantity", question=question))
    else:
        settle(job, line)


def settle(job: Job, line: Line) -> None:
    """Drafts a line that has all that it needs, or asks for its quantity."""
    if line.rate is None or (line.pause and line.pause.kind == "proposed"):
        return
    line.pause = None
    if item := line_item(line, job.terms):
        job.note("compute", f"{item.quantity} at {item.rate} is {item.subtotal}.")
        job.note("draft_line_item", f"{item.description}: {item.quantity} {item.unit}".strip())
    else:
        priced = (
            f" It is priced by the {line.unit}." if unit_of(line.unit) not in (None, "each") else ""
        )
        pause_on(
            job, line, Pause(kind="quantity", question=f"How much of {line.description}?{priced}")
        )


def edit_line(job: Job, line: Line, edit: LineEdit) -> None:
    """Saving a line answers its Pause, and confirms a Proposed Line Item."""
    confirmed = line.pause and line.pause.kind == "proposed"
    if edit.quantity != line.quantity or confirmed:
        line.quantity, line.quantity_source = (
            edit.quantity,
            "You confirmed it" if confirmed else _YOURS,
        )
    if edit.rate != line.rate or confirmed:
        line.rate, line.rate_source = edit.rate, "You confirmed it" if confirmed else _YOURS
    line.description, line.unit, line.observation, line.pause = (
        edit.description,
        edit.unit,
        None,
        None,
    )
    settle(job, line)


def choose_item(job: Job, line: Line, choice: int, profile: Profile) -> None:
    """The Profile learns a name for an item, but never which of several sizes is meant."""
    if not (line.pause and 0 <= choice < len(line.pause.candidates)):
        raise AppError("That Pause has been answered already.")
    item = line.pause.candidates[choice]
    if line.pause.kind == "unknown":
        profile.learned[key_of(line.words)] = item.description
        job.note("update_profile", f"From now on, “{line.words}” means {item.description}.")
    line.observation = None
    take_price(job, line, item, "You chose it from your prices")


def correct(job: Job, observation: Observation, text: str) -> None:
    """Its lines are made again, but for those that the person has edited."""
    job.lines = [line for line in job.lines if line.observation != observation.id]
    observation.text, observation.read = text, False
    observation.confirmed = observation.perceived = True
