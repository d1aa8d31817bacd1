"""Take-off and landing as the autopilot detects them: early going up, and late coming down."""

from hawk_sitl.notices import Notices
from hawk_sitl.parameters import Parameters

_SPOOL_UP_S = 1.0
_TAKEOFF_DETECTED_S = 0.8
_DISARM_REFUSED_S = 1.0
_LANDING_DETECTED_S = 3.2
_UNPOWERED_COUNTS_AS_LANDED_S = 0.35


class GroundWatch:
    def __init__(self, parameters: Parameters, notices: Notices) -> None:
        self._parameters = parameters
        self._notices = notices
        self.landed = True
        self.restart()

    def restart(self) -> None:
        """Call on arming and on disarming."""
        self._since_restart_s = 0.0
        self._launching_s = 0.0
        self._ramp_s = 0.0
        self._resting_s = 0.0
        self._has_flown = not self.landed
        self.has_lift = not self.landed

    @property
    def may_disarm(self) -> bool:
        return self.landed and self._launching_s < _DISARM_REFUSED_S

    def disarm_reason(self) -> str | None:
        """Why the aircraft should now disarm by itself, if it should."""
        if not self.landed:
            return None
        if self._has_flown:
            due = 0 < self._parameters["COM_DISARM_LAND"] <= self._resting_s
            return "landing" if due else None
        due = 0 < self._parameters["COM_DISARM_PRFLT"] <= self._since_restart_s - _SPOOL_UP_S
        return "auto preflight disarming" if due else None

    def step_disarmed(self, dt_s: float) -> None:
        self._since_restart_s += dt_s
        if self._since_restart_s >= _UNPOWERED_COUNTS_AS_LANDED_S:
            self.landed = True  # Even while it is still falling.

    def step_armed(self, dt_s: float, *, on_ground: bool, wants_up: bool) -> None:
        self._since_restart_s += dt_s
        if not on_ground:
            self._resting_s = 0.0
            self.landed, self.has_lift, self._has_flown = False, True, True
        elif wants_up:
            self._ramp_up(dt_s)
        else:
            self._rest(dt_s)

    def _ramp_up(self, dt_s: float) -> None:
        self._resting_s = 0.0
        self._launching_s += dt_s
        if self._since_restart_s > _SPOOL_UP_S:
            self._ramp_s += dt_s
        if self.landed and self._ramp_s >= _TAKEOFF_DETECTED_S:
            self.landed, self._has_flown = False, True
            self._notices.info("Takeoff detected")
        if not self.landed and self._ramp_s >= self._parameters["MPC_TKO_RAMP_T"]:
            self.has_lift = True

    def _rest(self, dt_s: float) -> None:
        self._launching_s = self._ramp_s = 0.0
        self._resting_s += dt_s
        if not self.landed and self._resting_s >= _LANDING_DETECTED_S:
            self.landed, self.has_lift, self._resting_s = True, False, 0.0
            self._notices.info("Landing detected")
