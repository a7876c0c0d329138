import numpy as np
import pytest

from almanac_cli.evaluation.verdicts import report, try_example
from almanac_contracts.errors import UnreadableFormatError
from almanac_embed.local import LocalEmbedder
from almanac_search.arrays import pack
from almanac_search.verdict.calibration import Calibration
from almanac_search.verdict.examples import Example, Probe, as_pages, shipped_examples
from almanac_search.verdict.field_statistics import FieldStatistics
from almanac_search.verdict.fitting import calibrate
from almanac_search.verdict.network import Network
from almanac_serving.settings import Settings
from tests.support.fields import RECORDS


def held_out_trials(embedder, cache):
    calibration = calibrate(embedder, cache)
    examples = shipped_examples("held-out")
    return [trial for example in examples for trial in try_example(example, calibration, embedder)]


@pytest.mark.full
def test_the_compact_embedder_beats_plain_cosine_on_held_out_fields(compact_embedder, test_cache):
    figures = report("all", held_out_trials(compact_embedder, test_cache))
    assert figures.almanac.accuracy > max(0.8, figures.cosine.accuracy)
    assert figures.almanac.auc > figures.cosine.auc
    assert figures.almanac.top_three > 0.95
    assert figures.almanac.calibration_error < 0.1


@pytest.mark.full
def test_an_embedder_with_a_narrow_band_of_cosines_calibrates_itself(test_cache):
    embedder = LocalEmbedder(Settings(embed_model="intfloat/e5-small-v2"))
    trials = held_out_trials(embedder, test_cache)
    natural = report("natural", [trial for trial in trials if trial.probe.style == "natural"])
    assert natural.cosine.accuracy == 0.5
    assert natural.almanac.accuracy > 0.82


@pytest.mark.full
def test_a_multilingual_embedder_judges_other_languages(test_cache):
    model = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
    embedder = LocalEmbedder(Settings(embed_model=model))
    ideas = ["lee la foto de un recibo y devuelve los precios", "根据叶子的照片诊断番茄的病害"]
    probes = [Probe(idea=idea, label="echo") for idea in ideas]
    example = Example("test", as_pages(list(RECORDS), "test"), probes)
    trials = try_example(example, calibrate(embedder, test_cache), embedder)
    assert [trial.almanac.verdict for trial in trials] == ["echo", "echo"]


def test_a_second_calibration_embeds_nothing(
    calibration, compact_embedder, test_cache, monkeypatch
):
    monkeypatch.setattr(compact_embedder, "embed", None)
    again = calibrate(compact_embedder, test_cache)
    assert (again.slope, again.network) == (calibration.slope, calibration.network)
    assert np.array_equal(again.whitener.directions, calibration.whitener.directions)


def test_more_similarity_never_lowers_the_odds():
    network = Network.shipped()
    table = np.random.default_rng(0).normal(0, 3, (500, len(network.signals)))
    for column, name in enumerate(network.signals):
        if name.startswith(("whole", "lead", "passage", "bm25")):
            raised = table + np.eye(len(network.signals))[column]
            assert (network.log_odds(raised) >= network.log_odds(table) - 1e-9).all()


@pytest.mark.parametrize("stored", [FieldStatistics, Calibration])
@pytest.mark.parametrize(("data", "cause"), [(b"PK junk", "damaged"), (pack(99), "format 99")])
def test_damaged_or_newer_data_is_refused_by_name(stored, data, cause):
    with pytest.raises(UnreadableFormatError, match=cause):
        stored.from_bytes(data)


def test_the_shipped_labels_name_real_pages_and_the_two_parts_share_no_idea():
    fit, held_out = shipped_examples("fit"), shipped_examples("held-out")
    for example in fit + held_out:
        ids = {page.id for page in example.pages}
        for probe in example.probes:
            assert set(probe.echoes) <= ids
            assert bool(probe.echoes) == (probe.label == "echo")
    fitted = {probe.idea for example in fit for probe in example.probes}
    assert fitted.isdisjoint(probe.idea for example in held_out for probe in example.probes)
