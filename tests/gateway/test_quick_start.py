import subprocess
import sys

SCRIPT = """
import gc, sys
from almanac_gateway.quick_start import starting_quickly

opened, usual = [], gc.get_threshold()
sys.addaudithook(lambda event, args: event == "open" and opened.append(str(args[0])))
with starting_quickly():
    import gradio
print(sum(path.endswith(".pyi") for path in opened), gc.get_threshold() == usual)
"""


def test_gradio_touches_no_type_stub_and_garbage_is_collected_afterwards():
    done = subprocess.run([sys.executable, "-c", SCRIPT], capture_output=True, text=True)
    assert done.stdout.split() == ["0", "True"], done.stderr
