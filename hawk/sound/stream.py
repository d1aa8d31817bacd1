"""Hawk's end of one process that holds a device. Its times never leave this package."""

import json
import subprocess
import sys
import threading
import time
from collections.abc import Callable
from contextlib import suppress

from hawk.core.errors import SetupError
from hawk.sound.choice import ROLES
from hawk.sound.protocol import Format, Kind

OPEN_TIMEOUT_S = 15.0
DEAD_AFTER_S = 1.5
# After a stall this long, whatever the stream still holds is old, and must not pass for new.
ABANDON_AFTER_S = 3.0


class Stream:
    format: Format

    def __init__(self, kind: Kind, name: str, earlier_name: str) -> None:
        self._kind = kind
        self._process = subprocess.Popen(
            [sys.executable, "-P", "-m", "hawk.sound.portaudio", kind, name, earlier_name],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            # ALSA and JACK complain there of every device that they probe, and every underrun.
            stderr=subprocess.DEVNULL,
        )
        assert self._process.stdin and self._process.stdout
        self._to_device, self._from_device = self._process.stdin, self._process.stdout
        self._heard_s = time.monotonic()
        self._closed = False
        # The message now being delivered is the first since the stream was dead.
        self.revived = False

    @property
    def alive(self) -> bool:
        return not self._closed and time.monotonic() - self._heard_s < DEAD_AFTER_S

    @property
    def beyond_hope(self) -> bool:
        return self._closed or time.monotonic() - self._heard_s > ABANDON_AFTER_S

    def open(self, on_message: Callable[["Stream", bytes], None]) -> None:
        """Blocks until the device is working. Messages then come on a thread of their own."""
        deadline = threading.Timer(OPEN_TIMEOUT_S, self.close)
        deadline.daemon = True
        deadline.start()
        try:
            self._read_format()
        except BaseException:
            self._reap()
            raise
        finally:
            deadline.cancel()
        self._heard_s = time.monotonic()
        threading.Thread(target=self._read, args=[on_message], name=self._kind, daemon=True).start()

    def send(self, message: bytes) -> None:
        # A process that has gone shows in `alive`.
        with suppress(OSError, ValueError):
            self._to_device.write(message)
            self._to_device.flush()

    def close(self) -> None:
        """Never blocks, even on a frozen sound server."""
        self._closed = True
        self._process.kill()

    def _read_format(self) -> None:
        if (line := self._from_device.readline()).endswith(b"\n"):
            answer = json.loads(line)
            if "error" in answer:
                raise SetupError(answer["error"])
            self.format = Format(**answer)
            # A suspended device opens well enough, and then does nothing.
            if self._from_device.read(self.format.message_bytes):
                return
        raise SetupError(
            f"The {self._kind} does not answer. Plug it in again, restart the sound server, "
            f"or name another in {ROLES[self._kind].setting}."
        )

    def _read(self, on_message: Callable[["Stream", bytes], None]) -> None:
        size = self.format.message_bytes
        try:
            while len(message := self._from_device.read(size)) == size and not self.beyond_hope:
                self.revived = not self.alive
                self._heard_s = time.monotonic()
                on_message(self, message)
        finally:
            self._reap()

    def _reap(self) -> None:
        self.close()
        self._process.wait()
        self._from_device.close()
        with suppress(OSError):
            self._to_device.close()
