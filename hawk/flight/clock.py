"""When the aircraft made each report, so that a backlog of old packets is not taken as fresh."""

import math
from collections import deque
from statistics import median_low

# Far more than two crystals drift apart, and far less than a backlog grows.
_DRIFT = 1e-3
_PROOFS_KEPT = 5
_SAME_MOMENT_S = 0.05
# A clock that has run backwards for this long has started again.
_REBOOT_S = 2.0


class AircraftClock:
    """Maps the aircraft's time since boot to loop time, erring towards older."""

    def __init__(self) -> None:
        self._offset_s = math.inf
        self._newest_boot_s: dict[str, float] = {}
        self._heard_s = 0.0
        self._pinged_s: float | None = None
        self._newest_ping_s = -math.inf
        self._proven_offsets_s: deque[float] = deque(maxlen=_PROOFS_KEPT)
        self._latest_s: float | None = None

    def stamped(self, kind: str, boot_s: float, now_s: float) -> float | None:
        """None for a report that a later one of its kind has overtaken."""
        if boot_s < max(self._newest_boot_s.values(), default=0) - _SAME_MOMENT_S:
            if now_s - self._heard_s < _REBOOT_S:
                return self._overtaken(kind, boot_s)
            self._proven_offsets_s.clear()
            self._newest_boot_s.clear()
        elif self._pinged_s is not None:
            self._proven_offsets_s.append(self._pinged_s - boot_s)
            # Not the best proof, since a link that reorders can fake one.
            self._offset_s = median_low(self._proven_offsets_s)
            self._pinged_s = None
        self._newest_boot_s[kind] = boot_s
        # No report arrives before it is made, so with no ping the quickest delivery sets the scale.
        drift_s = _DRIFT * (now_s - self._heard_s)
        self._offset_s = min(self._offset_s + drift_s, now_s - boot_s)
        self._heard_s = now_s
        self._latest_s = boot_s + self._offset_s
        return self._latest_s

    def _overtaken(self, kind: str, boot_s: float) -> float | None:
        """It proves nothing about the clock, but may still be the newest of its kind."""
        if boot_s <= self._newest_boot_s.get(kind, 0):
            return None
        self._newest_boot_s[kind] = boot_s
        return boot_s + self._offset_s

    def unstamped(self, now_s: float) -> float:
        """A report with no time of its own is no older than the one before it on the link."""
        return now_s if self._latest_s is None else self._latest_s

    def ping_answered(self, pinged_s: float) -> None:
        """Whatever follows the answer to a ping was made after that ping was sent.

        This exposes a delay that was there from the start, and follows a reboot or a simulator
        that runs slow. TIMESYNC would be more exact, but PX4 leaves the address of its answer
        uninitialised, and MAVSDK drops it.
        """
        # A late copy of an answer would make every report look older than it is.
        if pinged_s <= self._newest_ping_s:
            return
        self._pinged_s = self._newest_ping_s = pinged_s
        self._latest_s = max(pinged_s, self._latest_s or pinged_s)
