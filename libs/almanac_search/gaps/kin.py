"""Candidates that keep what a builder cares about, and do another job for it."""

from collections import defaultdict

import numpy as np

from almanac_contracts.errors import BadInputError
from almanac_contracts.models import Embedder, Vectors
from almanac_contracts.verdicts import Check
from almanac_search.gaps.bank import Topic, Turn
from almanac_search.gaps.ordering import standardise
from almanac_search.gaps.subject import Concern, find_concern
from almanac_search.gaps.survey import Candidate, Findings, Survey
from almanac_search.verdict.words import stems

# Kinship is closeness in standard deviations over the bank, and one more for each sign in the
# words. Even an idea far from the whole bank has some problem three deviations close, by chance.
_KIN = 3.8
_TURNS = 3.2
_SUITABILITY = 0.4
# A turn must suit the idea this well if it is of the idea's kind, and otherwise very well.
_SUITS_OWN_KIND, _SUITS_OTHER_KIND = -0.3, 1.6
# The judge may veto all that is close. Then come problems of the idea's topic, of its kind, and the
# rest, a step apart, with the less suitable turns between them.
_STEP_AWAY = 10
_VOTERS = 5


def around(idea: Check, survey: Survey, embedder: Embedder) -> tuple[list[Candidate], Vectors]:
    """A candidate and a score for each row of the survey: its problems, then its turns."""
    findings = survey.findings
    problems = list(findings.candidates)
    vector = embedder.embed([idea.idea], "query")[0]
    concern = find_concern(idea.idea, vector, embedder)
    if concern is None:
        if idea.question:
            raise BadInputError(f"There is too little there to find gaps for. {idea.question}")
        return problems, standardise(survey.vectors[: len(problems)] @ vector)

    # The subject counts twice, or "from a photo" would pull in everything with a camera.
    closeness, suitability = np.split(survey.vectors @ (vector + concern.vector), [len(problems)])
    kinship = _kinship(standardise(closeness), idea.idea, concern, findings)
    home = _home(kinship, findings)
    kinds = {topic.name: topic.kind for topic in findings.topics}
    steps = [1 + (p.topic != home.name) + (kinds[p.topic] != home.kind) for p in problems]
    kinship -= _STEP_AWAY * np.where(kinship < _KIN, steps, 0)

    suitability = standardise(suitability)
    own_kind = np.array([home.kind in turn.kinds for turn in findings.turns])
    suits = suitability > np.where(own_kind, _SUITS_OWN_KIND, _SUITS_OTHER_KIND)
    # A turn that was written for one kind alone reads as nonsense for another.
    abroad = [1.5 if len(turn.kinds) > 1 else np.inf for turn in findings.turns]
    half_steps = np.where(suits, 0, np.where(own_kind, 0.5, abroad))
    turn_scores = _TURNS + _SUITABILITY * suitability - _STEP_AWAY * half_steps
    turns = [_turned(turn, concern) for turn in findings.turns]
    return problems + turns, np.append(kinship, turn_scores)


def _kinship(closeness: Vectors, idea: str, concern: Concern, findings: Findings) -> Vectors:
    words = set(stems(idea))
    named = {topic.name for topic in findings.topics if words & set(stems(topic.cues))}
    head = stems(concern.subject)[-1]
    for row in np.flatnonzero(closeness > _KIN - 2):
        problem = findings.candidates[row]
        closeness[row] += int(problem.topic in named) + int(head in stems(problem.pitch))
    return closeness


def _home(kinship: Vectors, findings: Findings) -> Topic:
    """The topic of the idea's closest kin, by a weighted vote."""
    votes: defaultdict[str, float] = defaultdict(float)
    for row in np.argsort(-kinship)[:_VOTERS]:
        votes[findings.candidates[row].topic] += kinship[row] ** 2
    return max(findings.topics, key=lambda topic: votes[topic.name])


def _turned(turn: Turn, concern: Concern) -> Candidate:
    heading = " ".join(word[0].upper() + word[1:] for word in concern.subject.split())
    pitch = turn.pitch.format(subject=concern.subject)
    return Candidate(
        title=turn.title.format(subject=heading),
        pitch=f"{pitch} Made for {concern.audience}." if concern.audience else pitch,
        trouble=turn.trouble,
        mechanism=turn.mechanism,
    )
