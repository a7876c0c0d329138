import pytest

from almanac_advisor.jargon import restore_names
from almanac_index.packs import load_pack


@pytest.mark.parametrize(
    ("heard", "meant"),
    [
        ("use nemo tron and mini cpm", "use Nemotron and MiniCPM"),
        ("Mini CPM five, on zero GPU.", "MiniCPM5, on ZeroGPU."),
        ("a nemotorn voice", "a Nemotron voice"),
        ("I want to use neutron for speech", "I want to use Nemotron for speech"),
        ("the neutron prize", "the Nemotron prize"),
    ],
)
def test_misheard_names_are_restored_and_reported(heard, meant):
    text, corrections = restore_names(heard, load_pack("build-small"))
    assert text == meant
    for correction in corrections:
        heard = heard.replace(correction.heard, correction.meant)
    assert heard == meant


@pytest.mark.parametrize(
    "text",
    [
        "A neutron star simulator",
        "a game using neutron stars as marbles",
        "a diary for Laura and Gwen",
        "a gradient picker with a mini map",
        "a nemotron app on gradio",
        "run openbmb/MiniCPM5-1B or MiniCPM4",
        "finding nemo, tron and other films",
        "a hugging game for tiny titans",
    ],
)
def test_ordinary_words_and_right_names_stay_as_typed(text):
    assert restore_names(text, load_pack("build-small")) == (text, ())
