"""Output that may block, kept off the event loop."""

import queue
import threading
from collections.abc import Callable
from contextlib import suppress

_CAPACITY = 10_000
_CLOSE_WAIT_S = 5.0


class Spool:
    """Runs writes in order on a thread, so a slow disk or paused terminal cannot delay a stop."""

    def __init__(self, name: str, on_error: Callable[[Exception], None]) -> None:
        self._on_error = on_error
        self._queue: queue.Queue[Callable[[], None] | None] = queue.Queue(_CAPACITY)
        self._thread = threading.Thread(target=self._run, name=name, daemon=True)
        self._thread.start()

    def put(self, write: Callable[[], None]) -> None:
        try:
            self._queue.put_nowait(write)
        except queue.Full as error:
            self._on_error(error)

    def close(self) -> None:
        with suppress(queue.Full):
            self._queue.put(None, timeout=_CLOSE_WAIT_S)
        self._thread.join(_CLOSE_WAIT_S)

    def _run(self) -> None:
        while write := self._queue.get():
            try:
                write()
            except Exception as error:
                self._on_error(error)
