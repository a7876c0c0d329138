"""What the torn page says, and where."""

from io import BytesIO
from zlib import crc32

from PIL import Image, ImageDraw

from almanac_contracts.cards import Idea
from almanac_contracts.errors import BadInputError
from almanac_contracts.fields import Atlas
from almanac_contracts.packs import EventPack
from almanac_contracts.verdicts import Check, Seal
from almanac_frontend.torn_page import ornaments
from almanac_frontend.torn_page.lettering import FELL_CAPS, FELL_ITALIC, ITALIC, ROMAN, Style

SIZE = (1080, 1350)
LEFT, RIGHT = 140, 960
MIDDLE = (LEFT + RIGHT) // 2
INK, FADED, CREAM = "#2a1a10", "#64482c", "#fbeed2"
RED, GREEN = "#8a1616", "#24522f"
SCORE_NAMES = ("Originality", "Delight", "AI necessity", "Feasibility", "Prize fit")
CITED_AT_MOST = 4


def draw(idea: Idea, atlas: Atlas, pack: EventPack) -> bytes:
    """The PNG. One idea with one verdict always gives the same picture."""
    check = idea.check
    if not (check and check.seal and check.fate):
        raise BadInputError(
            "This idea has no verdict yet, so there is no page to tear out. "
            "Say what it does and for whom, and check it again."
        )
    page = ornaments.sheet(SIZE, seed=crc32(check.fate.name.encode()))
    pen = ImageDraw.Draw(page)
    Style(FELL_CAPS, 30, FADED).centre(pen, (LEFT, 84, RIGHT, 124), "The Unwritten Almanac")
    _rule(pen, 138)
    Style(FELL_ITALIC, 80, INK).centre(pen, (LEFT, 152, RIGHT, 262), check.fate.name)
    Style(ROMAN, 35, INK).centre(pen, (LEFT, 258, RIGHT, 348), idea.title, lines=2)
    _stamp(page, check)
    Style(FELL_ITALIC, 37, INK).centre(pen, (LEFT, 704, RIGHT, 844), check.fate.prophecy, lines=3)

    accent = RED if check.echoes else GREEN
    page.alpha_composite(ornaments.glyph(check, atlas, 220, accent), (LEFT, 880))
    Style(FELL_CAPS, 24, FADED).centre(pen, (LEFT, 1102, LEFT + 220, 1140), "You vs the Wood")
    page.alpha_composite(ornaments.wax_seal(check.verdict, check.seal, 350), (MIDDLE - 182, 828))
    total = Style(ROMAN, 44, "#f6d878")
    total.centre(pen, (MIDDLE - 57, 968, MIDDLE + 43, 1032), f"{check.total:.1f}")
    _scores(pen, check.seal, accent)

    _rule(pen, 1186)
    event = pack.hashtag or pack.name
    caption = f"Mothback has read my fate for {event}: {check.verdict.upper()}."
    Style(ITALIC, 29, INK).centre(pen, (LEFT, 1198, RIGHT - 90, 1240), caption)
    if check.notice:
        # Its first sentence says what the field lacks. The rest is for whoever runs the server.
        caveat = check.notice.split(". ")[0].rstrip(".") + "."
        Style(ROMAN, 21, FADED).centre(pen, (LEFT, 1242, RIGHT - 90, 1272), caveat)
    page.alpha_composite(ornaments.art("portrait", 196), (878, 1116))

    png = BytesIO()
    page.convert("RGB").save(png, "PNG", compress_level=3)
    return png.getvalue()


def _rule(pen: ImageDraw.ImageDraw, y: int) -> None:
    for side in (-1, 1):
        pen.line((MIDDLE + side * 20, y, MIDDLE + side * 250, y), "#a5835a", 2)
    pen.polygon([(MIDDLE - 9, y), (MIDDLE, y - 6), (MIDDLE + 9, y), (MIDDLE, y + 6)], FADED)


def _stamp(page: Image.Image, check: Check) -> None:
    pen = ImageDraw.Draw(page)
    searched = f"{check.searched:,} pages searched"
    if check.echoes:
        stain, colour = "bleed", CREAM
        word, count = f"Echo \u00d7{len(check.echoes)}", "already written"
        cited = ", ".join(str(echo.page) for echo in check.echoes[:CITED_AT_MOST])
        more = " and more" if len(check.echoes) > CITED_AT_MOST else ""
        finding = f"See page{'s' if len(check.echoes) > 1 else ''} {cited}{more} · {searched}"
    else:
        stain, colour = "bloom", "#3d2606"
        word, count = "Unwritten", "0 echoes"
        finding = f"No page does this · {searched}"
    page.alpha_composite(ornaments.art(stain, 760), (MIDDLE - 380, 300))
    if not check.echoes:
        page.alpha_composite(ornaments.art("sprig", 170), (MIDDLE + 238, 362))
    Style(FELL_CAPS, 96, colour).centre(pen, (MIDDLE - 240, 420, MIDDLE + 240, 540), word)
    Style(FELL_ITALIC, 32, colour).centre(pen, (MIDDLE - 200, 522, MIDDLE + 200, 566), count)
    Style(ROMAN, 28, RED if check.echoes else GREEN).centre(pen, (LEFT, 662, RIGHT, 702), finding)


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
