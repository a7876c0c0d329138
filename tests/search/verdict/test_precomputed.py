import pytest

from almanac_contracts.fields import DEFAULT_FIELD
from almanac_gateway.wiring import Wiring
from almanac_search.verdict.fitting import fit_calibration
from almanac_search.verdict.network import Network
from almanac_serving.settings import Settings
from tests.support.fields import BUILT_IDEA, RECORDS

STALE = "Run `make precomputed`."


def test_a_first_verdict_with_the_compact_embedder_has_nothing_to_work_out(home, compact_embedder):
    wiring = Wiring(Settings(home=home))
    wiring.embedder = compact_embedder
    wiring.builder.build(DEFAULT_FIELD, RECORDS)
    check = wiring.advisor.check(BUILT_IDEA)
    assert (check.verdict, check.read_by) == ("echo", ("reader",))
    assert not list(wiring.cache_dir.glob("*")), STALE


@pytest.mark.full
def test_the_shipped_calibration_is_what_the_code_would_fit(calibration, compact_embedder):
    fresh = fit_calibration(compact_embedder, Network.shipped(), lambda done, total: None)
    # A CPU with bfloat16 gives slightly other vectors.
    for name in ("slope", "intercept", "talk_offset", "mean", "spread"):
        assert getattr(calibration, name) == pytest.approx(getattr(fresh, name), abs=0.05), STALE
