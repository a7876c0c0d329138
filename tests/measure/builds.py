"""What builds and searches cost, with the embedder that the settings choose.

python -m tests.measure.builds refresh CORPUS.jsonl          1% of 5,000 pages changed
python -m tests.measure.builds grow CORPUS.jsonl PAGES       texts repeated, vectors perturbed
python -m tests.measure.builds ask CORPUS.jsonl              verdicts on the field that grew
"""

import resource
import sys
import time
from dataclasses import replace
from statistics import median

import numpy as np

from almanac_gateway.wiring import Wiring
from almanac_index.atlas.chart import draw_chart
from almanac_index.build import Builder
from almanac_index.sources import read_source
from almanac_index.stores.store import Build

SEED_PAGES = 100


def timed(work, *arguments):
    """Processor seconds, which other work on the machine disturbs least."""
    start = time.process_time()
    work(*arguments)
    return time.process_time() - start


def peak_megabytes():
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024


def refresh(wiring, records):
    records = list(records[:5_000])
    # Loads the model and fills the caches that are made once for each embedder.
    wiring.builder.build("warm", records[:50])
    if wiring.store.current("refreshed"):
        wiring.builder.remove("refreshed")
    full = timed(wiring.builder.build, "refreshed", records)
    for row in range(0, len(records), 100):
        text = f"Rewritten for round {row}. {records[-row - 1].description}"
        records[row] = records[row].model_copy(update={"description": text})
    again = timed(wiring.builder.build, "refreshed", records)
    print(f"full build {full:.1f} s, refresh {again:.2f} s, {full / again:.0f}x faster")


def grow(wiring, records, pages):
    wiring.builder.build("seed", records[:SEED_PAGES])
    seed = Build.load(wiring.store.open("seed"))
    random = np.random.default_rng(0)

    def perturbed(page):
        entry = seed.entries[(page.page - 1) % len(seed.entries)]
        vectors = entry.vectors + random.standard_normal(entry.vectors.shape, np.float32) * 0.02
        return replace(entry, page=page, vectors=vectors / np.linalg.norm(vectors, axis=1)[:, None])

    class Preembedded(Builder):
        def assemble(self, draft, previous):
            parts = {**seed.parts, "chart": draw_chart([], self.embedder, self.cache).to_bytes()}
            entries = [perturbed(page) for page in draft.pages]
            return super().assemble(draft, replace(seed, entries=entries, parts=parts))

    texts = [records[entry.page.page - 1] for entry in seed.entries]
    many = [texts[n % len(texts)].model_copy(update={"id": str(n)}) for n in range(int(pages))]
    if wiring.store.current("grown"):
        wiring.builder.remove("grown")
    before = peak_megabytes()
    builder = Preembedded(wiring.store, wiring.embedder, wiring.cache_dir)
    seconds = timed(builder.build, "grown", many)
    print(f"{pages} pages, embedding aside: {seconds:.1f} s, +{peak_megabytes() - before:.0f} MB")


def ask(wiring, records):
    ideas = [record.summary or record.description[:150] for record in records[SEED_PAGES:][:201]]
    library = wiring.library
    wiring.embedder.embed(["Warm up."], "query")
    before = peak_megabytes()
    opening = timed(library.open, "grown")
    first = timed(library.open("grown").check, ideas.pop())
    floors, verdicts = [], []
    for idea in ideas:
        # Two spellings, since the embedder remembers recent texts.
        floors.append(timed(wiring.embedder.embed, [f"{idea}!"], "query"))
        verdicts.append(timed(lambda text: library.open("grown").check(text), f"{idea}."))
    floor, verdict = median(floors), median(verdicts)
    print(
        f"{library.open('grown').info.pages} pages: open {opening * 1e3:.1f} ms, first verdict "
        f"{first * 1e3:.0f} ms, embedding {floor * 1e3:.1f} ms, verdict {verdict * 1e3:.1f} ms "
        f"({verdict / floor:.2f}x), +{peak_megabytes() - before:.0f} MB"
    )


if __name__ == "__main__":
    _, what, corpus, *rest = sys.argv
    measure = {"refresh": refresh, "grow": grow, "ask": ask}[what]
    measure(Wiring(), read_source(corpus).records, *rest)
