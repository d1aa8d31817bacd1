"""The air that the aircraft flies in. These figures are plausible, and fitted to nothing."""

import math

_TOP_AIRSPEED_M_S = 12.0
_BUILDS_S = 1.0
_GUST_M_PER_M_S = 0.06
_CARRIED_SHARE = 0.5


class Wind:
    def __init__(self) -> None:
        self.steady_ne_m_s = 0j  # The way that it blows, which is opposite to where it is from.
        self._felt_ne_m_s = 0j

    @property
    def drift_ne_m_s(self) -> complex:
        """How it carries an aircraft that is not holding its position."""
        return self._felt_ne_m_s * _CARRIED_SHARE

    def step(self, dt_s: float) -> None:
        self._felt_ne_m_s += (self.steady_ne_m_s - self._felt_ne_m_s) * dt_s / _BUILDS_S

    def gust_offset_ne_m(self, now_s: float) -> complex:
        gust = 0.6 * math.sin(0.9 * now_s) + 0.4 * math.sin(2.1 * now_s)
        return self._felt_ne_m_s * _GUST_M_PER_M_S * gust

    def allow(self, wanted_ne_m_s: complex) -> complex:
        """The ground velocity nearest to the wanted one that the motors can make good."""
        through_air_ne_m_s = wanted_ne_m_s - self._felt_ne_m_s
        if abs(through_air_ne_m_s) <= _TOP_AIRSPEED_M_S:
            return wanted_ne_m_s
        return self._felt_ne_m_s + through_air_ne_m_s * _TOP_AIRSPEED_M_S / abs(through_air_ne_m_s)
