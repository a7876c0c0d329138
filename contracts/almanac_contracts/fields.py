"""Fields, as the engine sees them."""

from collections.abc import Collection, Sequence
from datetime import date, datetime
from typing import Protocol

from almanac_contracts.base import Value
from almanac_contracts.claims import Claim
from almanac_contracts.gaps import Gap, GapQuery
from almanac_contracts.packs import EventPack
from almanac_contracts.pages import Listed, Page, Spot
from almanac_contracts.verdicts import Check, Found

# From so many pages on, a field is sketched and not embedded, and its map shows a sample.
LARGE_FIELD = 20_000
DEFAULT_FIELD = "build-small"
FIELD_NAME = r"[a-z0-9-]{1,64}"
FIELD_NAME_RULE = "A name is 1 to 64 lower-case letters, digits or hyphens."
MAX_JOINED_FIELDS = 8


class FieldInfo(Value):
    name: str
    # The event's name, from its pack; with the generic pack, the field's own.
    title: str
    pages: int
    # Pages that say enough to be searched and cited.
    searchable: int
    embedder: str
    # Changes with every refresh.
    build: str
    built_at: datetime
    # The day on which the projects were read from their source.
    as_of: date
    # `hf:ORG`, or the bare name of a file or folder.
    source: str = ""
    private: bool = False
    notice: str | None = None


class Cluster(Value):
    id: int
    name: str
    size: int
    spot: Spot


class Dot(Value):
    field: str
    page: int
    title: str
    spot: Spot
    cluster: int
    # Only what the project entered: never an inferred track.
    tracks: tuple[str, ...] = ()
    track: str | None = None
    goals: tuple[str, ...] = ()


class Atlas(Value):
    """The map of a field, or of several side by side."""

    field: str
    clusters: tuple[Cluster, ...]
    dots: tuple[Dot, ...]
    gaps: tuple[Gap, ...]
    claims: tuple[Claim, ...] = ()


class FieldView(Protocol):
    """One build of one field, or of several searched together. It never changes."""

    @property
    def info(self) -> FieldInfo: ...

    @property
    def pack(self) -> EventPack: ...

    def check(self, idea: str, exclude: Collection[int] = (), *, quick: bool = False) -> Check:
        """Returns the verdict, without a seal, as if the pages in `exclude` did not exist.

        With `quick`, no model reads the closest pages.
        """

    def search(self, query: str, n: int) -> list[Found]:
        """The closest pages, best first. One word is enough."""

    def other_names(self, topic: str) -> list[str]:
        """The brain's, if it is there to ask."""

    def page(self, number: int, field: str | None = None) -> Page:
        """Raises `UnknownPageError`. `field` picks among several; the first by default."""

    def listing(self) -> Sequence[Listed]:
        """Every page, blank ones too, in page order."""

    def opened(self, listed: Sequence[Listed]) -> list[Page]:
        """Some pages of the listing, whole and in the same order."""

    def gaps(self, query: GapQuery) -> list[Gap]: ...

    def atlas(self) -> Atlas: ...
