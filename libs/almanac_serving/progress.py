"""How long work reports where it stands."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager

from rich import progress as bars
from rich.console import Console

Progress = Callable[[str, int, int], None]
"""Takes a stage's name, its steps done, and its steps in all (0 while that is unknown)."""


def silent(stage: str, done: int, total: int) -> None:
    pass


@contextmanager
def terminal_progress() -> Iterator[Progress]:
    """Draws a bar for each stage on standard error. After the block, a stage gets only a line."""
    display = bars.Progress(
        bars.TextColumn("{task.description}", markup=False),
        bars.BarColumn(),
        bars.MofNCompleteColumn(),
        bars.TimeRemainingColumn(elapsed_when_finished=True),
        console=Console(stderr=True),
        redirect_stdout=False,
    )
    tasks: dict[str, bars.TaskID] = {}

    is_drawing = True

    def show(stage: str, done: int, total: int) -> None:
        if not is_drawing:
            if not done:
                display.console.print(f"{stage}...", markup=False)
            return
        if stage not in tasks:
            display.start()
            tasks[stage] = display.add_task(stage, total=None)
        display.update(tasks[stage], completed=done, total=total or None)

    try:
        yield show
    finally:
        is_drawing = False
        if tasks:
            display.stop()
