"""Takes out of a gateway's start the work that its libraries do for nothing."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager
from importlib import import_module
from types import ModuleType

from wrapt import register_post_import_hook


@contextmanager
def starting_quickly() -> Iterator[None]:
    """Speeds up the imports and the warm-up inside it. Enter it before Gradio is imported."""
    # Imports make millions of objects that last. Searching them for garbage is a sixth of a start.
    usual_thresholds = gc.get_threshold()
    gc.set_threshold(1_000_000)
    # It finds its data by inspecting every loaded module, so it goes before the thousands to come.
    import_module("wordfreq")
    register_post_import_hook(_write_no_stubs, "gradio.component_meta")
    try:
        yield
    finally:
        gc.freeze()
        gc.set_threshold(*usual_thresholds)


def _write_no_stubs(component_meta: ModuleType) -> None:
    """Patches Gradio, which spends a third of its import rewriting type stubs for editors.

    It has no switch for that. test_patches.py fails when the patch is idle or no longer needed.
    """
    vars(component_meta)["create_or_modify_pyi"] = lambda *_: None
