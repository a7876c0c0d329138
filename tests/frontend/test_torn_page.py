from io import BytesIO

import pytest
from PIL import Image, ImageChops

from almanac_contracts.cards import Idea
from almanac_contracts.errors import BadInputError
from almanac_contracts.fields import Atlas, Dot
from almanac_contracts.packs import EventPack
from almanac_contracts.verdicts import Check, Fate, Match, Score, Seal
from almanac_frontend.torn_page import draw
from almanac_frontend.torn_page.lettering import FELL_ITALIC, ROMAN, Style
from almanac_frontend.torn_page.ornaments import wax_seal

ATLAS = Atlas(
    field="f",
    clusters=(),
    dots=(Dot(page=1, title="One", spot=(0.2, 0.7), cluster=0),),
    gaps=(),
)
ECHO = Match(id="1", field="f", page=1, title="One", overlap=0.9, evidence="It does that.")


def seal(score):
    return Seal(**dict.fromkeys(Seal.model_fields, Score(score=score, reasons=())))


def picture(title="Hive Ear", **changes):
    check = Check(
        idea="Hears a hive about to swarm",
        field="f",
        verdict="unwritten",
        overlap=0.1,
        searched=1,
        spot=(0.5, 0.5),
        seal=seal(6),
        total=6,
        fate=Fate(name="Apis Vigilans", prophecy="The bees will tell you first."),
    )
    idea = Idea(id="1", title=title, pitch=check.idea, check=check.model_copy(update=changes))
    return Image.open(BytesIO(draw(idea, ATLAS, EventPack(name="A Jam"))))


@pytest.fixture(scope="module")
def plain():
    return picture()


@pytest.mark.parametrize(
    "title",
    ["W" * 120, "a very long title " * 6, "Crème brûlée Łódź Việt 🐝👩‍🔬", "हेर 蜂\x00\n\u202ex"],
    ids=["one long word", "many words", "accents and emoji", "other scripts and controls"],
)
def test_any_title_changes_only_its_own_box(plain, title):
    left, top, right, bottom = ImageChops.difference(plain, picture(title)).getbbox()
    assert 135 <= left < right <= 965
    assert 250 <= top < bottom <= 356


@pytest.mark.parametrize("fonts", [ROMAN, FELL_ITALIC])
def test_accents_and_emoji_are_kept_and_what_no_font_has_becomes_an_ellipsis(fonts):
    style = Style(fonts, 30, "black")
    assert style.legible("Cre\u0300me Łódź Việt Пчела μέλι 🐝") == "Crème Łódź Việt Пчела μέλι 🐝"
    assert style.legible("Her 蜜蜂 の\n\x00ear") == "Her … ear"


def test_an_echo_bleeds_red_where_an_unwritten_page_is_gold(plain):
    red, green, _ = picture(verdict="echo", echoes=(ECHO,)).getpixel((550, 425))
    assert red > 3 * green
    red, green, blue = plain.getpixel((550, 425))
    assert red > green > blue + 30


def test_a_higher_score_gilds_more_of_the_seal():
    def gold(score):
        return sum(wax_seal("echo", seal(score), 100).getchannel("G").histogram()[130:])

    assert gold(0) < gold(5) < gold(10)


def test_an_idea_with_no_verdict_is_refused_with_the_reason():
    with pytest.raises(BadInputError, match="no verdict"):
        picture(verdict="unclear", seal=None, fate=None)
