"""An event loop that runs on PX4's simulated time, however fast or unevenly that passes."""

import asyncio
import math
import selectors
import signal

_SILENCE_S = 30
# In real time. While the loop is busy for longer than this, PX4 is made to wait for it.
_BUSY_S = 0.005
_CAUGHT_UP_S = 0.1


class _Clock(selectors.DefaultSelector):
    """Where a selector would sleep, time jumps to the next timer, but never beyond PX4's."""

    def __init__(self, process):
        super().__init__()
        self.now_s = self.px4_s = 0.0
        self._process = process
        self._earlier_handler = signal.signal(signal.SIGALRM, lambda *_: process.pause())

    def select(self, timeout=None):
        if (events := super().select(0)) or timeout == 0:
            return events
        if self.now_s < self.px4_s:
            self.now_s = min(self.now_s + (timeout or math.inf), self.px4_s)
            return []
        signal.setitimer(signal.ITIMER_REAL, 0)
        self._process.resume()
        if not (events := super().select(_SILENCE_S)):
            raise TimeoutError(f"PX4 has sent nothing for {_SILENCE_S} s")
        signal.setitimer(signal.ITIMER_REAL, _BUSY_S)
        return events

    def close(self):
        signal.setitimer(signal.ITIMER_REAL, 0)
        signal.signal(signal.SIGALRM, self._earlier_handler)
        super().close()


class Px4Loop(asyncio.SelectorEventLoop):
    def __init__(self, process):
        self._clock = _Clock(process)
        self.worst_lag_s = 0.0
        super().__init__(self._clock)

    def time(self):
        return self._clock.now_s

    async def catch_up(self):
        while (lag_s := self._clock.px4_s - self.time()) > _CAUGHT_UP_S:  # noqa: ASYNC110
            await asyncio.sleep(lag_s)

    def at_px4_time(self, px4_s, callback, *arguments):
        """PX4 has reached this time. A backlog is played in order, each part at its own time."""
        clock = self._clock
        if not clock.px4_s:
            clock.now_s = px4_s
        clock.px4_s = px4_s
        self.call_at(px4_s, callback, *arguments)
        self.worst_lag_s = max(self.worst_lag_s, px4_s - clock.now_s)
