"""Presses the seal onto a verdict."""

from collections.abc import Sequence
from pathlib import Path

from almanac_advisor.seal.builder import Builder
from almanac_advisor.seal.fate import tell_fate
from almanac_advisor.seal.reading import PitchReader
from almanac_advisor.seal.scores import score_idea
from almanac_contracts.fields import FieldView
from almanac_contracts.models import Embedder
from almanac_contracts.plans import Profile, Sketch
from almanac_contracts.verdicts import Check


class Sealer:
    def __init__(self, embedder: Embedder, cache: Path) -> None:
        self.reader = PitchReader(embedder, cache)

    def press(
        self,
        check: Check,
        view: FieldView,
        profile: Profile | None = None,
        goals: Sequence[str] = (),
        sketch: Sketch | None = None,
    ) -> Check:
        """Returns the check with its seal, total and fate. An unclear idea gets none of them."""
        if check.verdict == "unclear":
            return check
        pack = view.pack
        reading = self.reader.read(check.idea, pack)
        seal = score_idea(check, reading, Builder.of(profile or Profile(), goals, pack), sketch)
        weights = dict(pack.weights)
        total = sum(weights[name] * part.score for name, part in seal) / sum(weights.values())
        fate = tell_fate(check, reading.kind)
        return check.model_copy(update={"seal": seal, "total": round(total, 1), "fate": fate})
