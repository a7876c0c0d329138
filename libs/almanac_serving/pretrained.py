"""What every runtime that is built on torch and transformers needs."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager

from almanac_serving.lifecycle import TORCH_LOADING


@contextmanager
def loading_pretrained() -> Iterator[None]:
    """One load at a time, with transformers' messages in our log and none of its own bars."""
    with TORCH_LOADING:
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
