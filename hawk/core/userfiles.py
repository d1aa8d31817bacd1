"""Reading the files that users write, and telling them what is wrong with one."""

from pathlib import Path

from pydantic import ValidationError

from hawk.core.errors import SetupError

MAX_FILE_BYTES = 1_000_000


def read_text(path: Path, what: str) -> str:
    try:
        with path.open("rb") as file:
            data = file.read(MAX_FILE_BYTES + 1)
        if len(data) > MAX_FILE_BYTES:
            raise SetupError(f"The {what} {path} is over the 1 MB limit. Is it the right file?")
        return data.decode("utf-8-sig")
    except OSError as error:
        raise SetupError(
            f"Cannot read the {what} {path}: {error.strerror}. Check the path."
        ) from error
    except UnicodeDecodeError as error:
        raise SetupError(f"The {what} {path} is not UTF-8 text. Save it as UTF-8.") from error


def problems(error: ValidationError) -> list[tuple[tuple[int | str, ...], str]]:
    """Each fault's place, and what is wrong there in a user's terms."""
    return [
        (
            fault["loc"],
            "unknown key"
            if fault["type"] == "extra_forbidden"
            else fault["msg"].removeprefix("Value error, "),
        )
        for fault in error.errors()
    ]
