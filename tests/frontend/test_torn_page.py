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
    dots=(Dot(field="f", page=1, title="One", spot=(0.2, 0.7), cluster=0),),
    gaps=(),
)
ECHO = Match(id="1", field="f", page=1, title="One", overlap=0.9, evidence="It does that.")


def seal(score):
    return Seal(**dict.fromkeys(Seal.model_fields, Score(score=score, reasons=())))


CHECK = Check(
    idea="Hears a hive about to swarm",
    field="f",
    verdict="unwritten",
    overlap=0.1,
    searched=1,
    near=(ECHO,),
    spot=(0.5, 0.5),
    seal=seal(6),
    total=6,
    fate=Fate(name="Apis Vigilans", prophecy="The bees will tell you first."),
)


def picture(pitch=CHECK.idea, blank=0, **changes):
    idea = Idea(id="1", title="Hive Ear", pitch=pitch, check=CHECK.model_copy(update=changes))
    return Image.open(BytesIO(draw(idea, ATLAS, EventPack(name="A Jam"), blank)))


@pytest.fixture(scope="module")
def plain():
    return picture()


@pytest.mark.parametrize(
    "pitch",
    ["Crème brûlée Łódź Việt 🐝👩‍🔬", "हेर 蜂\x00\n\u202ex"],
    ids=["accents and emoji", "other scripts and controls"],
)
def test_a_short_idea_changes_only_its_own_box(plain, pitch):
    left, top, right, bottom = ImageChops.difference(plain, picture(pitch)).getbbox()
    assert 135 <= left < right <= 965
    assert 250 <= top < bottom <= 356


@pytest.mark.parametrize(
    "long", ["a very long idea " * 30, "蜜蜂の群れ" * 60], ids=["words", "signs"]
)
def test_the_page_grows_until_the_last_word_of_a_long_idea_is_on_it(long):
    one, other = picture(long + "蜂"), picture(long + "猫")
    assert one.height > 1350
    *_, right, bottom = ImageChops.difference(one, other).getbbox()
    assert right <= 965
    assert bottom <= 356 + one.height - 1350


def test_a_blank_leaves_the_ideas_words_to_the_caller():
    assert picture(blank=190).size == (1080, 1450)
    assert picture(blank=190).tobytes() == picture("Another idea", blank=190).tobytes()


@pytest.mark.parametrize("fonts", [ROMAN, FELL_ITALIC])
def test_every_living_script_is_kept_and_what_no_font_has_becomes_an_ellipsis(fonts):
    style = Style(fonts, 30, "black")
    scripts = "Łódź Việt Пчела μέλι 🐝 蜜蜂の 꿀벌 نحلة דבורה मधुमक्खी ผึ้ง ንብ"
    assert style.legible(f"Cre\u0300me {scripts}") == f"Crème {scripts}"
    assert style.legible("Her 𓀀𓀁 𓀂\n\x00ear") == "Her … ear"


def test_a_close_call_is_neither_gold_nor_red(plain):
    close = picture(sure=False)
    assert close.getpixel((550, 425)) == picture(verdict="echo", sure=False).getpixel((550, 425))
    assert close.getpixel((550, 425)) != plain.getpixel((550, 425))


def test_an_echo_bleeds_red_where_an_unwritten_page_is_gold(plain):
    red, green, _ = picture(verdict="echo", echoes=(ECHO,)).getpixel((550, 425))
    assert red > 3 * green
    red, green, blue = plain.getpixel((550, 425))
    assert red > green > blue + 30


def test_a_higher_score_gilds_more_of_the_seal():
    def gold(score):
        return sum(wax_seal(CHECK, seal(score), 100).getchannel("G").histogram()[130:])

    assert gold(0) < gold(5) < gold(10)


def test_an_idea_with_no_verdict_is_refused_with_the_reason():
    with pytest.raises(BadInputError, match="no verdict"):
        picture(verdict="unclear", seal=None, fate=None)
