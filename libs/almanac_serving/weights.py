"""Finds a model's weights on disk, and downloads them only when they are not there."""

import shutil
from dataclasses import dataclass
from fnmatch import fnmatch
from functools import partial
from pathlib import Path

from almanac_contracts.errors import ModelUnavailableError, gist
from almanac_serving.progress import Progress, silent

# Repositories also hold ONNX, TensorFlow and pickled copies, several times the size of these.
_NEEDED = ["*.json", "*.jinja", "*.model", "*.safetensors", "*.txt"]
_UNNEEDED = ["onnx/*", "openvino/*", "checkpoint-*/*"]


@dataclass(frozen=True)
class Weights:
    """A path on this machine, a Hub repository, or one file of a repository."""

    path: Path | None = None
    repo: str = ""
    file: str = ""
    revision: str | None = None

    @classmethod
    def parse(cls, spec: str) -> "Weights":
        """Reads `repo`, `repo:file` or a path. A `repo` may end in `@revision`."""
        path = Path(spec).expanduser()
        if path.exists() or path.is_absolute() or spec.startswith("."):
            return cls(path=path.absolute(), file=path.name)
        pinned_repo, _, file = spec.partition(":")
        repo, _, revision = pinned_repo.partition("@")
        return cls(repo=repo, file=file, revision=revision or None)

    @property
    def is_gguf(self) -> bool:
        return self.file.lower().endswith(".gguf")


class DiskFullError(ModelUnavailableError):
    """Raised before anything is written."""


def fetch(spec: str, setting: str, progress: Progress = silent) -> Path:
    """The file or folder that `spec` names. A failure points the user to the `setting`."""
    weights = Weights.parse(spec)
    if weights.path:
        if not weights.path.exists():
            raise ModelUnavailableError(f"There is no model at {weights.path}. Check {setting}.")
        return weights.path
    try:
        return _cached(weights) or _download(weights, progress)
    except DiskFullError:
        raise
    # The Hub's client lets through the errors of its HTTP library, of Xet and of the disk.
    except Exception as error:
        raise ModelUnavailableError(
            f"{spec} could not be downloaded ({gist(error)}). Check the name and the network, "
            f"and set HF_TOKEN if the model is gated. Or point {setting} at another model or a "
            "copy on disk, or use the compact models: ALMANAC_MODELS=compact."
        ) from error


def is_on_disk(spec: str) -> bool:
    weights = Weights.parse(spec)
    return bool(weights.path or _cached(weights))


def is_available(spec: str) -> bool:
    """Whether the Hub's cache holds what `spec` names, or the Hub offers it."""
    weights = Weights.parse(spec)
    try:
        return bool(_cached(weights) or _listed(weights))
    except Exception:
        return False


def require_room(folder: Path, size: int, what: str) -> None:
    """Raises unless `size` more bytes fit on the disk of `folder`, which need not exist yet."""
    free = shutil.disk_usage(next(up for up in (folder, *folder.parents) if up.exists())).free
    if size > free:
        raise DiskFullError(
            f"{what} needs {size / 1e9:.1f} GB in {folder}, where {free / 1e9:.1f} GB are free. "
            "Free some space, or set HF_HOME to a folder on a larger disk."
        )


def _cached(weights: Weights) -> Path | None:
    from huggingface_hub import snapshot_download, try_to_load_from_cache

    if weights.file:
        # `hf_hub_download` calls the Hub even with `local_files_only`, to build its user agent.
        found = try_to_load_from_cache(weights.repo, weights.file, revision=weights.revision)
        return Path(found) if isinstance(found, str) else None
    try:
        folder = snapshot_download(
            weights.repo,
            revision=weights.revision,
            allow_patterns=_NEEDED,
            ignore_patterns=_UNNEEDED,
            local_files_only=True,
        )
    except FileNotFoundError:
        return None
    # Another program may have cached the tokenizer alone.
    return Path(folder) if any(Path(folder).rglob("*.safetensors")) else None


def _listed(weights: Weights) -> tuple[str, dict[str, int]]:
    """Returns the Hub's commit, and the size of each file that is needed."""
    from huggingface_hub import HfApi, get_hf_file_metadata, hf_hub_url
    from huggingface_hub.hf_api import RepoFile

    sizes = {}
    if not weights.file:
        # By branch, since a mirror may list no single commit.
        tree = HfApi().list_repo_tree(weights.repo, revision=weights.revision, recursive=True)
        sizes = {f.path: f.size for f in tree if isinstance(f, RepoFile) and _is_needed(f.path)}
        if not any(name.endswith(".safetensors") for name in sizes):
            raise FileNotFoundError("it has no safetensors weights; name a GGUF as repo:file.gguf")
    one = weights.file or min(sizes)
    found = get_hf_file_metadata(hf_hub_url(weights.repo, one, revision=weights.revision))
    return str(found.commit_hash), sizes or {one: found.size or 0}


def _is_needed(name: str) -> bool:
    matches = partial(fnmatch, name)
    return any(map(matches, _NEEDED)) and not any(map(matches, _UNNEEDED))


def _download(weights: Weights, progress: Progress) -> Path:
    """Takes a file at a time, since the threads of `snapshot_download` would hold up an exit."""
    from huggingface_hub import constants, hf_hub_download, try_to_load_from_cache
    from huggingface_hub.utils.tqdm import tqdm

    commit, sizes = _listed(weights)
    missing = [f for f in sizes if not try_to_load_from_cache(weights.repo, f, revision=commit)]
    total = sum(sizes[name] for name in missing)
    require_room(Path(constants.HF_HUB_CACHE), total, weights.repo)
    stage, before = f"Downloading {total / 1e9:.1f} GB", 0

    class Reporting(tqdm):
        received = 0

        def update(self, n: float | None = 1) -> None:
            super().update(n)
            self.received += int(n or 0)
            progress(stage, before + self.received, total)

    for name in missing:
        hf_hub_download(weights.repo, name, revision=commit, tqdm_class=Reporting)
        before += sizes[name]
    # Only this records which commit the revision stands for. Until then a download is unfinished,
    # and from then on a start needs no network.
    one = min(sizes)
    path = Path(hf_hub_download(weights.repo, one, revision=weights.revision))
    return path if weights.file else path.parents[one.count("/")]
