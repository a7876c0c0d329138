"""The embedder's use of two private torch operators. These fail when torch changes them."""

import numpy as np
import pytest
import torch
from sentence_transformers import SentenceTransformer

from almanac_embed.runtimes.sentence_transformers import pack_weights
from almanac_serving.weights import fetch
from tests.support.models import MINILM

TEXTS = ["a kite log", "An app that reads a recipe aloud to a cook with busy hands. " * 9]


@pytest.mark.skipif(
    not torch.backends.cpu.get_cpu_capability().startswith("AVX"), reason="x86 only"
)
def test_packed_weights_give_the_same_vectors_and_replace_every_plain_product():
    def encode():
        with torch.profiler.profile(activities=[torch.profiler.ProfilerActivity.CPU]) as profile:
            vectors = model.encode(TEXTS)
        return vectors, {event.key for event in profile.key_averages()}

    model = SentenceTransformer(str(fetch(MINILM, "the test's model")), device="cpu")
    plain, plain_operators = encode()
    pack_weights(model)
    packed, packed_operators = encode()
    np.testing.assert_allclose(packed, plain, atol=1e-5)
    assert "aten::linear" in plain_operators - packed_operators
    assert "mkldnn::_linear_pointwise" in packed_operators - plain_operators
