"""Each patch to Gradio or pydantic still takes hold, and is still needed."""

import inspect
import subprocess
import sys

import gradio as gr
import pytest
import uvicorn
from pydantic import BaseModel, ConfigDict, ValidationError

from almanac_contracts.base import Value

IMPORT_GRADIO = """
import gc, sys
from almanac_gateway.quick_start import starting_quickly

opened, usual = [], gc.get_threshold()
sys.addaudithook(lambda event, args: event == "open" and opened.append(str(args[0])))
with starting_quickly():
    import gradio
print(sum(path.endswith(".pyi") for path in opened), gc.get_threshold() == usual)
"""


def test_gradio_touches_no_type_stub_and_garbage_is_collected_afterwards():
    done = subprocess.run([sys.executable, "-c", IMPORT_GRADIO], capture_output=True, text=True)
    assert done.stdout.split() == ["0", "True"], done.stderr


def test_gradio_still_rewrites_a_stub_for_each_component():
    assert "create_or_modify_pyi" in gr.component_meta.ComponentMeta.__new__.__code__.co_names


def test_gradio_still_cannot_be_launched_without_its_cors_or_with_uvicorns_options():
    options = inspect.signature(gr.Blocks.launch).parameters
    assert [name for name in options if "cors" in name] == ["strict_cors"]
    assert "CustomCORSMiddleware" in inspect.getsource(gr.routes.App.create_app)
    assert not [name for name in options if "uvicorn" in name or "timeout" in name]


def test_uvicorn_still_reads_its_timeouts_after_it_has_started():
    assert "self.config.timeout_graceful_shutdown" in inspect.getsource(uvicorn.Server.shutdown)
    config = uvicorn.Config("app:app", log_config=None)
    assert {"timeout_keep_alive", "timeout_graceful_shutdown"} <= vars(config).keys()


@pytest.mark.parametrize(("base", "reported"), [(Value, 3), (BaseModel, 300)])
def test_a_value_stops_at_the_first_bad_item_of_each_collection(base, reported):
    class Collections(base):
        listed: list[int]
        optional: tuple[int, ...] | None
        named: dict[str, int]

    bad = ["x"] * 100
    with pytest.raises(ValidationError) as caught:
        Collections(listed=bad, optional=bad, named={str(n): "x" for n in range(100)})
    assert caught.value.error_count() == reported


def test_pydantic_still_has_no_setting_for_that():
    assert not [key for key in ConfigDict.__annotations__ if "fail" in key or "max_errors" in key]
