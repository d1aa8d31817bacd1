"""The GPS receiver: its altitude error, and how long its loss takes to be noticed."""

from hawk_sitl.parameters import Parameters

_DEAD_RECKONING_S = 5.2
_HEALTH_BIT_LINGERS_S = 9.0
_SATELLITES_FOR_FIX = 4
_FUSE_ALTITUDE = 2


class Gps:
    def __init__(self, parameters: Parameters) -> None:
        self._parameters = parameters
        self._lost_s = 0.0
        self._slide_m_s = 0.0
        self._slide_left_s = 0.0
        self.failed = False
        self.altitude_error_m = 0.0
        self.overconfident = False

    @property
    def satellites(self) -> int:
        return 0 if self.failed else int(max(0, min(self._parameters["SIM_GPS_USED"], 50)))

    @property
    def has_fix(self) -> bool:
        return self.satellites >= _SATELLITES_FOR_FIX

    @property
    def position_valid(self) -> bool:
        return self._lost_s < _DEAD_RECKONING_S

    @property
    def reported_healthy(self) -> bool:
        """SYS_STATUS goes on saying so for seconds after the failsafe has fired."""
        return self._lost_s < _HEALTH_BIT_LINGERS_S

    @property
    def is_height_reference(self) -> bool:
        fused = int(self._parameters["EKF2_GPS_CTRL"]) & _FUSE_ALTITUDE
        return self._parameters["EKF2_HGT_REF"] == 1 and bool(fused) and self.has_fix

    def slide(self, metres: float, seconds: float) -> None:
        self._slide_m_s, self._slide_left_s = metres / seconds, seconds
        self.overconfident = True

    def step(self, dt_s: float) -> float:
        """Returns how far the altitude slid."""
        self._lost_s = 0.0 if self.has_fix else self._lost_s + dt_s
        sliding_s = min(dt_s, self._slide_left_s)
        self._slide_left_s -= sliding_s
        self.altitude_error_m += self._slide_m_s * sliding_s
        return self._slide_m_s * sliding_s
