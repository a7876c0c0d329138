"""The figures in what a person said. A model may only point at one of these."""

import re
from decimal import Decimal

from text_to_num import alpha2digit

_NUMERAL = r"\d{1,3}(?:,\d{3})+(?:\.\d+)?|\d+(?:[.,]\d+)?"
_FIGURE = re.compile(rf"(?<![\d.,/])(?:{_NUMERAL})(?![\d/]|[.,]\d)")
_SIZE = re.compile(
    r"""[- ]?(mm|mil|cm|inch(es)?|"|amps?|watts?|volts?|kw|kva|gang|way|pole|core|ply)(?!\w)"""
    r"|[awv]\b|x\d|(st|nd|rd|th)\b",
    re.IGNORECASE,
)
_SPOKEN = (
    (r"\b(?:(?:an?|1) )?(hour|day|metre|meter) and a half\b", r"1.5 \1s"),
    (r"\b(\d+) and a half\b", r"\1.5"),
    (r"\b(\d+) (\w+s) and a half\b", r"\1.5 \2"),
    (r"\bhalf a dozen\b", "6"),
    (r"\ba dozen\b", "12"),
    (r"\bhalf an?\b", "0.5"),
    (r"\b(?:a )?(?:couple|pair)(?: of)?\b", "2"),
    (r"\ban? (hour|day|metre|meter|litre|box|bag|roll|sheet|tube|tin)\b", r"1 \1"),
    (r"(\d)(?: ?½| 1/2(?= ?h))", r"\1.5"),
)
_MOST_DIGITS = 9


def with_numerals(text: str) -> str:
    """ "Four metres, no wait, five" becomes "4 metres, no wait, 5"."""
    text = alpha2digit(text, "en", threshold=0)
    for spoken, written in _SPOKEN:
        text = re.sub(spoken, written, text, flags=re.IGNORECASE)
    return text


def figures_in(text: str) -> list[str]:
    return _FIGURE.findall(text)


def amounts_in(text: str) -> list[str]:
    """Returns the figures that may count something, which the 15 of "15 mm" does not."""
    found = (match for match in _FIGURE.finditer(text) if not _SIZE.match(text, match.end()))
    return [m[0] for m in found if len(re.sub(r"\D", "", m[0])) < _MOST_DIGITS - 1]


def value_of(figure: str) -> Decimal:
    is_grouped = re.fullmatch(r"[1-9]\d{0,2}(,\d{3})+(\.\d+)?", figure)
    return Decimal(figure.replace(",", "" if is_grouped else "."))
