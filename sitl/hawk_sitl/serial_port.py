"""A pseudo-terminal behind a symbolic link, which comes and goes as a USB radio's port does."""

import contextlib
import os
import tty
from collections.abc import Iterable
from pathlib import Path


class SerialPort:
    def __init__(self, path: Path) -> None:
        self._path = path
        self._ends: tuple[int, int] | None = None

    def open(self) -> None:
        """Anything at the path is left alone, but for a dead link from an earlier run."""
        if self._ends:
            return
        if self._path.is_symlink() and not self._path.exists():
            self._path.unlink()
        # The far end stays open here too, or the near end would fail between clients.
        near, far = os.openpty()
        try:
            tty.setraw(far)
            os.set_blocking(near, False)
            self._path.symlink_to(os.ttyname(far))
        except OSError:
            os.close(near)
            os.close(far)
            raise
        self._ends = near, far

    def close(self) -> None:
        if self._ends:
            self._path.unlink(missing_ok=True)
            for end in self._ends:
                os.close(end)
            self._ends = None

    def read(self) -> bytes:
        if self._ends:
            with contextlib.suppress(BlockingIOError):
                return os.read(self._ends[0], 1024)
        return b""

    def write(self, frames: Iterable[bytes]) -> None:
        """What nobody reads overflows, as it does from a UART."""
        if self._ends:
            with contextlib.suppress(BlockingIOError):
                os.write(self._ends[0], b"".join(frames))
