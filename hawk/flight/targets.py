"""Matches the target that the aircraft echoes against those that Hawk sent (promises 6 and 9)."""

from collections import deque
from enum import Enum, auto

from hawk.core.geometry import Point

# Coordinates travel as whole 1e-7 degrees, about a centimetre, and PX4 truncates its echo.
_SAME_M = 0.03
# A stop that has not changed an echo made this much later was lost, and explains no later change.
_SHOWS_S = 1.5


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
        self._confirmed = self._revivable = False
        self._finished: deque[Point] = deque(maxlen=32)
        self._echo: Point | None = None
        # When each brake or change of mode was sent. After one, PX4 picks a target of its own.
        self._px4_choices_s: deque[float] = deque(maxlen=32)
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
        self._current, self._revivable = target, True
        self.heading_deg = heading_deg
        if same(self._echo, target):
            self._confirm()

    def adopt(self, target: Point) -> None:
        """The top of a take-off. Hawk sent no move there, so no late packet can revive it."""
        self.aim(target, heading_deg=None)
        self._revivable = False

    def let_go(self) -> None:
        self._retire()
        self.heading_deg = None

    def leave_to_px4(self, now_s: float) -> None:
        self.let_go()
        self._px4_choices_s.append(now_s)

    def let_go_unless_echoed(self) -> None:
        if not self._confirmed:
            self.let_go()

    def out_of_hold(self) -> None:
        self.let_go()
        self._echo = None

    def see(self, echo: Point, made_s: float) -> Surprise | None:
        """Takes each echo that is made in Hold while Hawk has control."""
        surprise = self._explain(echo)
        while self._px4_choices_s and made_s > self._px4_choices_s[0] + _SHOWS_S:
            self._px4_choices_s.popleft()
        return surprise

    def _explain(self, echo: Point) -> Surprise | None:
        previous, self._echo = self._echo, echo
        if same(echo, self._current):
            self._confirm()
            return None
        if same(echo, previous):
            return None
        if self.was_sent(echo):
            on_its_way = self._current is not None and not self._confirmed
            return None if on_its_way else Surprise.REVIVED
        if self._px4_choices_s:
            self._px4_choices_s.popleft()
            return None
        return None if previous is None else Surprise.FOREIGN

    def _confirm(self) -> None:
        self._confirmed = True
        self._px4_choices_s.clear()

    def _retire(self) -> None:
        if self._current and self._revivable and not self.was_sent(self._current):
            self._finished.append(self._current)
        self._current = None
        self._confirmed = False
