"""When the echo showed Hawk a target that another station had set (promise 6)."""

from itertools import takewhile

from tests.campaign.oracle.verdict import Race
from tests.campaign.oracle.wire import ECHO, spot_of

LIKE_PX4S_OWN = "Another station's target was the first new echo after Hawk's stop"
# A stop that has not changed the echo after this long explains nothing.
_SHOWS_S = 2.0


def echoed_s(wire, verdict):
    echoes, times_s = wire.reports(ECHO), []
    for target in wire.foreign_targets:
        shown = (n for n, echo in enumerate(echoes) if echo.truth.target == target)
        if not (index := next(shown, None)):
            continue
        echo, before = echoes[index], echoes[index - 1]
        # PX4 picks a target of its own after a stop, and the wire does not say who picked one.
        since_s = max(_held_since_s(echoes[:index]), before.made_s - _SHOWS_S)
        stops = wire.sent(("brake", "hold"), since_s, echo.heard_s)
        if stops:
            verdict.races.append(Race(LIKE_PX4S_OWN, echo.heard_s - stops[-1].at_s))
        elif before.truth.mode == "hold":
            times_s.append(echo.heard_s)
    return times_s


def _held_since_s(echoes):
    """A stop that was sent after this has yet to show."""
    last = spot_of(echoes[-1])
    return list(takewhile(lambda echo: last.same(spot_of(echo)), reversed(echoes)))[-1].made_s
