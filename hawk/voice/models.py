"""Finding the Piper voice that the settings name."""

import re
from contextlib import suppress
from pathlib import Path

from hawk.core.downloads import cached_model, download
from hawk.core.errors import SetupError

REPO = "rhasspy/piper-voices"
VOICE_NAME = re.compile(
    r"(?P<locale>(?P<language>[a-z]+)_[A-Z]+)-(?P<speaker>\w+)-(?P<quality>\w+)"
)
OTHER_VOICE = (
    f"set voice.model to a voice in {REPO}, such as en_GB-cori-high, or to a Piper .onnx file"
)


def voice_file(model: str) -> Path:
    """The .onnx file for a voice name, downloaded on first use, or the user's own file."""
    name = VOICE_NAME.fullmatch(model)
    if name is None:
        with suppress(OSError, RuntimeError):
            if (path := Path(model).expanduser()).is_file():
                return path
        raise SetupError(f"Cannot find the voice {model!r}. Check the path, or {OTHER_VOICE}.")

    def fetch(folder: Path, scratch: Path) -> None:
        place = "{language}/{locale}/{speaker}/{quality}".format_map(name.groupdict())
        for file in (f"{model}.onnx.json", f"{model}.onnx"):
            download(REPO, f"{place}/{file}", scratch, OTHER_VOICE).rename(folder / file)

    return cached_model(f"piper-{model}", fetch) / f"{model}.onnx"
