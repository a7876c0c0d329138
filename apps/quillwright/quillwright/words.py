"""Compares the names of things, and units."""

import re

import Stemmer

_STEMMER = Stemmer.Stemmer("english")
_EMPTY = {
    "a",
    "an",
    "the",
    "of",
    "for",
    "and",
    "with",
    "new",
    "per",
    "each",
    "some",
    "x",
    "in",
    "to",
}
_SAME = {
    "mil": "mm",
    "amp": "a",
    "amps": "a",
    "labor": "labour",
    "meter": "metre",
    "meters": "metre",
}
_UNITS = {
    "each": "each ea unit item piece pc pcs no nr",
    "metre": "m metre meter mtr lm",
    "square metre": "m2 m² sqm squaremetre squaremeter",
    "foot": "ft foot feet lf",
    "hour": "h hr hour",
    "minute": "min minute",
    "day": "day",
    "litre": "l litre liter ltr",
    "kilogram": "kg kilo kilogram",
    **{pack: pack for pack in ("box", "pack", "roll", "bag", "tin", "tube", "sheet", "length")},
}


def terms_of(text: str) -> set[str]:
    words = (_SAME.get(w, w) for w in re.findall(r"\d+(?:[./]\d+)?|[^\W\d_]+", text.casefold()))
    return set(_STEMMER.stemWords([word for word in words if word not in _EMPTY]))


def sizes_of(text: str) -> set[str]:
    return {term for term in terms_of(text) if term[0].isdigit()}


def unit_of(written: str) -> str | None:
    """Returns a unit's one name, or nothing for a word that is no known unit."""
    word = re.sub(r"^per|[\W_]", "", written.casefold())
    forms = {word, word.removesuffix("s"), word.removesuffix("es")}
    return next((unit for unit, names in _UNITS.items() if forms & {*names.split()}), None)
