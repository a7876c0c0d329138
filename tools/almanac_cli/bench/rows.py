"""A figure beside its baseline and its target."""

import time
from collections.abc import Callable
from typing import Literal

from pydantic import computed_field

from almanac_contracts.base import Value


class Row(Value):
    what: str
    unit: str
    measured: float
    # Without one, the target is for the figure itself.
    baseline: float | None = None
    aim: Literal["at most", "at least", "sooner by"]
    target: float

    @computed_field  # type: ignore[prop-decorator]
    @property
    def ratio(self) -> float | None:
        if self.baseline is None:
            return None
        ratio = self.measured / self.baseline
        return 1 / ratio if self.aim == "sooner by" else ratio

    @computed_field  # type: ignore[prop-decorator]
    @property
    def holds(self) -> bool:
        figure = self.measured if self.ratio is None else self.ratio
        return figure <= self.target if self.aim == "at most" else figure >= self.target


def seconds(work: Callable[..., object], *arguments: object) -> float:
    started = time.perf_counter()
    work(*arguments)
    return time.perf_counter() - started
