"""The aircraft's remarks, on their way to becoming STATUSTEXT."""

from collections import deque
from typing import NamedTuple

_CRITICAL = 2
_INFO = 6
_QUEUE_LENGTH = 8
_STALE_AFTER_S = 5.0


class Notice(NamedTuple):
    severity: int
    text: str
    age_s: float = 0.0


class Notices:
    def __init__(self) -> None:
        self._waiting: deque[Notice] = deque(maxlen=_QUEUE_LENGTH)

    def info(self, text: str) -> None:
        self._waiting.append(Notice(_INFO, text))

    def critical(self, text: str) -> None:
        self._waiting.append(Notice(_CRITICAL, text))

    def take(self, dt_s: float, *, station_listening: bool) -> list[Notice]:
        """Notices wait a little for a ground station's heartbeat, so they can arrive late."""
        fresh = [notice for notice in self._waiting if notice.age_s < _STALE_AFTER_S]
        self._waiting.clear()
        if station_listening:
            return fresh
        self._waiting.extend(notice._replace(age_s=notice.age_s + dt_s) for notice in fresh)
        return []
