import re

import numpy as np
import pytest

from almanac_search.gaps.bank import load_bank
from almanac_search.gaps.survey import Survey

BANK = load_bank()
PROBLEMS = [problem for topic in BANK.topics for problem in topic.problems]


def test_every_way_of_every_problem_makes_a_whole_pitch():
    pitches = [BANK.pitch(problem, way) for problem in PROBLEMS for way in problem.ways]
    assert len(pitches) > len(PROBLEMS) > 500
    assert [p for p in pitches if not re.fullmatch(r"[A-Z][^{}]{50,280}[^.]\.", p)] == []


def test_no_title_is_used_twice():
    titles = [each.title for each in PROBLEMS]
    assert len(set(titles)) == len(titles)


@pytest.fixture
def survey(starter):
    return Survey.from_bytes(starter.search_index.part("survey"))


def test_no_two_pitches_say_the_same(survey):
    vectors = survey.vectors[: len(PROBLEMS)]
    assert np.triu(vectors @ vectors.T, 1).max() < 0.85


@pytest.mark.full
def test_no_pitch_is_taken_for_small_talk_or_gibberish(starter, survey):
    pitches = [candidate.pitch for candidate in survey.findings.candidates]
    assert [pitch for pitch in pitches if starter.check(pitch).verdict == "unclear"] == []
