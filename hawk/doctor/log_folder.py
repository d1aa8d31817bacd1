"""Whether a flight could be logged."""

import shutil
import tempfile
from pathlib import Path

from hawk.doctor.result import Result

# Several hours, even of unbroken talk.
ENOUGH_BYTES = 500_000_000


def check_log_folder(folder: Path) -> Result:
    try:
        folder.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryFile(dir=folder, buffering=0) as file:
            file.write(b"\n")
        free_bytes = shutil.disk_usage(folder).free
    except OSError as error:
        detail = f"Cannot write in {folder}: {error.strerror}."
        return Result("log", "fail", detail, "Choose another folder with --log-dir.")
    detail = f"{folder} has {free_bytes / 1e9:.1f} GB free."
    if free_bytes < ENOUGH_BYTES:
        return Result("log", "warn", detail, "Delete old flights, or use another --log-dir.")
    return Result("log", "pass", detail)
