"""What the torn page says, and where."""

import math
import re
from io import BytesIO
from zlib import crc32

from PIL import Image, ImageDraw

from almanac_contracts.cards import Idea
from almanac_contracts.errors import BadInputError
from almanac_contracts.fields import Atlas
from almanac_contracts.packs import EventPack
from almanac_contracts.verdicts import Check, Fate, Seal, for_visitors
from almanac_frontend.torn_page import ornaments
from almanac_frontend.torn_page.lettering import FELL_CAPS, FELL_ITALIC, ITALIC, ROMAN, Style

SIZE = (1080, 1350)
LEFT, RIGHT = 140, 960
MIDDLE = (LEFT + RIGHT) // 2
INK, FADED, CREAM = "#2a1a10", "#64482c", "#fbeed2"
RED, GREEN, SLATE = "#8a1616", "#24522f", "#46505e"
SCORE_NAMES = ("Originality", "Delight", "AI necessity", "Feasibility", "Prize fit")
CITED_AT_MOST = 3
# Where the idea's words go. `static/js/torn-page.js` letters the same place.
IDEA_TOP, IDEA_ROOM, MAX_IDEA_ROOM = 258, 90, 2_400
# Each size of lettering, and the most lines that it is used for.
_IDEA_SIZES = ((35, 2), (30, 8), (24, 30), (19, 105))


def draw(idea: Idea, atlas: Atlas, pack: EventPack, blank: int = 0) -> bytes:
    """Returns the PNG, which grows to hold the whole idea, or `blank` pixels in its place."""
    check = idea.check
    if not (check and check.seal and check.fate):
        raise BadInputError(
            "This idea has no verdict yet, so there is no page to tear out. "
            "Say what it does and for whom, and check it again."
        )
    style, rows = _lettered("" if blank else _words(idea))
    room = max(IDEA_ROOM, blank or math.ceil(len(rows) * style.leading))
    drop = room - IDEA_ROOM
    page = ornaments.sheet((SIZE[0], SIZE[1] + drop), seed=crc32(check.fate.name.encode()))
    lower = page.crop((0, drop, *page.size))
    _judgement(lower, check, check.seal, check.fate, atlas)
    _foot(lower, check, pack)
    page.paste(lower, (0, drop))

    pen = ImageDraw.Draw(page)
    Style(FELL_CAPS, 30, FADED).centre(pen, (LEFT, 84, RIGHT, 124), "The Unwritten Almanac")
    _rule(pen, 138)
    Style(FELL_ITALIC, 80, INK).centre(pen, (LEFT, 152, RIGHT, 262), check.fate.name)
    style.set_lines(pen, (LEFT, IDEA_TOP, RIGHT, IDEA_TOP + room), rows)
    png = BytesIO()
    page.convert("RGB").save(png, "PNG", compress_level=3)
    return png.getvalue()


def _words(idea: Idea) -> str:
    """Returns the pitch, after its title unless that is only a piece of it."""
    is_excerpt = re.sub(r"…?( \(\d+\))?$", "", idea.title).lower() in idea.pitch.lower()
    return idea.pitch if is_excerpt else f"{idea.title}: {idea.pitch}"


def _lettered(words: str) -> tuple[Style, list[str]]:
    for size, most_lines in _IDEA_SIZES:
        style = Style(ROMAN, size, INK)
        rows = style.wrap(words, RIGHT - LEFT)
        if len(rows) <= most_lines:
            break
    return style, rows[: int(MAX_IDEA_ROOM // style.leading)]


def _judgement(page: Image.Image, check: Check, seal: Seal, fate: Fate, atlas: Atlas) -> None:
    pen = ImageDraw.Draw(page)
    accent = SLATE if check.close_call else RED if check.echoes else GREEN
    _stamp(page, check)
    Style(ROMAN, 28, accent).centre(pen, (LEFT, 662, RIGHT, 702), _finding(check))
    Style(FELL_ITALIC, 37, INK).centre(pen, (LEFT, 704, RIGHT, 844), fate.prophecy, lines=3)
    page.alpha_composite(ornaments.glyph(check, atlas, 220, accent), (LEFT, 880))
    Style(FELL_CAPS, 24, FADED).centre(pen, (LEFT, 1102, LEFT + 220, 1140), "You vs the Wood")
    page.alpha_composite(ornaments.wax_seal(check, seal, 350), (MIDDLE - 182, 828))
    total = Style(ROMAN, 44, "#f6d878")
    total.centre(pen, (MIDDLE - 57, 968, MIDDLE + 43, 1032), f"{check.total:.1f}")
    _scores(pen, seal, accent)


def _foot(page: Image.Image, check: Check, pack: EventPack) -> None:
    pen = ImageDraw.Draw(page)
    _rule(pen, 1186)
    verdict = "A CLOSE CALL" if check.close_call else check.verdict.upper()
    caption = f"Mothback has read my fate for {pack.hashtag or pack.name}: {verdict}."
    Style(ITALIC, 29, INK).centre(pen, (LEFT, 1196, RIGHT - 90, 1236), caption)
    small_print = f"{check.caveat or ''} {for_visitors(check.notice)}"
    Style(ROMAN, 21, FADED).centre(pen, (LEFT, 1236, RIGHT - 90, 1288), small_print, lines=2)
    page.alpha_composite(ornaments.art("portrait", 196), (878, 1116))


def _rule(pen: ImageDraw.ImageDraw, y: int) -> None:
    for side in (-1, 1):
        pen.line((MIDDLE + side * 20, y, MIDDLE + side * 250, y), "#a5835a", 2)
    pen.polygon([(MIDDLE - 9, y), (MIDDLE, y - 6), (MIDDLE + 9, y), (MIDDLE, y + 6)], FADED)


def _finding(check: Check) -> str:
    if to_read := check.close_call:
        found = f"Read {to_read.named_in(check.field)} before you build"
    elif check.echoes:
        cited = ", ".join(echo.named_in(check.field) for echo in check.echoes[:CITED_AT_MOST])
        found = f"See {cited}{' and more' if len(check.echoes) > CITED_AT_MOST else ''}"
    else:
        found = "No page does this"
    return f"{found} · {check.searched:,} pages searched"


def _stamp(page: Image.Image, check: Check) -> None:
    pen = ImageDraw.Draw(page)
    if check.close_call:
        colour, word, gloss = SLATE, "Close call", "too near to be sure"
        for inset, width in ((0, 6), (14, 2)):
            frame = (MIDDLE - 290 + inset, 396 + inset, MIDDLE + 290 - inset, 604 - inset)
            pen.rounded_rectangle(frame, 12, outline=SLATE, width=width)
    elif check.echoes:
        colour, word, gloss = CREAM, f"Echo \u00d7{len(check.echoes)}", "already written"
        page.alpha_composite(ornaments.art("bleed", 760), (MIDDLE - 380, 300))
    else:
        colour, word, gloss = "#3d2606", "Unwritten", "0 echoes"
        page.alpha_composite(ornaments.art("bloom", 760), (MIDDLE - 380, 300))
        page.alpha_composite(ornaments.art("sprig", 170), (MIDDLE + 238, 362))
    Style(FELL_CAPS, 96, colour).centre(pen, (MIDDLE - 240, 420, MIDDLE + 240, 540), word)
    Style(FELL_ITALIC, 32, colour).centre(pen, (MIDDLE - 200, 522, MIDDLE + 200, 566), gloss)


def _scores(pen: ImageDraw.ImageDraw, seal: Seal, accent: str) -> None:
    left = RIGHT - 222
    name_style, figure_style = Style(ROMAN, 26, INK), Style(ROMAN, 28, accent)
    for row, (name, (_, score)) in enumerate(zip(SCORE_NAMES, seal, strict=True)):
        y = 904 + 46 * row
        figure = f"{score.score:.1f}"
        name_style.write(pen, (left, y), name)
        figure_style.write(pen, (RIGHT - figure_style.width(figure), y), figure)
        pen.line((left, y + 11, RIGHT, y + 11), "#cdb285", 3)
        pen.line((left, y + 11, left + (RIGHT - left) * score.score / 10, y + 11), accent, 3)
