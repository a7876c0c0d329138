"""Finds a known model's GGUF: the publisher's, or else one made once from its weights."""

from pathlib import Path

from filelock import FileLock
from huggingface_hub import cached_assets_path

from almanac_brain.catalog import Quantisation
from almanac_serving.progress import Progress, silent
from almanac_serving.weights import fetch, is_available, is_on_disk, require_room

SETTING = "ALMANAC_BRAIN_MODEL"
# A change to what `write_gguf` writes takes a new folder.
_FORMAT = "gguf-1"
# Of the size in 16 bits, with room for a vocabulary that is kept in 8.
_SHARE_OF_WEIGHTS = {"Q4_0": 0.35, "Q8_0": 0.55}


def has_quantised_file(repo: str, how: Quantisation) -> bool:
    return _made(repo, how).exists() or bool(how.published and is_on_disk(how.published))


def quantised_file(repo: str, how: Quantisation, progress: Progress = silent) -> Path:
    made = _made(repo, how)
    folder = made.parent
    if made.exists():
        return made
    if how.published and is_available(how.published):
        return fetch(how.published, SETTING, progress)
    from almanac_brain.quantised.conversion import write_gguf

    weights = fetch(repo, SETTING, progress)
    with FileLock(folder / "lock"):
        if not made.exists():
            partial = made.with_suffix(".partial")
            partial.unlink(missing_ok=True)
            size = sum(file.stat().st_size for file in weights.glob("*.safetensors"))
            require_room(folder, int(size * _SHARE_OF_WEIGHTS[how.precision]), f"Quantising {repo}")
            write_gguf(weights, partial, how.precision, how.pre_tokenizer, progress)
            partial.replace(made)
    return made


def _made(repo: str, how: Quantisation) -> Path:
    folder = cached_assets_path("unwritten-almanac", _FORMAT, repo)
    return folder / f"{repo.rpartition('/')[2]}-{how.precision}.gguf"
