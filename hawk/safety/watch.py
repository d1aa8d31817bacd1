"""Watchkeeping: what deserves a call-out in flight, once and not as a stream."""

from collections import deque
from dataclasses import dataclass
from statistics import median

from hawk.core.events import Concern
from hawk.core.settings import Limits
from hawk.core.state import Control, Situation

WEAK_MARGIN_DB = 10.0
_STRONG_MARGIN_DB = 14.0
_WEAK_ANSWERED = 0.55
_STRONG_ANSWERED = 0.85
# More than the wander about a target that is on a limit.
_DRIFT_M = 1.0
_RECHARGED_PERCENT = 10

# Over 24 recorded PX4 flights, the median of five never strayed more than 1 m.
_SAMPLES = 5
DISAGREE_M = 2.0
_AGREE_M = 1.0


class HeightWitnesses:
    """Whether GPS and the barometer still agree on how far the aircraft has climbed."""

    def __init__(self) -> None:
        self.in_doubt = False
        self._gaps_m: deque[float] = deque(maxlen=_SAMPLES)
        self._gap_on_ground_m: float | None = None

    def compare(self, gps_m: float, barometer_m: float, armed: bool) -> None:
        self._gaps_m.append(gps_m - barometer_m)
        gap_m = median(self._gaps_m)
        if not armed:
            self._gap_on_ground_m, self.in_doubt = gap_m, False
        elif len(self._gaps_m) < _SAMPLES:
            return
        elif self._gap_on_ground_m is None:
            # Hawk started in flight, so only a slide from here on can be seen.
            self._gap_on_ground_m = gap_m
        else:
            slide_m = abs(gap_m - self._gap_on_ground_m)
            self.in_doubt = slide_m > (_AGREE_M if self.in_doubt else DISAGREE_M)


@dataclass(frozen=True)
class LinkQuality:
    radio_margin_db: float | None
    # The share of recent pings that were answered.
    answered: float | None


class Watch:
    def __init__(self) -> None:
        self._raised: set[Concern] = set()

    def changes(
        self, now: Situation, link: LinkQuality, limits: Limits
    ) -> list[tuple[Concern, bool]]:
        """Each concern that has just arisen (True) or passed (False)."""
        concerns: dict[Concern, tuple[bool, bool]] = {
            "low_battery": _battery(now, limits),
            "weak_link": _link(link),
            "height_in_doubt": (now.height_in_doubt, not now.height_in_doubt),
            "outside_envelope": _envelope(now, limits),
        }
        changed = [
            (concern, concern not in self._raised)
            for concern, (arises, passes) in concerns.items()
            if (passes if concern in self._raised else arises)
        ]
        self._raised ^= {concern for concern, _ in changed}
        return changed


# Each gives whether the concern arises, and whether it passes. The gap between the two keeps a
# reading that hovers on a threshold from being called out again and again.


def _battery(now: Situation, limits: Limits) -> tuple[bool, bool]:
    if now.battery_percent is None:
        return False, False
    spare_percent = now.battery_percent - limits.low_battery_percent
    return spare_percent <= 0, spare_percent >= _RECHARGED_PERCENT


def _link(link: LinkQuality) -> tuple[bool, bool]:
    margin_db = _STRONG_MARGIN_DB if link.radio_margin_db is None else link.radio_margin_db
    answered = _STRONG_ANSWERED if link.answered is None else link.answered
    weak = margin_db < WEAK_MARGIN_DB or answered < _WEAK_ANSWERED
    return weak, margin_db >= _STRONG_MARGIN_DB and answered >= _STRONG_ANSWERED


def _envelope(now: Situation, limits: Limits) -> tuple[bool, bool]:
    if now.position is None or not now.airborne:
        return False, True
    excess_m = max(
        now.position.radius_m - limits.max_radius_m, now.position.height_m - limits.max_height_m
    )
    # Where the pilot flies it by hand is the pilot's business.
    return excess_m > _DRIFT_M and now.control is Control.HAWK, excess_m <= 0
