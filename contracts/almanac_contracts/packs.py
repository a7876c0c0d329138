"""An event pack: one event's tracks, goals, rules and rubric weights."""

from typing import Literal

from pydantic import ConfigDict, Field

from almanac_contracts.base import Value


class _Table(Value):
    # A misspelt key in an organiser's file must be named, not ignored.
    model_config = ConfigDict(extra="forbid")


class Track(_Table):
    id: str
    name: str
    description: str
    tag: str | None = None
    variants: tuple[str, ...] = ()


class Goal(_Table):
    id: str
    name: str
    description: str
    requires: tuple[str, ...] = ()
    tag: str | None = None
    variants: tuple[str, ...] = ()


class Rule(_Table):
    id: str
    text: str
    # Ways in which a builder might ask about it.
    questions: tuple[str, ...] = ()


class Weights(_Table):
    originality: float = Field(1, ge=0)
    delight: float = Field(1, ge=0)
    ai_necessity: float = Field(1, ge=0)
    feasibility: float = Field(1, ge=0)
    prize_fit: float = Field(1, ge=0)


class EventPack(_Table):
    version: Literal[1] = 1
    name: str
    hashtag: str | None = None
    max_model_billions: float | None = Field(None, gt=0)
    tracks: tuple[Track, ...] = ()
    goals: tuple[Goal, ...] = ()
    rules: tuple[Rule, ...] = ()
    checklist: tuple[str, ...] = ()
    # Names that the jargon layer restores, each with the ways it gets misheard.
    vocabulary: dict[str, tuple[str, ...]] = {}
    weights: Weights = Weights()
