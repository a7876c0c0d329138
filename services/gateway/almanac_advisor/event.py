"""What the builders at an event share: their claims, and the counts that its organisers see."""

from contextlib import suppress
from datetime import UTC, datetime

from almanac_advisor.claims.register import ClaimRegister
from almanac_advisor.claims.rivals import Rivals
from almanac_contracts.errors import UnavailableError
from almanac_contracts.models import Embedder
from almanac_contracts.records import RecordStore
from almanac_contracts.verdicts import Check
from almanac_search.library import FieldLibrary, field_names


class LiveEvent:
    """A count's key is `FIELD KIND WHAT`, and never holds a builder's words."""

    def __init__(
        self, store: RecordStore, library: FieldLibrary, embedder: Embedder, *, claims: bool
    ) -> None:
        self._store = store
        self.claims = ClaimRegister(store, library, embedder, is_open=claims)
        self.rivals = Rivals(self.claims, library, embedder)

    def count_check(self, check: Check) -> None:
        field = field_names(check.field)[0]
        nearest = [page.page for page in (*check.echoes, *check.near) if page.field == field]
        keys = [f"verdict {check.verdict}", f"hour {datetime.now(UTC):%Y-%m-%dT%H:00Z}"]
        keys += [f"page {number}" for number in nearest[:1] if check.verdict != "unclear"]
        with suppress(UnavailableError):
            self._store.add("asked", {f"{field} {key}": 1 for key in keys})
            if check.claims:
                self._store.add("interest", {claim.id: 1 for claim in check.claims})

    def count_unanswered(self, fields: str) -> None:
        with suppress(UnavailableError):
            self._store.add("asked", {f"{field_names(fields)[0]} questions unanswered": 1})

    def counted(self, field: str, kind: str) -> dict[str, int]:
        start = f"{field} {kind} "
        counts = self._store.counts("asked").items()
        return {key.removeprefix(start): n for key, n in counts if key.startswith(start)}
