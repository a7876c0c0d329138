"""The code that a Space runs, and what it needs installed.

The Hub installs requirements before it copies a Space's files, so the Almanac cannot be one of
them. Its packages go in as plain folders.
"""

import shutil
from collections.abc import Collection
from importlib.metadata import distribution
from importlib.resources import as_file, files
from pathlib import Path
from pkgutil import iter_modules

from packaging.requirements import Requirement

from almanac_cli.space.card import models_of
from almanac_serving.settings import Settings
from almanac_serving.weights import Weights

_DISTRIBUTION = "unwritten-almanac"
_SYSTEM_PACKAGES = {"llama": ("build-essential", "cmake"), "nemo": ("libsndfile1",)}


def write_code(folder: Path, settings: Settings) -> None:
    for package in _packages():
        with as_file(files(package)) as source:
            shutil.copytree(source, folder / package, ignore=shutil.ignore_patterns("__pycache__"))
    # So that the code can read its own version, as it does when installed.
    metadata = folder / "unwritten_almanac.dist-info" / "METADATA"
    metadata.parent.mkdir()
    metadata.write_text(distribution(_DISTRIBUTION).read_text("METADATA") or "", "utf-8")
    extras = extras_for(settings)
    system = ["ffmpeg", *(name for extra in extras for name in _SYSTEM_PACKAGES.get(extra, ()))]
    _write_lines(folder / "packages.txt", system)
    # The Hub's builder pins `spaces` itself, and a second pin would clash with the next one.
    _write_lines(folder / "requirements.txt", [*requirements(extras), "spaces"])


def extras_for(settings: Settings) -> list[str]:
    """The services, and the runtimes of the models in use."""
    gguf = {model.role for model in models_of(settings) if Weights.parse(model.id).is_gguf}
    extras = ["gateway", "brain", "asr", "transformers"]
    if "embed" not in gguf:
        extras.append("sentence-transformers")
    if gguf:
        extras.append("llama")
    if any(model.id.endswith(".nemo") for model in models_of(settings)):
        extras.append("nemo")
    return extras


def requirements(extras: Collection[str]) -> list[str]:
    """From the installed metadata, in which extras that name other extras are already spelt out."""
    needed = set()
    for line in distribution(_DISTRIBUTION).requires or ():
        requirement = Requirement(line)
        marker, requirement.marker = requirement.marker, None
        if marker is None or any(marker.evaluate({"extra": extra}) for extra in extras):
            needed.add(str(requirement))
    return sorted(needed)


def _packages() -> list[str]:
    """Every package of the Almanac but the tools, which a Space never runs."""
    found = {module.name for module in iter_modules() if module.name.startswith("almanac_")}
    return sorted(found - {"almanac_cli"})


def _write_lines(file: Path, lines: list[str]) -> None:
    file.write_text("".join(f"{line}\n" for line in lines), "utf-8")
