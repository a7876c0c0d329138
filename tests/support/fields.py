"""A small field of unrelated projects, and an idea that one of them has built."""

import json
from pathlib import Path

from almanac_contracts.pages import Record

FAULTS = Path(__file__).parents[1] / "data" / "faults"
_PROJECTS = {
    "Receipt Reader": "Reads a photo of a shop receipt and returns each item and price as JSON.",
    "Night Tales": "Writes a new bedtime story for a child from three words that the child picks.",
    "Leaf Doctor": "Diagnoses diseases of tomato plants from a picture of one spotted leaf.",
    "Chord Coach": "Listens to a guitar student play and says which finger missed the chord.",
    "Bus Whisper": "Announces the next bus and its stop aloud for blind travellers in the city.",
    "Lease Lens": "Explains the clauses of a rental contract to tenants in plain language.",
    "Fridge Chef": "Suggests dinner recipes from the leftovers that it sees in a refrigerator.",
    "Star Finder": "Names the constellations overhead when a phone is pointed at the night sky.",
    "Bug Sorter": "Labels new software bug reports and assigns them to the right developer.",
    "Pill Pal": "Reminds elderly patients to take medicine and warns of dangerous interactions.",
    "Dungeon Voice": "Runs a fantasy role-playing adventure as a game master with a spoken voice.",
    "Hive Ear": "Detects from the buzzing of a beehive whether the colony is about to swarm.",
}
RECORDS = tuple(Record(title=title, description=text) for title, text in _PROJECTS.items())
BUILT_IDEA = "read a photo of my shop receipt and give me the items and prices as JSON"


def write_records(path, records):
    lines = (
        json.dumps(record.model_dump(mode="json", exclude_defaults=True)) for record in records
    )
    path.write_text("\n".join(lines), encoding="utf-8")
    return str(path)
