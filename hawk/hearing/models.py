"""Finding the Whisper model that the settings name."""

from contextlib import suppress
from functools import partial
from pathlib import Path

from hawk.core.downloads import cached_model, download
from hawk.core.errors import SetupError
from hawk.hearing.conversion import SOURCE_FILES, convert

SIZES = (
    *("tiny.en", "base.en", "small.en", "medium.en"),
    *("tiny", "base", "small", "medium", "large-v2", "large-v3", "large-v3-turbo"),
)
OWN_FOLDER = "set hearing.model to a folder that holds a CTranslate2 Whisper model"
CONVERSION_ATTEMPTS = 2


def model_folder(model: str) -> Path:
    """The folder for a size, downloaded and converted on first use, or the user's own folder."""
    if model in SIZES:
        return cached_model(f"whisper-{model}", partial(_fetch, f"openai/whisper-{model}"))
    with suppress(OSError, RuntimeError):
        if model and (folder := Path(model).expanduser()).is_dir():
            return folder
    raise SetupError(
        f"Cannot find the Whisper model {model!r}. Use one of {', '.join(SIZES)}, or {OWN_FOLDER}."
    )


def _fetch(repo: str, folder: Path, scratch: Path) -> None:
    for attempts_left in reversed(range(CONVERSION_ATTEMPTS)):
        # A folder for each attempt, since a damaged download is the likeliest cause of failure.
        source = scratch / f"download-{attempts_left}"
        for name in SOURCE_FILES:
            download(repo, name, source, OWN_FOLDER)
        try:
            convert(source, folder)
            return
        except (ValueError, KeyError, MemoryError, OverflowError) as error:
            if not attempts_left:
                raise SetupError(
                    f"Cannot convert {repo} ({error!r}). Try again, or {OWN_FOLDER}."
                ) from error
