"""Sets anybody's text in the page's fonts, inside a box, with no missing-glyph boxes."""

import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cache, lru_cache
from importlib.resources import files
from io import BytesIO

from PIL import ImageDraw, ImageFont

_SCRIPTS = ("latin", "latin-ext", "vietnamese", "greek", "cyrillic")
# Unifont is coarse, and has nearly every script in use.
_FALLBACKS = ("noto-emoji", "unifont")
ROMAN = (*(f"alegreya-{script}-normal" for script in _SCRIPTS), *_FALLBACKS)
ITALIC = (*(f"alegreya-{script}-italic" for script in _SCRIPTS), *_FALLBACKS)
FELL_ITALIC = ("fell-italic", *ITALIC)
FELL_CAPS = ("fell-caps", *ROMAN)

_NONCHARACTER = "\uffff"
# These bind what stands on either side of them, so they are set in the font of what came before.
_JOINERS = "\u200c\u200d\ufe0f"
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
    """Returns the first font that draws the character as other than its missing-glyph box."""
    for name in fonts:
        if name.startswith("fell") and character in _FIGURES:
            continue
        drawn, missing = (_probe(name).getmask(text) for text in (character, _NONCHARACTER))
        if character in f" {_JOINERS}" or bytes(drawn) != bytes(missing):
            return name
    return None


def _features(font: ImageFont.FreeTypeFont) -> list[str] | None:
    """Returns the feature for lining figures, where Pillow has the library to ask for it."""
    return ["lnum"] if font.layout_engine == ImageFont.Layout.RAQM else None


@dataclass(frozen=True)
class Style:
    """A way to set text. Its `fonts` are tried in order, for each character."""

    fonts: tuple[str, ...]
    size: int
    colour: str

    @property
    def leading(self) -> float:
        return self.size * 1.2

    def legible(self, text: str) -> str:
        """Returns the text on one line, with an ellipsis for each stretch that the fonts lack."""
        line = " ".join(unicodedata.normalize("NFC", text).split())
        shown = (c for c in line if c.isprintable() or c in _JOINERS)
        marked = "".join(c if _font_for(c, self.fonts) else "…" for c in shown)
        return re.sub(r"…( ?…)+", "…", marked)

    def width(self, line: str) -> float:
        return sum(font.getlength(run, features=_features(font)) for font, run in self._runs(line))

    def wrap(self, text: str, width: float) -> list[str]:
        """Breaks the text into lines between words, or between the letters of one too long."""
        lines, used = [""], 0.0
        for word in re.findall(r"\S+ ?", self.legible(text)):
            for piece in [word] if self.width(word) <= width else word:
                used += (length := self.width(piece))
                if used > width and lines[-1]:
                    lines.append("")
                    used = length
                lines[-1] += piece
        return [line.strip() for line in lines]

    def write(self, pen: ImageDraw.ImageDraw, at: tuple[float, float], line: str) -> None:
        """Writes one line, from the left end of its baseline."""
        x, y = at
        for font, run in self._runs(line):
            pen.text((x, y), run, self.colour, font, anchor="ls", features=_features(font))
            x += font.getlength(run, features=_features(font))

    def centre(
        self, pen: ImageDraw.ImageDraw, box: tuple[int, int, int, int], text: str, lines: int = 1
    ) -> None:
        """Centres the text in the box. What is too long is set smaller, and then cut short."""
        left, top, right, bottom = box
        for shrink in (1, 0.86, 0.72):
            style = replace(self, size=round(self.size * shrink))
            rows = style.wrap(text, right - left)
            if len(rows) <= lines and len(rows) * style.leading <= bottom - top:
                break
        if len(rows) > lines:
            rows[lines - 1 :] = [rows[lines - 1][:-2].rstrip() + "…"]
        style.set_lines(pen, box, rows)

    def set_lines(
        self, pen: ImageDraw.ImageDraw, box: tuple[int, int, int, int], rows: Sequence[str]
    ) -> None:
        left, top, right, bottom = box
        first = (top + bottom - self.leading * (len(rows) - 1)) / 2 + self.size * 0.28
        for index, row in enumerate(rows):
            self.write(
                pen, ((left + right - self.width(row)) / 2, first + index * self.leading), row
            )

    def _runs(self, line: str) -> list[tuple[ImageFont.FreeTypeFont, str]]:
        """Cuts a line where its font changes. A space does not, or Arabic would run backwards."""
        runs: list[tuple[str | None, str]] = []
        for character in line:
            name = _font_for(character, self.fonts)
            if runs and (name == runs[-1][0] or character in f" {_JOINERS}"):
                runs[-1] = (runs[-1][0], runs[-1][1] + character)
            else:
                runs.append((name, character))
        return [(_font(name, self.size), run) for name, run in runs if name]
