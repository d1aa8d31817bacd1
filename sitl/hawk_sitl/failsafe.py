"""Which mode trouble imposes, and when."""

from enum import Enum, auto

from hawk_sitl.battery import Charge
from hawk_sitl.modes import Mode
from hawk_sitl.notices import Notices
from hawk_sitl.parameters import Parameters


class Cause(Enum):
    BATTERY_CRITICAL = auto()
    BATTERY_EMERGENCY = auto()
    STICKS_LOST = auto()
    STATION_LOST = auto()
    FENCE = auto()


BATTERY_CAUSES = {
    Charge.CRITICAL: Cause.BATTERY_CRITICAL,
    Charge.EMERGENCY: Cause.BATTERY_EMERGENCY,
}

_LINK_ACTIONS = {1: Mode.HOLD, 2: Mode.RETURN, 3: Mode.LAND}
# The parameter that chooses the action for each cause, and what its values select.
_ACTIONS = {
    Cause.BATTERY_CRITICAL: ("COM_LOW_BAT_ACT", {1: Mode.RETURN, 2: Mode.LAND, 3: Mode.RETURN}),
    Cause.BATTERY_EMERGENCY: ("COM_LOW_BAT_ACT", {1: Mode.RETURN, 2: Mode.LAND, 3: Mode.LAND}),
    Cause.STICKS_LOST: ("NAV_RCL_ACT", _LINK_ACTIONS),
    Cause.STATION_LOST: ("NAV_DLL_ACT", _LINK_ACTIONS),
    Cause.FENCE: ("GF_ACTION", {2: Mode.HOLD, 3: Mode.RETURN, 5: Mode.LAND}),
}
_EXEMPTIONS = {Cause.STICKS_LOST: "COM_RCL_EXCEPT", Cause.STATION_LOST: "COM_DLL_EXCEPT"}
_EXEMPTION_BITS = {Mode.MISSION: 1, Mode.HOLD: 2}
_SEVERITY = {None: 0, Mode.HOLD: 1, Mode.RETURN: 2, Mode.LAND: 3}


class Failsafe:
    """A failsafe outlasts its cause. Only a mode change or disarming ends it."""

    def __init__(self, parameters: Parameters, notices: Notices) -> None:
        self._parameters = parameters
        self._notices = notices
        self._answered: set[Cause] = set()
        self._action: Mode | None = None
        self._delay_left_s = 0.0

    @property
    def delaying(self) -> bool:
        return self._delay_left_s > 0

    @property
    def mode(self) -> Mode | None:
        return Mode.HOLD if self.delaying else self._action

    def cancel(self) -> None:
        """A cause that is still present does not fire again. Only a new one does."""
        self._action, self._delay_left_s = None, 0.0

    def step(self, causes: set[Cause], intended: Mode, dt_s: float) -> None:
        if self.delaying:
            self._delay_left_s -= dt_s
            if not self.delaying:
                self._notices.critical("Failsafe activated")
        self._answered &= causes
        if causes == self._answered:
            return
        for cause in Cause:
            action = self._action_for(cause, intended) if cause in causes else None
            if action and cause not in self._answered:
                self._answered.add(cause)
                self._begin(action)

    def _action_for(self, cause: Cause, intended: Mode) -> Mode | None:
        exempt = int(self._parameters.get(_EXEMPTIONS.get(cause, ""), 0))
        if exempt & _EXEMPTION_BITS.get(intended, 0):
            return None
        parameter, actions = _ACTIONS[cause]
        action = actions.get(int(self._parameters[parameter]))
        # An aircraft that is already coming down or home is left to get on with it.
        if intended in (Mode.LAND, Mode.RETURN) and _SEVERITY[action] <= _SEVERITY[intended]:
            return None
        return action

    def _begin(self, action: Mode) -> None:
        if _SEVERITY[action] <= _SEVERITY[self._action]:
            return
        delay_s = self._parameters["COM_FAIL_ACT_T"]
        if self._action is None and action is not Mode.HOLD and delay_s > 0:
            self._delay_left_s = delay_s
            self._notices.critical(f"Failsafe activated: entering Hold for {delay_s:.0f} seconds")
        elif not self.delaying:
            self._notices.critical("Failsafe activated")
        self._action = action
