import re

from almanac_cli.reference import reference
from tests.support.lab import ROOT


def test_the_reference_has_not_drifted():
    assert (ROOT / "docs/reference.md").read_text("utf-8") == reference(), "Run `make contracts`."


def test_every_option_and_setting_is_described():
    assert re.findall(r"^\| (`.+?`) \|.*\| (?: Choices: .*)? \|$", reference(), re.M) == []


def test_the_manual_names_no_command_or_setting_that_the_reference_lacks():
    pages = [ROOT / "README.md", ROOT / ".env.example", *ROOT.glob("docs/*.md")]
    manual = "\n".join(page.read_text("utf-8") for page in pages)
    names = re.compile(r"(?<=`)almanac [a-z]+\b|^almanac [a-z]+\b|ALMANAC_[A-Z_]*[A-Z]\b", re.M)
    assert set(names.findall(manual)) == set(names.findall(reference()))
