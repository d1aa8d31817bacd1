"""The GPS receiver, and how long the rest of the aircraft takes to notice its loss."""

from hawk_sitl.parameters import Parameters

_DEAD_RECKONING_S = 5.2
_HEALTH_BIT_LINGERS_S = 9.0
_SATELLITES_FOR_FIX = 4


class Gps:
    def __init__(self, parameters: Parameters) -> None:
        self._parameters = parameters
        self._lost_s = 0.0
        self.failed = False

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

    def step(self, dt_s: float) -> None:
        self._lost_s = 0.0 if self.has_fix else self._lost_s + dt_s
