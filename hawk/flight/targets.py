"""Matches the target that the aircraft echoes against those that Hawk sent (promises 6 and 9)."""

import math
from collections import deque
from enum import Enum, auto

from hawk.core.geometry import Point

# Coordinates travel as whole 1e-7 degrees, about a centimetre, and PX4 truncates its echo.
_SAME_M = 0.03
# After a brake or a change of mode, PX4 picks a target of its own.
_OWN_CHOICE_S = 1.5


def same(one: Point | None, other: Point | None) -> bool:
    if one is None or other is None:
        return one is other
    return one.distance_m(other) <= _SAME_M


class Surprise(Enum):
    # A late or duplicated packet has restarted a move that was over.
    REVIVED = auto()
    FOREIGN = auto()


class Targets:
    def __init__(self) -> None:
        self._current: Point | None = None
        self._confirmed = False
        self._finished: deque[Point] = deque(maxlen=32)
        self._echo: Point | None = None
        self._px4_chooses_until_s = -math.inf
        # The heading last commanded. After a stop, take-off or handback there is none.
        self.heading_deg: float | None = None

    @property
    def held(self) -> Point | None:
        """Hawk's exact target where the echo matches it, so that rounding cannot add up."""
        return self._current if same(self._echo, self._current) else self._echo

    def was_sent(self, point: Point) -> bool:
        return any(same(point, old) for old in self._finished)

    def aim(self, target: Point, heading_deg: float | None) -> None:
        self._retire()
        self._current = target
        self._confirmed = same(self._echo, target)
        self.heading_deg = heading_deg

    def let_go(self, now_s: float) -> None:
        self._retire()
        self.heading_deg = None
        self._px4_chooses_until_s = now_s + _OWN_CHOICE_S

    def let_go_unless_echoed(self, now_s: float) -> None:
        if not self._confirmed:
            self.let_go(now_s)

    def out_of_hold(self, now_s: float) -> None:
        self.let_go(now_s)
        self._echo = None

    def see(self, echo: Point, made_s: float) -> Surprise | None:
        """Takes each echo that is made in Hold while Hawk has control."""
        previous, self._echo = self._echo, echo
        if same(echo, self._current):
            self._confirmed = True
            return None
        if same(echo, previous):
            return None
        on_its_way = self._current is not None and not self._confirmed
        if self.was_sent(echo):
            return None if on_its_way else Surprise.REVIVED
        px4_chose = made_s <= self._px4_chooses_until_s and not self._confirmed
        return None if previous is None or px4_chose else Surprise.FOREIGN

    def _retire(self) -> None:
        if self._current and not self.was_sent(self._current):
            self._finished.append(self._current)
        self._current = None
        self._confirmed = False
