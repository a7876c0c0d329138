"""Turns a page's standardised signals into the log-odds that it does the idea.

The weights come from `almanac_cli.fitting.network`. They were fitted so that more similarity can
never lower the odds, and they know nothing of any one embedder's scale: calibration supplies that.
"""

from importlib.resources import files
from typing import Self

import numpy as np

from almanac_contracts.base import Value
from almanac_search.verdict.signals import Numbers


class Network(Value):
    """A linear model plus one layer of tanh units."""

    signals: tuple[str, ...]
    direct: tuple[float, ...]
    bias: float
    # A row for each signal, a column for each unit.
    hidden: tuple[tuple[float, ...], ...]
    hidden_bias: tuple[float, ...]
    hidden_out: tuple[float, ...]
    # The logistic fit that the shipped examples gave with the embedder that the weights were
    # fitted on. The examples are harder than most fields, so other embedders are matched to this
    # line rather than to the examples themselves.
    reference_slope: float = 1
    reference_intercept: float = 0

    @classmethod
    def shipped(cls) -> Self:
        return cls.model_validate_json((files(__package__) / "network.json").read_bytes())

    def log_odds(self, table: Numbers) -> Numbers:
        units = np.tanh(table @ np.array(self.hidden) + self.hidden_bias)
        odds: Numbers = units @ self.hidden_out + table @ self.direct + self.bias
        return odds
