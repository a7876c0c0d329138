"""An idea's fate: a Latin binomial and a prophecy, the same each time."""

import random
import tomllib
from functools import cache
from importlib.resources import files

from almanac_advisor.seal.rubric import KindOfWork, Words
from almanac_contracts.base import Value
from almanac_contracts.packs import fold
from almanac_contracts.verdicts import Check, Fate


class _Fates(Value):
    epithets: dict[str, Words]
    strays: tuple[str, ...]
    echo: tuple[str, ...]
    unwritten: tuple[str, ...]
    close_call: tuple[str, ...]
    after_close_call: tuple[str, ...]
    after_echo: tuple[str, ...]
    after_unwritten: tuple[str, ...]


@cache
def _fates() -> _Fates:
    text = files(__package__).joinpath("fates.toml").read_text("utf-8")
    return _Fates.model_validate(tomllib.loads(text))


def tell_fate(check: Check, kind: KindOfWork) -> Fate:
    """Returns an idea's fate. The name outlasts a change of verdict. The prophecy follows it."""
    fates = _fates()
    lots = random.Random(fold(check.idea))
    named = [epithet for epithet, words in fates.epithets.items() if words.search(check.idea)]
    name = f"{lots.choice(kind.genera)} {lots.choice(named or fates.strays)}"
    if check.close_call:
        lines = [lots.choice(fates.close_call), kind.portent, lots.choice(fates.after_close_call)]
    elif check.verdict == "echo":
        lines = [lots.choice(fates.echo), lots.choice(fates.after_echo)]
    else:
        lines = [lots.choice(fates.unwritten), kind.portent, lots.choice(fates.after_unwritten)]
    return Fate(name=name, prophecy=" ".join(lines))
