"""What the embedder cannot read is never called unwritten."""

import pytest

from almanac_contracts.gaps import GapQuery
from almanac_search.verdict.clarity import Doubt
from almanac_search.verdict.examples import shipped_examples
from almanac_search.verdict.language import has_foreign_part
from tests.support.fields import FAULTS, RECORDS

MIXED = [
    *(FAULTS / "mixed-language-ideas.txt").read_text("utf-8").splitlines(),
    "so my idea is basically an app that отмечает затопленные велодорожки",
    "I want to build a simple little tool that avisa a los ciclistas de caminos inundados",
    "we are thinking about making something that die Noten beim Klavierspielen umblättert",
]


def test_an_idea_whose_point_is_in_another_language_is_an_echo_or_unclear(builder, library):
    builder.index(str(FAULTS / "desired-prizes.csv"), "jam")
    for idea in MIXED:
        check = library.open("jam").check(idea)
        assert check.verdict == "echo" or check.question == Doubt.FOREIGN.value, idea


def test_no_english_idea_is_taken_for_partly_foreign():
    ideas = [p.idea for field in shipped_examples("held-out") for p in field.probes]
    assert list(filter(has_foreign_part, ideas)) == []


def test_a_field_that_the_embedder_cannot_read_says_so_in_its_build_and_verdicts(builder, library):
    summary = builder.index(str(FAULTS / "spanish-field.csv"), "feria")
    assert "100% of the pages are not in English" in summary.describe()
    field = library.open("feria")
    check = field.check("sings personalised lullabies for babies")
    assert check.verdict == "echo" or check.question == Doubt.FOREIGN_FIELD.value
    assert "not in English" in check.notice
    assert field.gaps(GapQuery(n=3)) == []


@pytest.mark.parametrize(("foreign", "verdict"), [(1, "unwritten"), (6, "unclear")])
def test_a_few_unread_pages_get_a_notice_and_many_stop_the_verdict(
    builder, library, foreign, verdict
):
    spanish = builder.read(str(FAULTS / "spanish-field.csv"), ()).records[:foreign]
    builder.build("mixed", [*RECORDS, *spanish])
    check = library.open("mixed").check("schedule the tug boats of a harbour")
    assert (check.verdict, "not in English" in check.notice) == (verdict, True)
