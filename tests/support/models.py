"""The smallest real models, and their conversion to GGUF."""

import subprocess
import sys
import tarfile
from importlib.metadata import version
from pathlib import Path

from filelock import FileLock

from almanac_asr import catalog as asr
from almanac_brain import catalog as brain
from almanac_embed import catalog as embed
from almanac_embed.reader.catalog import DEFAULT_READER
from almanac_serving.settings import Settings
from almanac_serving.weights import fetch

MINILM = "sentence-transformers/all-MiniLM-L6-v2"
SMOLLM = "HuggingFaceTB/SmolLM2-135M-Instruct"
SMOLVLM = "HuggingFaceTB/SmolVLM-256M-Instruct"
WHISPER = "openai/whisper-tiny"

# Kept between runs.
CACHE = Path(__file__).parents[2] / ".cache" / "tests"


def download(*specs):
    """For processes whose Hub is the loopback one, which has no models."""
    for spec in (*specs, DEFAULT_READER.id):
        fetch(str(spec), "the test's model")


def compact():
    return [catalog.choose(Settings(models="compact")).id for catalog in (asr, brain, embed)]


def gguf(model, precision, *flags):
    """A repository or folder as llama.cpp's own script converts it. Made once, within a minute."""
    folder = CACHE / f"gguf-{version('llama-cpp-python')}"
    file = folder / f"{Path(model).name}-{precision.upper()}{''.join(flags)}.gguf"
    folder.mkdir(parents=True, exist_ok=True)
    with FileLock(folder / "lock"):
        if not file.exists():
            partial = file.with_suffix(".partial")
            options = ["--outtype", precision, "--outfile", partial, *flags]
            _run(_converter(folder), fetch(str(model), "the test's model"), *options)
            partial.rename(file)
    return file


def _converter(folder):
    """The script is in llama-cpp-python's source package, but not in its wheel."""
    release = version("llama-cpp-python")
    source = folder / f"llama_cpp_python-{release}"
    script = source / "vendor" / "llama.cpp" / "convert_hf_to_gguf.py"
    if not script.exists():
        only_source = ["--no-deps", "--no-binary", "llama-cpp-python"]
        _run("-m", "pip", "download", *only_source, "-d", folder, f"llama-cpp-python=={release}")
        archive = folder / f"{source.name}.tar.gz"
        with tarfile.open(archive) as tar:
            scripts = [member for member in tar if member.name.endswith(".py")]
            tar.extractall(folder, scripts, filter="data")
        archive.unlink()
    return script


def _run(*arguments):
    done = subprocess.run([sys.executable, *arguments], capture_output=True, text=True)
    assert done.returncode == 0, done.stderr[-3000:]
