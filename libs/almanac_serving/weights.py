"""Finds a model's weights on disk, and downloads them only when they are not there."""

import shutil
from dataclasses import dataclass
from pathlib import Path
from typing import Any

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
    from huggingface_hub import try_to_load_from_cache

    if weights.file:
        # `hf_hub_download` calls the Hub even with `local_files_only`, to build its user agent.
        found = try_to_load_from_cache(weights.repo, weights.file, revision=weights.revision)
        return Path(found) if isinstance(found, str) else None
    try:
        return _snapshot(weights, local_files_only=True)
    except FileNotFoundError:
        return None


def _listed(weights: Weights) -> list[Any]:
    """The Hub's name and size for each file."""
    from huggingface_hub import hf_hub_download, snapshot_download

    options: dict[str, Any] = {"revision": weights.revision, "tqdm_class": _no_bar()}
    if weights.file:
        return [hf_hub_download(weights.repo, weights.file, dry_run=True, **options)]
    options |= {"allow_patterns": _NEEDED, "ignore_patterns": _UNNEEDED}
    return list(snapshot_download(weights.repo, dry_run=True, **options))


def _download(weights: Weights, progress: Progress) -> Path:
    """A file at a time, since the threads of `snapshot_download` would hold up an exit."""
    from huggingface_hub import constants, hf_hub_download
    from huggingface_hub.utils.tqdm import tqdm

    missing = [file for file in _listed(weights) if file.will_download]
    total = sum(file.file_size for file in missing)
    require_room(Path(constants.HF_HUB_CACHE), total, weights.repo)
    stage, before = f"Downloading {total / 1e9:.1f} GB", 0

    class Reporting(tqdm):
        received = 0

        def update(self, n: float | None = 1) -> None:
            super().update(n)
            self.received += int(n or 0)
            progress(stage, before + self.received, total)

    for file in missing:
        hf_hub_download(
            weights.repo, file.filename, revision=file.commit_hash, tqdm_class=Reporting
        )
        before += file.file_size
    # These record which commit the revision stood for, so that the next start needs no network.
    if weights.file:
        return Path(hf_hub_download(weights.repo, weights.file, revision=weights.revision))
    return _snapshot(weights, local_files_only=False)


def _snapshot(weights: Weights, *, local_files_only: bool) -> Path:
    from huggingface_hub import snapshot_download

    folder = Path(
        snapshot_download(
            weights.repo,
            revision=weights.revision,
            allow_patterns=_NEEDED,
            ignore_patterns=_UNNEEDED,
            local_files_only=local_files_only,
            tqdm_class=_no_bar(),
        )
    )
    # Another program may have cached the tokenizer alone.
    if not any(folder.rglob("*.safetensors")):
        raise FileNotFoundError("no safetensors weights were found; name a GGUF as repo:file.gguf")
    return folder


def _no_bar() -> Any:
    """Returns a progress bar's class that draws nothing. The Hub's `silent_tqdm` lacks methods."""
    from huggingface_hub.utils.tqdm import tqdm

    class NoBar(tqdm):
        def __init__(self, *args: Any, **options: Any) -> None:
            super().__init__(*args, **options | {"disable": True})  # type: ignore[no-untyped-call]

    return NoBar
