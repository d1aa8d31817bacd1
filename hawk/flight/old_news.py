"""Spots a report of the mode that a later one has overtaken on the link.

Those reports carry no time. An old Hold that arrived after Hawk's Land would look like a takeover,
and Hawk would then refuse "stop".
"""

from collections import deque

_UNTIMED = ("HEARTBEAT", "CURRENT_MODE", "EXTENDED_SYS_STATE")
# MAVLink numbers its packets modulo 256.
_FURTHEST_BEHIND = 96
_MEMORY_S = 4.0


class OldNews:
    def __init__(self) -> None:
        self._newest_seq: int | None = None
        self._newest_s = 0.0
        self._recent: deque[tuple[float, tuple[str, bytes]]] = deque(maxlen=128)

    def is_old(self, seq: int, name: str, payload: bytes, now_s: float) -> bool:
        """Takes each of the autopilot's packets.

        A late report that says something new is kept, since it may be the only sign of a takeover.
        """
        late = (
            self._newest_seq is not None
            and now_s - self._newest_s < _MEMORY_S
            and 0 < (self._newest_seq - seq) % 256 <= _FURTHEST_BEHIND
        )
        if not late:
            self._newest_seq, self._newest_s = seq, now_s
        if name not in _UNTIMED:
            return False
        report = (name, payload)
        if late and any(now_s - at_s < _MEMORY_S and old == report for at_s, old in self._recent):
            return True
        self._recent.append((now_s, report))
        return False
