"""Which column holds which part of a project. A column that is not named here is never read."""

from collections.abc import Iterable, Mapping, Sequence

from almanac_contracts.errors import BadInputError
from almanac_contracts.packs import fold

Columns = Mapping[str, Sequence[str]]
"""The names of the columns that fill each part of a record."""

# Likeliest first. Each may also be preceded by "project" or "submission".
_HEADINGS = {
    "title": ("title", "project name", "submission name", "project", "app name", "name"),
    "id": ("id", "slug"),
    "summary": ("summary", "tagline", "short description", "elevator pitch", "one-liner", "pitch"),
    "description": (
        "description",
        "about the project",
        "plain description",
        "long description",
        "describe your project",
        "what it does",
        "abstract",
        "about",
        "details",
    ),
    "url": ("url", "link", "devpost link", "demo url", "demo link", "repo url", "repository"),
    "tags": (
        "tags",
        "keywords",
        "built with",
        "track",
        "tracks",
        "category",
        "categories",
        "opt-in prize",
        "opt-in prizes",
    ),
    "models": ("models", "model", "models used"),
    "event": ("event", "hackathon", "event name"),
    "winner": ("winner", "won", "is winner"),
    "likes": ("likes", "votes", "upvotes", "stars"),
    "created_at": ("created at", "created", "submitted at", "submitted", "date", "timestamp"),
    "status": ("project status", "submission status"),
    "readme": ("readme body", "readme"),
    "app": ("app file source",),
}


def parse_mapping(pairs: Iterable[str]) -> Columns:
    """From the `PART=COLUMN` pairs that an organiser gives."""
    mapping: dict[str, list[str]] = {}
    for pair in pairs:
        part, equals, column = pair.partition("=")
        if not equals or part.strip() not in _HEADINGS:
            raise BadInputError(
                f'"{pair}" must be PART=COLUMN, where PART is one of {", ".join(_HEADINGS)}.'
            )
        mapping.setdefault(part.strip(), []).append(column.strip())
    return mapping


def recognise(names: Iterable[str], mapping: Columns) -> Columns:
    """The organiser's own mapping comes first. An empty one (`url=`) leaves that part out."""
    present: dict[str, str] = {}
    for name in names:
        present.setdefault(fold(name), name)
    present.pop("", None)
    # Beside an e-mail address, a bare "name" is as likely to be a person's.
    personal = {"name"} if any("email" in name for name in present) else set()
    taken = {fold(name) for chosen in mapping.values() for name in chosen}
    columns = {}
    for part, headings in _HEADINGS.items():
        if part in mapping:
            found = [fold(name) for name in mapping[part] if fold(name) in present]
        else:
            forms = (lead + fold(h) for h in headings for lead in ("project", "submission", ""))
            found = [form for form in forms if form in present and form not in taken | personal]
            found = found if part == "tags" else found[:1]
        if found:
            columns[part] = [present[name] for name in found]
    return columns


def require_columns(names: Sequence[str], mapping: Columns) -> Columns:
    """As `recognise`, but refuses a table that has no title or lacks a mapped column."""
    listed = ", ".join(f'"{name[:40]}"' for name in names[:30] if name)
    present = set(map(fold, names))
    for part, chosen in mapping.items():
        for name in chosen:
            if name and fold(name) not in present:
                raise BadInputError(f'no column "{name}" for the {part}. There are: {listed}.')
    columns = recognise(names, mapping)
    if "title" not in columns:
        raise BadInputError(
            f"no column is clearly the project's title. There are: {listed}. "
            'Name it with --column "title=COLUMN".'
        )
    return columns
