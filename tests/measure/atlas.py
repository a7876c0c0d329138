"""How true a field's map is, and what its map and gaps cost to refresh.

python -m tests.measure.atlas FIELD
"""

import sys

import numpy as np
from sklearn.decomposition import PCA
from sklearn.neighbors import NearestNeighbors

from almanac_contracts.gaps import GapQuery
from almanac_gateway.wiring import Wiring
from almanac_index.map.drawing import draw_chart
from almanac_search.atlas.chart import Chart
from almanac_search.gaps.survey import Survey, survey_field
from tests.measure.builds import timed


def kept_neighbours(vectors, spots, k=10):
    """The share of each page's nearest pages in meaning that are also its nearest on the map."""
    true, drawn = (NearestNeighbors(n_neighbors=k).fit(x).kneighbors()[1] for x in (vectors, spots))
    return np.mean([len(np.intersect1d(a, b)) / k for a, b in zip(true, drawn, strict=True)])


def measure(field, embedder, cache):
    entries = field.entries()
    vectors = np.stack([entry.vectors[0] for entry in entries])
    chart = Chart.from_bytes(field.search_index.part("chart"))
    survey = Survey.from_bytes(field.search_index.part("survey"))
    plain = kept_neighbours(vectors, PCA(2).fit_transform(vectors))
    print(f"neighbours kept: {kept_neighbours(vectors, chart.spots):.2f} (PCA {plain:.2f})")
    earlier = draw_chart([e for n, e in enumerate(entries) if n % 100], embedder, cache, chart)
    print(f"map, 1% new: {timed(draw_chart, entries, embedder, cache, earlier):.2f} s")
    print(f"survey: {timed(survey_field, entries, field.judge, embedder, cache, survey):.2f} s")
    print(f"five gaps: {timed(field.gaps, GapQuery()):.2f} s")


if __name__ == "__main__":
    wiring = Wiring()
    measure(wiring.library.field(sys.argv[1]), wiring.embedder, wiring.cache_dir)
