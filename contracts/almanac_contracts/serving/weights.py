"""Finds a model's weights on disk, and downloads them only when they are not there."""

from dataclasses import dataclass
from pathlib import Path

from almanac_contracts.errors import ModelUnavailableError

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


def fetch(spec: str, setting: str, *, revision: str | None = None) -> Path:
    """The file or folder that `spec` names. A failure points the user to the `setting`."""
    weights = Weights.parse(spec)
    if weights.path:
        if not weights.path.exists():
            raise ModelUnavailableError(f"There is no model at {weights.path}. Check {setting}.")
        return weights.path
    revision = revision or weights.revision
    try:
        try:
            return _from_hub(weights, revision, local_files_only=True)
        except FileNotFoundError:
            return _from_hub(weights, revision, local_files_only=False)
    # The Hub's client lets through the errors of its HTTP library, of Xet and of the disk.
    except Exception as error:
        cause = str(error).strip().partition("\n")[0].rstrip(".")
        raise ModelUnavailableError(
            f"{spec} could not be downloaded ({cause}). Check the name and the network, and set "
            f"HF_TOKEN if the model is gated. Or point {setting} at another model or a copy on "
            "disk, or use the compact models: ALMANAC_MODELS=compact."
        ) from error


def _from_hub(weights: Weights, revision: str | None, *, local_files_only: bool) -> Path:
    from huggingface_hub import hf_hub_download, snapshot_download

    if weights.file:
        return Path(
            hf_hub_download(
                weights.repo, weights.file, revision=revision, local_files_only=local_files_only
            )
        )
    return Path(
        snapshot_download(
            weights.repo,
            revision=revision,
            allow_patterns=_NEEDED,
            ignore_patterns=_UNNEEDED,
            local_files_only=local_files_only,
        )
    )
