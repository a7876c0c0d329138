"""Holds what a README claims against what it shows."""

import re
from collections.abc import Iterator, Sequence

from almanac_contracts.packs import EventPack, Goal, Track, phrases_in
from almanac_contracts.pages import Record
from almanac_contracts.reviews import Finding
from almanac_search.model_sizes import NamedModel, named_models, over_cap
from almanac_search.readme.blocks import readable
from almanac_search.readme.links import Link
from almanac_search.review.links import candidates
from almanac_search.review.tags import meant_prize
from almanac_search.review.usage import affirmed, own_sections
from almanac_search.tracks import prizes_by_tag

_DENIAL = re.compile(
    r"\b(no|not|never|without|zero|instead of)\b|n['\u2019]t\b|\[ \]", re.IGNORECASE
)


def claimed_prizes(tags: Sequence[str], body: str, pack: EventPack) -> list[Track | Goal]:
    """Returns the prizes claimed by a tag, or by name with capitals: "field notes" is no claim."""
    by_tag = prizes_by_tag(pack)
    tagged = [meant_prize(tag, by_tag) for tag in tags]
    has_track = any(isinstance(prize, Track) for prize in tagged)
    undenied = _undenied(readable(body))
    return [
        prize
        for prize in pack.prizes
        if prize in tagged
        or (prize.name in undenied and not (has_track and isinstance(prize, Track)))
    ]


def claim_findings(
    record: Record, body: str, links: Sequence[Link], goals: Sequence[Goal], pack: EventPack
) -> Iterator[Finding]:
    said = f"{record.summary}\n{readable(body)}"
    text = "\n".join([*record.models, said])
    used = "\n".join([*record.models, affirmed(own_sections(said))])
    models = named_models(used)
    for model in over_cap(models, pack.max_model_billions):
        message = f"{model} is over the cap of {pack.max_model_billions:g}B parameters."
        yield Finding(code="model_over_cap", message=message)
    # "Best MiniCPM Build" in a list of badges is the claim again, not evidence for it.
    for claim in (name for prize in pack.prizes for name in (prize.name, prize.tag) if name):
        text = re.sub(re.escape(claim), " ", text, flags=re.IGNORECASE)
    for goal in goals:
        if against := _contradictions(goal, used, models):
            message = f"It claims {goal.name}, but names {', '.join(against[:3])}."
            yield Finding(code="contradicted_claim", message=_with_needs(message, goal))
        elif missing := _missing_evidence(goal, text, links, models):
            message = f"It claims {goal.name}, but {missing}."
            yield Finding(code="unsupported_claim", message=_with_needs(message, goal))


def _undenied(text: str) -> str:
    """Returns each clause up to its first denial: "does not use llama.cpp" is no evidence."""
    return "\n".join(_DENIAL.split(clause)[0] for clause in re.split(r"[.;!?]\s|\n", text))


def _contradictions(goal: Goal, text: str, models: Sequence[NamedModel]) -> list[str]:
    hosted = [model for model in models if model.hosted and goal.local_only]
    too_large = over_cap(models, goal.max_model_billions)
    phrases = [f'"{phrase}"' for phrase in phrases_in(text, goal.conflicts)]
    return [*map(str, hosted + too_large), *phrases]


def _missing_evidence(
    goal: Goal, text: str, links: Sequence[Link], models: Sequence[NamedModel]
) -> str | None:
    # Evidence can itself be a denial: "no cloud". And a denial casts no doubt past a comma.
    denials = filter(_DENIAL.match, goal.evidence)
    shown = phrases_in(_undenied(text.replace(",", "\n")), goal.evidence) + phrases_in(
        text, denials
    )
    if goal.evidence and not shown:
        return "shows nothing to support that"
    if goal.link and all(link.is_placeholder for link in candidates(links, goal.link)):
        return f"has no link to a {goal.link.name}"
    if goal.max_model_billions and not any(model.billions for model in models):
        return "gives no model's size"
    return None


def _with_needs(message: str, goal: Goal) -> str:
    return " ".join([message, *goal.requires])
