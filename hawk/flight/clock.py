"""When the aircraft made each report, so that a backlog of old packets is not taken as fresh."""

import math
from collections import deque

# Far more than two crystals drift apart, and far less than a backlog grows.
_DRIFT = 1e-3
_PROBES_KEPT = 5


class AircraftClock:
    """Maps the aircraft's time since boot to loop time, erring towards older."""

    def __init__(self) -> None:
        self._offset_s = math.inf
        self._heard_s = 0.0
        self._proven_offsets_s: deque[float] = deque(maxlen=_PROBES_KEPT)
        self._latest_s: float | None = None

    def stamped(self, boot_s: float, now_s: float) -> float:
        # The quickest delivery yet seen sets the scale. Anything slower has been waiting.
        drift_s = _DRIFT * (now_s - self._heard_s)
        self._offset_s = min(self._offset_s + drift_s, now_s - boot_s)
        self._heard_s = now_s
        self._latest_s = boot_s + self._offset_s
        return self._latest_s

    def unstamped(self, now_s: float) -> float:
        """A report with no time of its own is no older than the one before it on the link."""
        return now_s if self._latest_s is None else self._latest_s

    def answered(self, asked_s: float, boot_s: float, now_s: float) -> None:
        """A TIMESYNC reply cannot have been made before it was asked for.

        That proof exposes a delay that was there from the start, and follows a reboot or a
        simulator that runs slow.
        """
        self._proven_offsets_s.append(asked_s - boot_s)
        self._offset_s = max(self._proven_offsets_s)
        self.stamped(boot_s, now_s)
