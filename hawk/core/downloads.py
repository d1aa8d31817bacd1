"""Fetching a model once, into Hawk's own cache, so that every later run is offline."""

import sys
import tempfile
from collections.abc import Callable
from pathlib import Path

import huggingface_hub
import platformdirs

from hawk.core.errors import SetupError

ANSWER_TIMEOUT_S = 10.0


def cache_folder() -> Path:
    return platformdirs.user_cache_path("hawk", appauthor=False)


def cached_model(name: str, fill: Callable[[Path, Path], None]) -> Path:
    """The model's folder, which `fill(folder, scratch)` writes if it is not there yet.

    The folder appears whole or not at all, so an interrupted or racing run leaves no half model.
    """
    folder = cache_folder() / "models" / name
    try:
        if folder.is_dir():
            return folder
        folder.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(prefix=".partial-", dir=folder.parent) as scratch:
            staged = Path(scratch) / "model"
            staged.mkdir()
            print(f"Fetching {name} into {folder.parent} (first use only).", file=sys.stderr)
            fill(staged, Path(scratch))
            try:
                staged.rename(folder)
            except OSError:
                # Losing the race is no failure: the winner's model is the same.
                if not folder.is_dir():
                    raise
    except OSError as error:
        raise SetupError(
            f"Cannot write to the model cache {folder.parent}: {error.strerror}. "
            "Check its permissions and free space."
        ) from error
    return folder


def download(repo: str, filename: str, folder: Path, remedy: str) -> Path:
    """One file from Hugging Face, with a progress bar on standard error."""
    try:
        # The download retries a dead connection for half a minute; this look fails at once.
        url = huggingface_hub.hf_hub_url(repo, filename)
        huggingface_hub.get_hf_file_metadata(url, timeout=ANSWER_TIMEOUT_S)
        return Path(huggingface_hub.hf_hub_download(repo, filename, local_dir=folder))
    # The hub passes on the errors of whichever HTTP library it uses, with no common base.
    except Exception as error:
        cause = str(error).strip().partition("\n")[0].rstrip(".") or type(error).__name__
        raise SetupError(
            f"Cannot download {filename} from {repo} ({cause}). "
            f"Hawk needs the internet once for each model: check the connection, or {remedy}."
        ) from error
