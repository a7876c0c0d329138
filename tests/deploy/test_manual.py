"""The manual points only at what exists."""

import re

import pytest

from tests.support.lab import ROOT

PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", *sorted(ROOT.glob("docs/*.md"))]
PAGES += sorted(ROOT.glob("apps/**/README.md"))
each_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(ROOT)))


def anchors(page):
    headings = re.findall(r"^#+ (.*)", page.read_text("utf-8"), re.M)
    return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings}


@each_page
def test_every_link_leads_to_a_file_and_a_heading(page):
    for file, anchor in re.findall(r"\]\((?!http)([^)#\s]*)#?([^)\s]*)\)", page.read_text("utf-8")):
        target = page.parent / file if file else page
        assert target.exists(), file
        assert not anchor or anchor in anchors(target), f"{file}#{anchor}"


@each_page
def test_every_path_into_the_source_exists(page):
    tops = "almanac_[a-z]+|apps|contracts|deploy|libs|scripts|services|tests|tools"
    parents = [ROOT, *ROOT.glob("[!.]*/"), *ROOT.glob("services/*/")]
    paths = re.findall(rf"(?<![\w/.-])(?:{tops})/[\w./-]*[\w/]", page.read_text("utf-8"))
    assert [path for path in paths if not any((at / path).exists() for at in parents)] == []
