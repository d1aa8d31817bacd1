"""A thread that does one job at a time for the loop, and knows whether it is still working."""

import asyncio
import logging
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

Result = TypeVar("Result")
Fallback = TypeVar("Fallback")
log = logging.getLogger(__name__)


class Worker:
    """Unhealthy from a job that fails or is overdue, until one succeeds."""

    def __init__(self, name: str, on_health: Callable[[], None]) -> None:
        self._loop = asyncio.get_running_loop()
        self._name = name
        self._on_health = on_health
        self._closed = False
        self.thread = ThreadPoolExecutor(1, name)
        self.busy = False
        self.healthy = True

    def start(
        self,
        job: Callable[[], Result],
        patience_s: float,
        on_done: Callable[[Result | Fallback], None],
        *,
        if_failed: Fallback,
    ) -> None:
        def overdue() -> None:
            # A loop that was held up finds the result and this timer waiting together.
            if not outcome.done():
                self._set_healthy(False)

        def done(_: object) -> None:
            timer.cancel()
            self.busy = False
            if error := outcome.exception():
                log.error("The %s failed", self._name, exc_info=error)
            self._set_healthy(not error)
            if not self._closed:
                on_done(if_failed if error else outcome.result())

        self.busy = True
        timer = self._loop.call_later(patience_s, overdue)
        outcome = self._loop.run_in_executor(self.thread, job)
        outcome.add_done_callback(done)

    def close(self) -> None:
        self._closed = True
        self.thread.shutdown(wait=False)

    def _set_healthy(self, healthy: bool) -> None:
        self.healthy = healthy
        if not self._closed:
            self._on_health()
