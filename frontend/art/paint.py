"""Paints the page's textures, so that no browser has to run a filter for them.

python frontend/art/paint.py [NAME ...]
"""

import sys
from functools import partial
from io import BytesIO
from pathlib import Path
from shutil import which

from book import book, paper
from hollow import hollow, knothole
from PIL import Image
from playwright.sync_api import sync_playwright
from stains import bleed, bloom
from wax import gilt, wax

ART = Path(__file__).parents[1] / "almanac_frontend" / "static" / "art"


def rendered(name: str, width: int, height: int) -> Image.Image:
    """A drawing that the torn page needs too, since Pillow reads no SVG."""
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=which("chromium")).new_page()
        page.set_viewport_size({"width": width, "height": height})
        page.goto((ART / f"{name}.svg").as_uri())
        return Image.open(BytesIO(page.screenshot(omit_background=True)))


PICTURES = {
    "hollow": hollow,
    "knothole": knothole,
    "paper": paper,
    "book": book,
    "wax-echo": partial(wax, "#1e0204", "#5c0a0d", "#931816", "#c8402c"),
    "wax-unwritten": partial(wax, "#03110b", "#0f3322", "#1f5636", "#4c8a55"),
    "gilt": gilt,
    "bleed": bleed,
    "bloom": bloom,
    "portrait": partial(rendered, "mothback", 400, 460),
    "sprig": partial(rendered, "sprig", 240, 300),
}

if __name__ == "__main__":
    for name in sys.argv[1:] or PICTURES:
        PICTURES[name]().save(ART / f"{name}.webp", quality=84, alpha_quality=85)
