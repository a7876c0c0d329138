"""How many planted resubmissions `find_twins` finds, and what else it pairs.

python -m tests.measure.twins SOURCE [EMBEDDER]
"""

import random
import re
import sys

from almanac_contracts.pages import Page
from almanac_embed.local import LocalEmbedder
from almanac_index.sources import read_source
from almanac_search.twins import find_twins
from almanac_search.verdict.passages import make_entries
from almanac_serving.settings import Settings

PLANTED = 15


def edited(text, chance):
    """Loses every fourth sentence, and one word in seven of the rest."""
    sentences = re.split(r"(?<=[.!?]) ", text)
    kept = " ".join(sentence for n, sentence in enumerate(sentences) if n % 4 != 3)
    return re.sub(r" [a-z]+(?= )", lambda word: "" if chance.random() < 1 / 7 else word[0], kept)


def resubmissions(originals, chance):
    """Three kinds of copy, each of its own share of the originals."""
    for n, page in enumerate(originals):
        kind = ("renamed", "edited", "renamed and edited")[n % 3]
        changes = {"page": -page.page}
        if "renamed" in kind:
            changes["title"] = f"Project {chance.choice(['Aster', 'Birch', 'Cedar'])} {n}"
        if "edited" in kind:
            changes["description"] = edited(page.description, chance)
        yield kind, page.model_copy(update=changes)


def main(source, model=None):
    embedder = LocalEmbedder(Settings(embed_model=model))
    pages = [
        Page(**dict(record) | {"id": str(n)}, field="field", page=n)
        for n, record in enumerate(read_source(source).records, 1)
    ]
    entries = make_entries(pages, embedder)
    chance = random.Random(5)
    originals = chance.sample([entry.page for entry in entries], 3 * PLANTED)
    planted = list(resubmissions(originals, chance))
    twins = find_twins(entries + make_entries([copy for _, copy in planted], embedder))
    found = {twin.a.page for twin in twins if twin.a.page == -twin.b.page}
    for kind in dict(planted):
        hits = sum(-copy.page in found for its_kind, copy in planted if its_kind == kind)
        print(f"{kind}: {hits} of {PLANTED}")
    for twin in twins:
        if twin.a.page != -twin.b.page:
            print(f"not planted: {twin.overlap:.2f} {twin.a.title} | {twin.b.title}")


if __name__ == "__main__":
    main(*sys.argv[1:])
