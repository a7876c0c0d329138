"""A claim as it is stored: with its owner, and its vectors so that no gateway embeds it again."""

import base64
import hashlib
from datetime import datetime, timedelta
from functools import cached_property
from typing import Literal, Self

import numpy as np

from almanac_advisor.board import title_for
from almanac_contracts.base import Value
from almanac_contracts.claims import MAX_CLAIM_DAYS, Claim
from almanac_contracts.errors import BadInputError
from almanac_contracts.models import Embedder, Vectors
from almanac_contracts.packs import EventPack
from almanac_contracts.pages import Page, Record
from almanac_search.verdict.passages import READING_VERSION, Reading, read_project


def owner_of(session_id: str) -> str:
    """Returns what stands for a conversation, whose id is the key to it."""
    return hashlib.sha256(session_id.encode()).hexdigest()


def made_by(embedder: Embedder) -> str:
    return f"{embedder.identity()} {READING_VERSION}"


class StoredClaim(Value):
    version: Literal[1] = 1
    claim: Claim
    owner: str
    # The id of its entry on the owner's board.
    idea: str
    embedder: str = ""
    # As base 64 of float16: the rows of an `Entry`, and last the help that it wants.
    packed: str = ""

    def expiry(self, pack: EventPack | None) -> datetime:
        latest = self.claim.claimed_at + timedelta(days=MAX_CLAIM_DAYS)
        return min(latest, pack.ends_at) if pack and pack.ends_at else latest

    def embedded(self, embedder: Embedder) -> Self:
        texts = [*self.reading.texts, self.claim.wants or self.reading.whole]
        packed = base64.b64encode(embedder.embed(texts, "document").astype("<f2").tobytes())
        return type(self)(
            claim=self.claim,
            owner=self.owner,
            idea=self.idea,
            embedder=made_by(embedder),
            packed=packed.decode(),
        )

    @cached_property
    def page(self) -> Page:
        """The claim as the verdict reads it."""
        record = Record(title=title_for(self.claim.pitch), description=self.claim.pitch)
        return Page(**dict(record) | {"id": self.claim.id}, field=self.claim.field, page=0)

    @cached_property
    def reading(self) -> Reading:
        if reading := read_project(self.page):
            return reading
        raise BadInputError("That says too little to be claimed. What would it do, and for whom?")

    @cached_property
    def vectors(self) -> Vectors:
        flat = np.frombuffer(base64.b64decode(self.packed), "<f2").astype(np.float32)
        return flat.reshape(len(self.reading.texts) + 1, -1)
