"""A four-cell battery that drains while the aircraft is armed."""

from enum import IntEnum

from hawk_sitl.notices import Notices
from hawk_sitl.parameters import Parameters

_CELLS = 4
_EMPTY_CELL_V = 3.6
_FULL_CELL_V = 4.05
_CAPACITY_MAH = 5000
_HOVER_CURRENT_A = 15.0
_IDLE_CURRENT_A = 0.5
_GAUGE_LAG_S = 1.0


class Charge(IntEnum):
    """Numbered as MAV_BATTERY_CHARGE_STATE."""

    OK = 1
    LOW = 2
    CRITICAL = 3
    EMERGENCY = 4


_WARNINGS = {
    Charge.LOW: "Low battery",
    Charge.CRITICAL: "Critical battery",
    Charge.EMERGENCY: "Emergency battery level",
}


class Battery:
    def __init__(self, parameters: Parameters, notices: Notices) -> None:
        self._parameters = parameters
        self._notices = notices
        self._announced = Charge.OK
        self._unseen_drain = 0.0
        self.remaining = 1.0
        self.current_a = _IDLE_CURRENT_A

    @property
    def voltage_v(self) -> float:
        return _CELLS * (_EMPTY_CELL_V + (_FULL_CELL_V - _EMPTY_CELL_V) * self.remaining)

    @property
    def consumed_mah(self) -> float:
        return _CAPACITY_MAH * (1 - self.remaining)

    @property
    def charge(self) -> Charge:
        if self.remaining < self._parameters["BAT_EMERGEN_THR"]:
            return Charge.EMERGENCY
        if self.remaining < self._parameters["BAT_CRIT_THR"]:
            return Charge.CRITICAL
        return Charge.LOW if self.remaining < self._parameters["BAT_LOW_THR"] else Charge.OK

    def step(self, dt_s: float, *, armed: bool) -> None:
        self.current_a = _HOVER_CURRENT_A if armed else _IDLE_CURRENT_A
        floor = max(self._parameters["SIM_BAT_MIN_PCT"] / 100, 0.0)
        drained = armed * dt_s / max(self._parameters["SIM_BAT_DRAIN"], 1.0)
        self._unseen_drain = min(self._unseen_drain + drained, max(self.remaining - floor, 0.0))
        seen = self._unseen_drain * dt_s / (_GAUGE_LAG_S + dt_s)
        self._unseen_drain -= seen
        self.remaining -= seen
        charge = self.charge
        if charge > self._announced:
            self._notices.critical(_WARNINGS[charge])
        self._announced = charge

    def fail(self) -> None:
        """Drop to the middle of the critical band."""
        band = self._parameters["BAT_CRIT_THR"] + self._parameters["BAT_EMERGEN_THR"]
        self.remaining = max(0.0, min(band / 2, 1.0))
