"""Who has control (promise 6). While it is not Hawk, the validator approves nothing."""

from dataclasses import dataclass

from hawk.core.state import Control, Mode, Phase

HANDBACK_S = 1.0
# A commanded mode that has not shown in reports made this long afterwards never took. If it
# shows later, someone else chose it.
COMMAND_WINDOW_S = 2.0
# Take-off changes to Hold 0.8 m short of its height, and the height report lags the climb.
TAKEOFF_SHORTFALL_M = 1.3


@dataclass(frozen=True)
class Report:
    """A HEARTBEAT, or a CURRENT_MODE with `armed` and `killed` from the last heartbeat."""

    heartbeat: bool
    mode: Mode
    armed: bool
    killed: bool
    # A heartbeat's status is 5, or CURRENT_MODE's mode is not the one intended.
    failsafe: bool
    on_ground: bool
    height_m: float
    # It was made no earlier than the first and no later than the second.
    made_s: float
    heard_s: float


class Latch:
    def __init__(self) -> None:
        self._latched = False
        self._killed = False
        self._failsafe = False
        # The last mode seen outside a failsafe, and whether the pilot chose it.
        self._selected = Mode.HOLD
        self._pilot_chose = False
        # Hawk's commands that telemetry has yet to show, oldest first, with their times.
        self._awaited: list[tuple[Mode, float]] = []
        self._arm_sent_s: float | None = None
        self._takeoff_height_m = 0.0
        self._handback_s: float | None = None
        self._handback_has_heartbeat = False

    @property
    def control(self) -> Control:
        if self._killed:
            return Control.KILL
        if self._failsafe:
            return Control.FAILSAFE
        return Control.PILOT if self._latched else Control.HAWK

    @property
    def phase(self) -> Phase:
        if self._latched:
            return Phase.IDLE
        modes = (self._selected, self._awaited[-1][0] if self._awaited else None)
        if Mode.LAND in modes:
            return Phase.LANDING
        if Mode.TAKEOFF in modes:
            return Phase.TAKING_OFF
        return Phase.IDLE if self._arm_sent_s is None else Phase.ARMING

    def sent_arm(self, mode: Mode, now_s: float) -> None:
        self._selected = mode
        self._arm_sent_s = now_s

    def sent_takeoff(self, height_m: float, now_s: float) -> None:
        self._takeoff_height_m = height_m
        self.sent_mode(Mode.TAKEOFF, now_s)

    def sent_mode(self, mode: Mode, now_s: float) -> None:
        self._awaited.append((mode, now_s))

    def observe(self, report: Report) -> None:
        self._killed = report.killed
        if report.killed:
            self._set()
        elif not report.armed:
            self._disarmed(report)
        elif report.failsafe:
            self._set()
            self._failsafe = True
        else:
            self._in_flight(report)
        self._awaited = [
            (mode, sent_s)
            for mode, sent_s in self._awaited
            if report.made_s <= sent_s + COMMAND_WINDOW_S
        ]

    def _set(self) -> None:
        self._latched = True
        self._awaited = []
        self._arm_sent_s = None
        self._handback_s = None

    def _disarmed(self, report: Report) -> None:
        if self._arm_sent_s is not None and report.made_s <= self._arm_sent_s + COMMAND_WINDOW_S:
            return
        self._set()
        self._latched = self._failsafe = self._pilot_chose = False
        # So that an aircraft which someone else arms, or that is found flying, is Hawk's only
        # in Hold.
        self._selected = Mode.HOLD

    def _in_flight(self, report: Report) -> None:
        if not report.on_ground or report.mode is Mode.TAKEOFF:
            self._arm_sent_s = None
        # On disarming PX4 leaves Land by itself, and only a heartbeat says that it has disarmed.
        maybe_disarmed = self._selected is Mode.LAND and report.on_ground and not report.heartbeat
        if report.mode is not self._selected and not maybe_disarmed:
            self._changed(report)
        if report.heartbeat:
            self._failsafe = False
            self._handback_has_heartbeat = True
        # Only a heartbeat can show that this Hold is not a failsafe's.
        if (
            self._handback_s is not None
            and self._handback_has_heartbeat
            and report.made_s >= self._handback_s + HANDBACK_S
        ):
            self._latched = False
            self._handback_s = None

    def _changed(self, report: Report) -> None:
        hands_back = report.mode is Mode.HOLD and self._pilot_chose and not self._failsafe
        ours = not self._latched and self._claim(report)
        self._selected = report.mode
        self._pilot_chose = not ours and report.mode is not Mode.HOLD
        if ours:
            return
        self._set()
        if self._pilot_chose:
            self._failsafe = False
        if hands_back:
            self._handback_s = report.heard_s
            self._handback_has_heartbeat = False

    def _claim(self, report: Report) -> bool:
        """Whether Hawk caused this change. Each command explains one change at most."""
        awaited = [mode for mode, _ in self._awaited]
        if report.mode in awaited:
            del self._awaited[: awaited.index(report.mode) + 1]
            return True
        return (
            report.mode is Mode.HOLD
            and Mode.TAKEOFF in (self._selected, *awaited)
            and report.height_m >= self._takeoff_height_m - TAKEOFF_SHORTFALL_M
        )
