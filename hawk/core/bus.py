"""Hands each event to every reader, in the same order."""

import asyncio
from collections import deque
from collections.abc import Callable

from hawk.core.events import Event


class Bus:
    def __init__(self) -> None:
        self._readers: list[Callable[[Event], None]] = []
        self._waiting: deque[Event] = deque()

    def subscribe(self, reader: Callable[[Event], None]) -> None:
        """Readers run on the event loop, so they must never block."""
        self._readers.append(reader)

    def emit(self, event: Event) -> None:
        self._waiting.append(event)
        if len(self._waiting) > 1:
            # A reader emitted this one. It follows once every reader has seen its cause.
            return
        while self._waiting:
            for reader in self._readers:
                try:
                    reader(self._waiting[0])
                except Exception as error:
                    # A fault in the voice or the log must not come between "stop" and the wire.
                    asyncio.get_running_loop().call_exception_handler(
                        {"message": "An event reader failed", "exception": error}
                    )
            self._waiting.popleft()
