"""Finds a model's weights on disk, and downloads them only when they are not there."""

from dataclasses import dataclass
from pathlib import Path

from almanac_contracts.errors import ModelUnavailableError, gist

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


def fetch(spec: str, setting: str) -> Path:
    """The file or folder that `spec` names. A failure points the user to the `setting`."""
    weights = Weights.parse(spec)
    if weights.path:
        if not weights.path.exists():
            raise ModelUnavailableError(f"There is no model at {weights.path}. Check {setting}.")
        return weights.path
    try:
        return _cached(weights) or _download(weights)
    # The Hub's client lets through the errors of its HTTP library, of Xet and of the disk.
    except Exception as error:
        raise ModelUnavailableError(
            f"{spec} could not be downloaded ({gist(error)}). Check the name and the network, "
            f"and set HF_TOKEN if the model is gated. Or point {setting} at another model or a "
            "copy on disk, or use the compact models: ALMANAC_MODELS=compact."
        ) from error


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


def _download(weights: Weights) -> Path:
    from huggingface_hub import hf_hub_download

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
        )
    )
    # Another program may have cached the tokenizer alone.
    if not any(folder.rglob("*.safetensors")):
        raise FileNotFoundError("no safetensors weights were found; name a GGUF as repo:file.gguf")
    return folder
