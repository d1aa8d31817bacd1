"""Output that may block, kept off the event loop."""

import queue
import threading
import time
from collections.abc import Callable
from contextlib import suppress

CAPACITY = 10_000
_CLOSE_WAIT_S = 5.0


class Spool:
    """Runs writes in order on a thread, so a slow disk or paused terminal cannot delay a stop."""

    def __init__(self, name: str) -> None:
        # Some write has been lost: it raised, or the queue was full.
        self.failed = False
        self._write_began_s: float | None = None
        self._queue: queue.Queue[Callable[[], object] | None] = queue.Queue(CAPACITY)
        self._thread = threading.Thread(target=self._run, name=name, daemon=True)
        self._thread.start()

    @property
    def blocked_s(self) -> float:
        """How long the write in progress has taken so far."""
        began_s = self._write_began_s
        return 0.0 if began_s is None else time.monotonic() - began_s

    def put(self, write: Callable[[], object]) -> None:
        try:
            self._queue.put_nowait(write)
        except queue.Full:
            self.failed = True

    def close(self) -> None:
        """Waits for the writes that are queued, but not for ever."""
        with suppress(queue.Full):
            self._queue.put(None, timeout=_CLOSE_WAIT_S)
        self._thread.join(_CLOSE_WAIT_S)

    def _run(self) -> None:
        while write := self._queue.get():
            self._write_began_s = time.monotonic()
            try:
                write()
            except Exception:
                self.failed = True
            self._write_began_s = None
