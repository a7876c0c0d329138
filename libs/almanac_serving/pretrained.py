"""What every runtime that is built on torch and transformers needs."""

import logging
import os
from collections.abc import Iterator
from contextlib import contextmanager

from almanac_serving.lifecycle import TORCH_LOADING

# torch and oneDNN each keep kernels for 1,024 shapes of input, which grows the reader by over
# 0.7 GB in bfloat16. With this many it levels off at 0.16 GB. They read these at first use.
_KERNELS_KEPT = {"LRU_CACHE_CAPACITY": "128", "ONEDNN_PRIMITIVE_CACHE_CAPACITY": "128"}


@contextmanager
def loading_pretrained() -> Iterator[None]:
    """One load at a time, with transformers' messages in our log and none of its own bars."""
    with TORCH_LOADING:
        for name, count in _KERNELS_KEPT.items():
            os.environ.setdefault(name, count)
        from transformers.utils import logging as its_logging

        its_logging.disable_default_handler()
        its_logging.enable_propagation()
        # `disable_progress_bar` would also hide the progress of downloads.
        its_logging.set_tqdm_hook(lambda bar, args, named: bar(*args, **named | {"disable": True}))
        # Whisper's `generate` sets off a deprecation notice here that no caller can avoid.
        logging.getLogger("transformers.generation.utils").setLevel(logging.ERROR)
        yield


def cpu_has_bfloat16() -> bool:
    """Where it has, models run 2 to 4 times as fast in it. Emulated, it is the slower."""
    import torch

    return bool(torch.cpu._is_avx512_bf16_supported())
