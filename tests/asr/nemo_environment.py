"""NeMo brings some 150 packages, so it is tested in an environment of its own."""

import hashlib
import subprocess
import sys
from importlib.metadata import version
from pathlib import Path

ROOT = Path(__file__).parents[2]
FOLDER = ROOT / ".cache" / "nemo-venv"


def nemo_python():
    """The interpreter of an install of the `asr` and `nemo` extras alone."""
    python = FOLDER / "bin" / "python"
    digest = hashlib.sha256((ROOT / "pyproject.toml").read_bytes()).hexdigest()
    stamp = FOLDER / f"installed-{digest[:12]}"
    if not stamp.exists():
        subprocess.run([sys.executable, "-m", "venv", FOLDER], check=True)
        torch = f"torch=={version('torch').partition('+')[0]}"
        install = [python, "-m", "pip", "install", "--quiet", "--no-compile", torch]
        subprocess.run([*install, "--editable", f"{ROOT}[asr,nemo]"], check=True)
        stamp.touch()
    return python
