import json
import re
from functools import partial

import pytest
from typer.testing import CliRunner

from almanac_cli.main import build_cli
from almanac_contracts.errors import BadInputError
from almanac_contracts.gaps import GapQuery
from almanac_contracts.pages import Record
from almanac_gateway.wiring import Wiring
from almanac_search.gaps.bank import load_bank
from almanac_search.gaps.survey import Survey, survey_field
from tests.support.fields import RECORDS

CRYPTO = [
    "A DEX aggregator that finds the best token swap across liquidity pools.",
    "A DeFi lending protocol with stablecoin loans against on-chain collateral.",
    "A crypto wallet with passkeys and gasless transactions on Ethereum.",
    "Mint an NFT ticket for any event and resell it on-chain.",
    "A DAO treasury dashboard with token governance and a multisig.",
    "Bridge USDC between rollups in one cross-chain transaction.",
    "Prove your age to a smart contract with a zero-knowledge credential.",
    "A yield vault that rebalances liquidity on Uniswap.",
    "Pay freelancers in stablecoins through an on-chain escrow.",
    "A Solidity plugin that estimates the gas of each contract function.",
]
TOPIC_OF = {p.title: topic for topic in load_bank().topics for p in topic.problems}


def titles(view, **query):
    return [gap.title for gap in view.gaps(GapQuery(**query))]


@pytest.fixture(scope="module")
def crypto(builder, library):
    builder.build("crypto", [Record(title=f"Entry {n}", summary=s) for n, s in enumerate(CRYPTO)])
    return library.open("crypto")


def test_twenty_gaps_are_distinct_and_each_passes_the_verdict(starter):
    gaps = starter.gaps(GapQuery(n=20))
    assert len({gap.title for gap in gaps}) == len({gap.pitch for gap in gaps}) == 20
    assert {starter.check(gap.pitch).verdict for gap in gaps} == {"unwritten"}
    assert len({TOPIC_OF[gap.title].name for gap in gaps}) >= 8


def test_a_gap_cites_real_pages_and_counts(starter):
    for gap in starter.gaps(GapQuery()):
        assert f"the {starter.info.searchable} searchable pages" in gap.why
        assert list(gap.near) == [starter.page(ref.page).ref() for ref in gap.near] != []
        for number in re.findall(r"\(page (\d+)\)", gap.why):
            assert f"{starter.page(int(number)).title} (page {number})" in gap.why


def test_the_census_counts_the_pages_that_use_a_mechanism(crypto):
    census = Survey.from_bytes(crypto.search_index.part("survey")).findings.census
    assert (census.pages, census.proving("contract"), census.proving("photo")) == (10, 3, 0)
    assert census.mechanisms["proof"].example.title == "Entry 6"


def test_the_problems_most_at_home_are_those_of_the_fields_own_world(starter, crypto):
    on_chain = re.compile(r"DeFi|crypto|DAO|on-chain|contract|proofs")

    def share(view):
        candidates = Survey.from_bytes(view.search_index.part("survey")).findings.candidates
        at_home = sorted(candidates, key=lambda candidate: -candidate.belonging)[:40]
        return sum(bool(on_chain.search(candidate.topic)) for candidate in at_home) / 40

    assert share(crypto) >= 0.8 and share(starter) <= 0.1


def test_a_gap_vanishes_once_a_project_fills_it(builder, library):
    builder.build("filling", RECORDS)
    gap = library.open("filling").gaps(GapQuery(n=1))[0]
    builder.build("filling", [*RECORDS, Record(title="Newcomer", description=gap.pitch)])
    assert gap.title not in titles(library.open("filling"), n=50)


def test_any_field_searched_alongside_can_veto_a_gap(builder, library, starter):
    gap = starter.gaps(GapQuery(n=1))[0]
    builder.build("last-year", [*RECORDS, Record(title="Earlier", description=gap.pitch)])
    assert gap.title not in titles(library.open(f"{starter.info.name},last-year"), n=20)


def test_conversations_meet_different_gaps_first_and_each_keeps_its_order(starter):
    assert len({titles(starter, n=1, seed=str(seed))[0] for seed in range(20)}) >= 10
    assert titles(starter, seed="a") == titles(starter, seed="a")


def test_a_gap_is_not_offered_twice(starter):
    first = titles(starter)
    assert set(first).isdisjoint(titles(starter, seen=first))


def test_leanings_draw_gaps_towards_the_builder(starter):
    def musical(**query):
        found = [t for seed in "abcde" for t in titles(starter, seed=seed, **query)]
        return sum(TOPIC_OF[title].name == "music and sound" for title in found)

    assert musical(leanings=["playing music in a band"]) > musical()


@pytest.mark.parametrize(
    ("idea", "concern"),
    [
        ("help a tenant with a bad landlord", "tenant|rent|landlord"),
        ("gardening", "garden"),
    ],
)
def test_gaps_for_an_idea_keep_its_concern_and_pass_the_verdict(starter, idea, concern):
    gaps = starter.gaps(GapQuery(n=3, for_idea=idea))
    assert sum(bool(re.search(concern, gap.pitch, re.IGNORECASE)) for gap in gaps) >= 2
    assert [starter.check(gap.pitch).verdict for gap in gaps] == ["unwritten"] * 3


def test_gaps_for_an_echo_move_off_the_page_that_it_echoes(starter):
    idea = "read a photo of a receipt and return the store, line items and tax"
    gaps = starter.gaps(GapQuery(n=3, for_idea=idea))
    assert [starter.check(gap.pitch).verdict for gap in gaps] == ["unwritten"] * 3
    assert all("Receipt Scanner" in gap.why for gap in gaps)


@pytest.mark.parametrize("idea", ["xqzvw kjhgfd", "hello there", "?!"])
def test_nonsense_gets_a_question_and_no_gaps(starter, idea):
    with pytest.raises(BadInputError, match="too little"):
        starter.gaps(GapQuery(for_idea=idea))


def test_a_refresh_embeds_no_pitch_again(starter, embedder, test_cache, monkeypatch):
    previous = Survey.from_bytes(starter.search_index.part("survey"))
    monkeypatch.setattr(embedder, "embed", lambda *_: pytest.fail("It embedded something."))
    again = survey_field(starter.entries(), starter.judge, embedder, test_cache, previous)
    assert [c.pitch for c in again.findings.candidates] == [
        c.pitch for c in previous.findings.candidates
    ]


def test_a_field_of_blank_pages_has_no_candidates(starter, embedder, test_cache):
    survey = Survey.from_bytes(survey_field([], starter.judge, embedder, test_cache).to_bytes())
    assert survey.findings.candidates == ()


def test_the_command_prints_json_alone_or_a_table(library, starter, monkeypatch):
    monkeypatch.setattr(Wiring, "library", library)
    run = partial(CliRunner().invoke, build_cli())
    gaps = json.loads(run(["gaps", "-n", "2", "--json"]).stdout)
    assert [gap["title"] for gap in gaps] == titles(starter, n=2)
    assert gaps[0].keys() >= {"title", "pitch", "why", "near"}
    assert "garden" in run(["gaps", "--for", "gardening"]).stdout.lower()
    assert run(["gaps", "-n", "0"]).exit_code == 2
