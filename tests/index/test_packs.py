import re
from pathlib import Path

import pytest

from almanac_contracts.errors import BadInputError, TooLargeError
from almanac_contracts.packs import phrases_in
from almanac_index.packs import load_pack, shipped_packs

TRACK = '[[tracks]]\nid = "sea"\nname = "Sea"\ndescription = "For the coast."\n'


def test_the_shipped_packs_load():
    assert {name: load_pack(name).max_model_billions for name in shipped_packs()} == {
        "build-small": 32,
        "generic": None,
    }


def test_the_manual_s_example_pack_loads(tmp_path):
    manual = (Path(__file__).parents[2] / "docs/your-event.md").read_text(encoding="utf-8")
    (tmp_path / "pack.toml").write_text(re.search(r"```toml\n(.*?)```", manual, re.DOTALL)[1])
    assert load_pack(tmp_path / "pack.toml").tracks


@pytest.mark.parametrize(
    ("spelling", "prize"),
    [("Off the Grid", "offgrid"), ("track:wood", "wood"), ("blog post badge", "fieldnotes")],
)
def test_a_prize_is_found_by_any_of_its_spellings(spelling, prize):
    assert load_pack("build-small").prize(spelling).id == prize


def test_phrases_match_whole_words_however_they_are_joined():
    text = "An ON-DEVICE storyteller, through llama-cpp"
    assert phrases_in(text, ["on device", "story", "llama.cpp"]) == ["on device", "llama.cpp"]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (TRACK, "name is missing"),
        (
            'name = "Jam"\nhashtags = "#jam"',
            "hashtags is not a key of a pack (did you mean hashtag?)",
        ),
        ('name = "Jam"\nmax_model_billions = "big"', "max_model_billions: Input should be a valid"),
        (f'name = "Jam"\n{TRACK}[[tracks]]\nid = "land"', "tracks[2].name is missing"),
        (f'name = "Jam"\n{TRACK}variants = "ocean"', "tracks[1].variants must be a list"),
        (f'name = "Jam"\n{TRACK}checklist = []', "belongs to the last [table] above it"),
        (f'name = "Jam"\n{TRACK}{TRACK}', '"sea" is an id, name, tag, variant or alias of more'),
        ('name = "Jam"\n[weights]\ndelight = -1', "weights.delight: Input should be greater"),
        ('name = "Jam"\nversion = 2', "version: Input should be 1"),
        ('name = "Jam"\nhashtag = #jam', "not valid TOML: Invalid value (at line 2"),
    ],
)
def test_a_mistake_names_its_key(tmp_path, content, message):
    (tmp_path / "jam.toml").write_text(content)
    with pytest.raises(BadInputError, match=re.escape(message)):
        load_pack(tmp_path / "jam.toml")


def test_an_unknown_pack_lists_the_shipped_ones():
    with pytest.raises(BadInputError, match="one of: build-small, generic"):
        load_pack("buildsmall")


@pytest.mark.parametrize("encoding", ["cp1252", "utf-16", "utf-8-sig"])
def test_a_pack_from_notepad_is_read(tmp_path, encoding):
    (tmp_path / "jam.toml").write_bytes('name = "Fête du Code"\r\n'.encode(encoding))
    assert load_pack(tmp_path / "jam.toml").name == "Fête du Code"


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ('name = "Jam"'.ljust(2**20 + 1), "larger than 1 MB"),
        ("a." * 400_000 + "a = 1", "a key of more than 32 parts"),
        ("a = " + "[" * 400_000, "nest too deeply"),
        ("a = " + "9" * 400_000, "not valid TOML"),
    ],
    ids=range(4),
)
def test_a_pack_past_a_limit_is_refused(tmp_path, content, message):
    (tmp_path / "jam.toml").write_text(content)
    with pytest.raises((BadInputError, TooLargeError), match=message):
        load_pack(tmp_path / "jam.toml")
