from dataclasses import replace

import numpy as np
import pytest
from sklearn.manifold import trustworthiness

from almanac_contracts.errors import UnreadableFormatError
from almanac_index.map.drawing import draw_chart
from almanac_search.arrays import pack
from almanac_search.atlas.chart import Chart
from almanac_search.atlas.phrases import in_general, noun_phrases


@pytest.fixture(scope="module")
def entries(starter):
    return starter.entries()


@pytest.fixture(scope="module")
def draw(embedder, test_cache):
    return lambda entries, previous=None: draw_chart(entries, embedder, test_cache, previous)


@pytest.fixture(scope="module")
def chart(draw, entries):
    return draw(entries)


def spots(chart, entries):
    return np.array([chart.locate(entry.page.page)[1] for entry in entries])


def faithfulness(chart, entries):
    vectors = np.stack([entry.vectors[0] for entry in entries])
    return trustworthiness(vectors, spots(chart, entries), n_neighbors=5)


def copy_of(entry, number):
    return replace(entry, page=entry.page.model_copy(update={"page": number}))


def test_neighbours_on_the_map_are_neighbours_in_meaning(chart, entries):
    assert faithfulness(chart, entries) > 0.8
    assert ((spots(chart, entries) >= 0) & (spots(chart, entries) <= 1)).all()


def test_pages_beyond_the_landmarks_are_placed_among_their_neighbours(draw, entries, monkeypatch):
    monkeypatch.setattr("almanac_index.map.drawing._LANDMARKS", 60)
    assert faithfulness(draw(entries), entries) > 0.7


def test_every_page_is_in_one_cluster_with_a_name_of_its_own(chart, entries):
    assert sum(cluster.size for cluster in chart.clusters) == len(entries)
    assert len({cluster.name for cluster in chart.clusters}) == len(chart.clusters) > 5


def test_a_cluster_is_named_for_what_its_pages_do(chart, entries):
    dubbing = next(entry for entry in entries if entry.page.title == "VoiceGate")
    label, _ = chart.locate(dubbing.page.page)
    name = next(cluster.name for cluster in chart.clusters if cluster.id == label)
    assert any(word in name for word in ("Speech", "Voice", "Translation", "Language"))


def test_a_refresh_moves_no_page_that_has_not_changed(draw, chart, entries):
    kept = entries[5:]
    refreshed = draw([*kept, copy_of(entries[40], 900)], Chart.from_bytes(chart.to_bytes()))
    assert all(refreshed.locate(e.page.page) == chart.locate(e.page.page) for e in kept)
    apart = np.subtract(refreshed.locate(900)[1], chart.locate(entries[40].page.page)[1])
    assert 0 < np.linalg.norm(apart) < 0.15


def test_a_rewritten_page_moves_to_its_new_neighbours(draw, chart, entries):
    farthest = np.linalg.norm(spots(chart, entries) - spots(chart, entries)[0], axis=1).argmax()
    rewritten = copy_of(entries[farthest], entries[0].page.page)
    moved = draw([rewritten, *entries[1:]], chart)
    assert np.linalg.norm(spots(moved, entries)[0] - spots(chart, entries)[farthest]) < 0.2


def test_a_field_that_doubles_is_drawn_afresh_the_same_way_up(draw, entries):
    half = entries[::2]
    before = draw(half)
    after = draw(entries, before)
    assert not after.late.any()
    for axis in (0, 1):
        assert np.corrcoef(spots(before, half)[:, axis], spots(after, half)[:, axis])[0, 1] > 0.6


@pytest.mark.parametrize("count", [0, 1, 3, 4, 9])
def test_a_tiny_field_has_a_map(draw, entries, count):
    chart = Chart.from_bytes(draw(entries[:count]).to_bytes())
    assert sum(cluster.size for cluster in chart.clusters) == count
    assert np.isfinite(chart.spots).all()


def test_identical_pages_have_a_map(draw, entries):
    assert np.isfinite(draw([copy_of(entries[0], n) for n in range(1, 21)]).spots).all()


def test_an_idea_lands_beside_the_page_that_it_echoes(starter):
    check = starter.check("read a photo of a receipt and return the store, line items and tax")
    echoed = starter.page(check.echoes[0].page)
    assert np.linalg.norm(np.subtract(check.spot, echoed.spot)) < 0.05


@pytest.mark.parametrize(
    ("data", "cause"),
    [(b"", "damaged"), (b"PK\3\4 torn", "damaged"), (pack(99), "another release")],
)
def test_an_unreadable_map_is_refused_with_its_cause(data, cause):
    with pytest.raises(UnreadableFormatError, match=cause):
        Chart.from_bytes(data)


@pytest.mark.parametrize(
    ("text", "phrases"),
    [
        ("scan my supermarket slips into json", ["supermarket slips", "json"]),
        ("AI that reviews pull requests", ["AI", "pull requests"]),
        ("A smart meal plan for nurses, with recipes", ["meal plan", "nurses", "recipes"]),
        ("?! 12", []),
    ],
)
def test_noun_phrases_leave_out_verbs_and_praise(text, phrases):
    assert [phrase.text for phrase in noun_phrases(text)] == phrases


def test_only_count_nouns_become_plural():
    nouns = ["receipt", "lullaby", "homework", "chess", "DeFi"]
    assert list(map(in_general, nouns)) == ["receipts", "lullabies", "homework", "chess", "DeFi"]
