"""Sets anybody's text in the page's fonts, inside a box, with no missing-glyph boxes."""

import re
import unicodedata
from dataclasses import dataclass, replace
from functools import cache, lru_cache
from importlib.resources import files
from io import BytesIO
from itertools import groupby

from PIL import ImageDraw, ImageFont

_SCRIPTS = ("latin", "latin-ext", "vietnamese", "greek", "cyrillic")
ROMAN = (*(f"alegreya-{script}-normal" for script in _SCRIPTS), "noto-emoji")
ITALIC = (*(f"alegreya-{script}-italic" for script in _SCRIPTS), "noto-emoji")
FELL_ITALIC = ("fell-italic", *ITALIC)
FELL_CAPS = ("fell-caps", *ROMAN)

_NONCHARACTER = "\uffff"
# These bind emoji into one picture, so they must be set in the emoji's font.
_JOINERS = "\u200d\ufe0f"
# Fell's own read as letters: 1 as I, and 0 as o.
_FIGURES = "0123456789\u00d7"


@cache
def _font(name: str, size: int) -> ImageFont.FreeTypeFont:
    data = (files("almanac_frontend") / "static" / "fonts" / f"{name}.woff2").read_bytes()
    return ImageFont.truetype(BytesIO(data), size)


@cache
def _probe(name: str) -> ImageFont.FreeTypeFont:
    return _font(name, 24).font_variant(layout_engine=ImageFont.Layout.BASIC)


@lru_cache(maxsize=4096)
def _font_for(character: str, fonts: tuple[str, ...]) -> str | None:
    """The first font that draws the character as something other than its missing-glyph box."""
    if character in _JOINERS:
        return fonts[-1]
    for name in fonts:
        if name.startswith("fell") and character in _FIGURES:
            continue
        drawn, missing = (_probe(name).getmask(text) for text in (character, _NONCHARACTER))
        if character == " " or bytes(drawn) != bytes(missing):
            return name
    return None


def _features(font: ImageFont.FreeTypeFont) -> list[str] | None:
    """Lining figures, where Pillow has the library that can ask for them."""
    return ["lnum"] if font.layout_engine == ImageFont.Layout.RAQM else None


@dataclass(frozen=True)
class Style:
    """`fonts` are tried in order, for each character."""

    fonts: tuple[str, ...]
    size: int
    colour: str

    def legible(self, text: str) -> str:
        """One line, with an ellipsis for each stretch in a script that the fonts lack."""
        line = " ".join(unicodedata.normalize("NFC", text).split())
        shown = (c for c in line if c.isprintable() or c in _JOINERS)
        marked = "".join(c if _font_for(c, self.fonts) else "…" for c in shown)
        return re.sub(r"…( ?…)+", "…", marked)

    def width(self, line: str) -> float:
        return sum(font.getlength(run, features=_features(font)) for font, run in self._runs(line))

    def wrap(self, text: str, width: float) -> list[str]:
        lines = []
        line = ""
        for character in self.legible(text):
            line += character
            if self.width(line.rstrip()) > width:
                head, space, line = line.rpartition(" ")
                if not space:
                    head, line = line[:-1], line[-1]
                lines.append(head)
        return [*lines, line]

    def write(self, pen: ImageDraw.ImageDraw, at: tuple[float, float], line: str) -> None:
        """`at` is the left end of the baseline."""
        x, y = at
        for font, run in self._runs(line):
            pen.text((x, y), run, self.colour, font, anchor="ls", features=_features(font))
            x += self.width(run)

    def centre(
        self, pen: ImageDraw.ImageDraw, box: tuple[int, int, int, int], text: str, lines: int = 1
    ) -> None:
        """Centres the text in the box. What is too long is set smaller, and then cut short."""
        left, top, right, bottom = box
        for shrink in (1, 0.86, 0.72):
            style = replace(self, size=round(self.size * shrink))
            rows = style.wrap(text, right - left)
            if len(rows) <= lines and len(rows) * style.size * 1.2 <= bottom - top:
                break
        if len(rows) > lines:
            rows[lines - 1 :] = [rows[lines - 1][:-2].rstrip() + "…"]
        leading = style.size * 1.2
        first = (top + bottom - leading * (len(rows) - 1)) / 2 + style.size * 0.28
        for index, row in enumerate(rows):
            style.write(pen, ((left + right - style.width(row)) / 2, first + index * leading), row)

    def _runs(self, line: str) -> list[tuple[ImageFont.FreeTypeFont, str]]:
        runs = groupby(line, lambda character: _font_for(character, self.fonts))
        return [(_font(name, self.size), "".join(run)) for name, run in runs if name]
