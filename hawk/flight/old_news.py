"""Spots a report of the mode that a later one has overtaken on the link.

Those reports carry no time. An old Hold that arrived after Hawk's Land would look like a takeover,
and Hawk would then refuse "stop".
"""

import math
from collections import deque

_UNTIMED = ("HEARTBEAT", "CURRENT_MODE", "EXTENDED_SYS_STATE")
# MAVLink numbers its packets modulo 256.
_FURTHEST_BEHIND = 96
_MEMORY_S = 4.0


class OldNews:
    def __init__(self) -> None:
        # Packet numbers, counted on past 255.
        self._newest = self._last_change = 0
        self._newest_s = -math.inf
        self._latest: dict[str, bytes] = {}
        self._numbers: dict[str, int] = {}
        self._recent: deque[tuple[float, str, bytes]] = deque(maxlen=128)

    def is_old(self, seq: int, name: str, payload: bytes, now_s: float) -> bool:
        """Takes each of the autopilot's packets.

        A late report that says something new is kept, since it may be the only sign of a takeover.
        """
        number = self._number(seq, now_s)
        if name not in _UNTIMED:
            return False
        # A late copy would make the report look newer than it is.
        is_copy = number <= self._numbers.get(name, -math.inf) and payload == self._latest[name]
        if is_copy and number < self._newest:
            return True
        seen = ((kind, old) for at_s, kind, old in self._recent if now_s - at_s < _MEMORY_S)
        if number < self._last_change and (name, payload) in seen:
            return True
        if payload != self._latest.get(name):
            self._last_change = max(self._last_change, number)
        self._latest[name], self._numbers[name] = payload, number
        self._recent.append((now_s, name, payload))
        return False

    def _number(self, seq: int, now_s: float) -> int:
        behind = (self._newest - seq) % 256
        if behind <= _FURTHEST_BEHIND and now_s - self._newest_s < _MEMORY_S:
            return self._newest - behind
        self._newest += (seq - self._newest) % 256
        self._newest_s = now_s
        return self._newest
