"""The pictures on the torn page: the sheet itself, the seal and the glyph."""

from importlib.resources import files
from io import BytesIO

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageChops, ImageDraw, ImageFilter, ImageOps

from almanac_contracts.fields import Atlas
from almanac_contracts.pages import Spot
from almanac_contracts.verdicts import Check, Seal

# Where the fans begin and end on the wax, as fractions of its width.
_FAN_INNER, _FAN_OUTER = 0.125, 0.295
# Pillow draws jagged shapes, so they are drawn large and then reduced.
_OVERSAMPLE = 3
_FIRS = ("#4d6b3a", "#7a8a45", "#3f6f5a", "#8f7a3f")


def art(name: str, width: int | None = None) -> Image.Image:
    data = (files("almanac_frontend") / "static" / "art" / f"{name}.webp").read_bytes()
    image = Image.open(BytesIO(data)).convert("RGBA")
    return ImageOps.contain(image, (width, 10 * width)) if width else image


def _ragged(chance: np.random.Generator, length: int, depth: float) -> NDArray[np.float64]:
    """Returns a torn line: long wanderings, with ever smaller ones on top."""
    along = np.linspace(0, 1, length)
    waves = (
        np.interp(along, np.linspace(0, 1, knots), chance.normal(0, (6 / knots) ** 0.6, knots))
        for knots in (6, 17, 53, 160, 470)
    )
    return depth * sum(waves, start=np.zeros(length))


def sheet(size: tuple[int, int], seed: int) -> Image.Image:
    """Draws aged paper in the hollow, torn down its left side. Each seed tears differently."""
    width, height = size
    chance = np.random.default_rng(seed)
    y, x = np.indices((height, width), dtype=np.float32)
    tear = x - 62 - _ragged(chance, height, 8)[:, None]
    right = width - 44 - x + _ragged(chance, height, 1.8)[:, None]
    top = y - 42 + _ragged(chance, width, 2.2)
    bottom = height - 46 - y + _ragged(chance, width, 2.6)
    inside = np.stack([tear, right, top, bottom]).clip(0)
    browning = (0.42 * np.exp(-inside / 70) + 0.45 * np.exp(-inside / 9)).sum(axis=0)
    # A tear lays bare the paler core of the paper.
    core = np.clip(9 + _ragged(chance, height, 3.5)[:, None] - tear, 0, 1)

    def mask(amount: NDArray[np.floating]) -> Image.Image:
        return Image.fromarray((np.clip(amount, 0, 1) * 255).astype(np.uint8))

    paper = ImageOps.fit(art("paper"), size)
    browned = ImageChops.multiply(paper, Image.new("RGBA", size, "#b98a52"))
    paper.paste(browned, mask=mask(browning))
    paper.paste("#fbf3df", mask=mask(core * 0.85))
    outline = mask(inside.min(axis=0) / 1.5)
    scene = ImageOps.fit(art("hollow"), size, centering=(0.95, 0.5))
    shadow = ImageChops.offset(outline, 4, 12).filter(ImageFilter.BoxBlur(14))
    scene.paste("#050202", mask=shadow)
    scene.paste(paper, mask=outline)
    return scene


def wax_seal(check: Check, seal: Seal, width: int) -> Image.Image:
    """Draws the seal, with each of its five fans gilded outwards as far as its score."""
    wax, gilt = art(f"wax-{check.verdict}"), art("gilt")
    if check.close_call:
        wax = wax.convert("LA").convert("RGBA")
    earned = Image.new("L", wax.size)
    middle = wax.width / 2
    for index, (_, score) in enumerate(seal):
        reach = wax.width * (_FAN_INNER + (_FAN_OUTER - _FAN_INNER) * score.score / 10)
        box = (middle - reach, middle - reach, middle + reach, middle + reach)
        ImageDraw.Draw(earned).pieslice(box, 72 * index - 126, 72 * index - 54, fill=255)
    gilt.putalpha(ImageChops.multiply(gilt.getchannel("A"), earned))
    return Image.alpha_composite(wax, gilt).resize((width, width))


def glyph(check: Check, atlas: Atlas, width: int, colour: str) -> Image.Image:
    """Draws You vs the Wood: every page as a tree, and the idea among them as a star."""
    side = width * _OVERSAMPLE
    image = Image.new("RGBA", (side, side))
    pen = ImageDraw.Draw(image)
    pen.rounded_rectangle((3, 3, side - 3, side - 3), 18, "#8a6a3018", "#6b4a2b", 5)
    pen.rounded_rectangle((18, 18, side - 18, side - 18), 8, None, "#6b4a2b90", 2)

    spots = np.array([(0.4, 0.4), (0.6, 0.6), *(dot.spot for dot in atlas.dots)])
    corner, extent = spots.min(axis=0), np.ptp(spots, axis=0)

    def place(spot: Spot) -> Spot:
        x, y = side * (0.12 + 0.76 * np.clip((spot - corner) / extent, 0, 1))
        return x, y

    radius = side * min(0.028, 0.3 / len(spots) ** 0.5)
    echoed = {(echo.field, echo.page) for echo in check.echoes}
    for dot in sorted(atlas.dots, key=lambda dot: (dot.field, dot.page) in echoed):
        x, y = place(dot.spot)
        fir = [(x, y - radius), (x + 0.7 * radius, y + radius), (x - 0.7 * radius, y + radius)]
        pen.polygon(
            fir, colour if (dot.field, dot.page) in echoed else _FIRS[dot.cluster % len(_FIRS)]
        )
    if check.spot:
        x, y = place(check.spot)
        turns = np.arange(8) * np.pi / 4
        reach = side * np.tile([0.075, 0.024], 4)
        star = list(zip(x + reach * np.sin(turns), y - reach * np.cos(turns), strict=True))
        pen.circle((x, y), side * 0.085, None, colour, 5)
        pen.polygon(star, "#f2c141", "#3a2410", 4)
    return image.reduce(_OVERSAMPLE)
