"""Finds the models that a text names, and tests them against a cap on size."""

import re
import tomllib
from collections.abc import Iterable, Iterator
from functools import cache
from importlib.resources import files

from almanac_contracts.base import Value

_BILLIONS = {"m": 0.001, "b": 1, "t": 1000}
# "7B", "8x22B", "360 million", but not "A3B", which counts only a mixture's active parameters.
_SIZE = (
    r"(?:(?P<experts>\d{1,3})x)?e?(?P<number>\d{1,4}(?:\.\d{1,3})?)"
    r"(?P<unit>[mbt]| ?[mbt](?= param)| b|[ -](?:million|billion|trillion))(?![a-z0-9])"
)
_APART = r"(?<![a-z0-9.$€£])"
_NOT_PARAMETERS = r"(?![ -](?:tokens?|context|active|users|people|rows|downloads|images)\b)"
# What stands between a family and its size: "2.5-Coder-", " 3.1 ", " Small ".
_VARIANT = (
    r"(?:[\w.-]{0,40}?(?: (?:v?\d[\d.]{0,4}|[a-z]\d|small|nano|super|ultra|coder|vl)){0,3}[ _:-])"
)
_HUB_ID = r"(?<![\w.-])[\w.-]{1,40}/[\w.-]{1,60}?[_-]"
# "a 7B vision model"
_KIND = r"(?:dense|moe|vision|language|open|local|total)"
_NOUN = r"param(?:eter)?s?(?: model)?|models?|llm|vlm|moe"


class NamedModel(Value):
    # As the text writes it.
    name: str
    # All its parameters, where the name gives them or the model is well known.
    billions: float | None = None
    # It runs only behind its maker's API, and its size is not published.
    hosted: bool = False

    def __str__(self) -> str:
        size = "" if self.billions is None else f"{self.billions:g}B"
        return self.name if size in self.name.upper() else f"{self.name} ({size})"


class _KnownModels(Value):
    families: tuple[str, ...]
    hosted: tuple[str, ...]
    billions: dict[str, float]


def named_models(text: str) -> list[NamedModel]:
    """In the order of the text. A mention that is turned down ("instead of GPT-4") is left out."""
    found: dict[int, NamedModel] = {}
    claimed: set[int] = set()
    for mention, model in _mentions(text):
        span = range(*mention.span())
        if claimed.isdisjoint(span):
            claimed.update(span)
            if not _is_turned_down(text[max(0, span.start - 40) : span.start]):
                found[span.start] = model
    return list({model.name.lower(): model for _, model in sorted(found.items())}.values())


def over_cap(models: Iterable[NamedModel], max_billions: float | None) -> list[NamedModel]:
    """Those known to be larger than the cap, which holds for each model on its own."""
    if max_billions is None:
        return []
    return [model for model in models if (model.billions or 0) > max_billions]


def _mentions(text: str) -> Iterator[tuple[re.Match[str], NamedModel]]:
    """The most telling forms come first. A later one that overlaps them is the same mention."""
    known = _known_models()
    family = rf"(?:{'|'.join(known.families)})"
    owner = r"(?<![\w.-])(?:[\w.-]{1,40}/)?"
    prefix = r"(?:[a-z0-9]{1,20}-){0,3}"
    tail = r"(?:[_-]\w{1,20}(?:\.\d)?){0,6}"

    def find(pattern: str) -> Iterator[re.Match[str]]:
        return re.finditer(pattern, text, re.IGNORECASE)

    # Every verdict reads its idea here, and few name a model, so two quick looks come first.
    has_digit = re.search(r"\d", text)
    any_listed = any(find("|".join(known.billions).replace(" ", "[ _-]?")))

    def sized(pattern: str) -> Iterator[tuple[re.Match[str], NamedModel]]:
        for mention in find(pattern) if has_digit else ():
            unit = _BILLIONS[mention["unit"].strip(" -")[0].lower()]
            size = int(mention["experts"] or 1) * float(mention["number"]) * unit
            yield mention, NamedModel(name=mention[0], billions=round(size, 3))

    def listed(*, with_size: bool) -> Iterator[tuple[re.Match[str], NamedModel]]:
        for name, billions in known.billions.items() if any_listed else ():
            if bool(re.search(_SIZE, name)) == with_size:
                loosely = name.replace(" ", "[ _-]?")
                for mention in find(rf"{owner}{loosely}(?![a-z0-9]){tail}"):
                    yield mention, NamedModel(name=mention[0], billions=billions)

    yield from listed(with_size=True)
    yield from sized(rf"{owner}{prefix}{family}{_VARIANT}??{_SIZE}{_NOT_PARAMETERS}{tail}")
    yield from sized(rf"{_HUB_ID}{_SIZE}{tail}")
    yield from sized(rf"{_APART}{_SIZE}[ -](?:{_KIND} )?(?:{_NOUN}|{family})\b")
    yield from listed(with_size=False)
    for mention in find(rf"(?<![\w-])(?:{'|'.join(known.hosted)})(?![\w])"):
        yield mention, NamedModel(name=mention[0], hosted=True)


def _is_turned_down(before: str) -> bool:
    refusal = r"\b(no|not|without|instead of|than|unlike|versus|vs\.?|under|below|distilled from)"
    filler = r"( (using|use|need|needing|for|a|an|the|any|calling))* $"
    return re.search(refusal + filler, before, re.IGNORECASE) is not None


@cache
def _known_models() -> _KnownModels:
    table = files(__package__).joinpath("model_sizes.toml").read_text(encoding="utf-8")
    return _KnownModels.model_validate(tomllib.loads(table))
