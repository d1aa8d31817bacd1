"""The latest of each report from the aircraft, and when it was made (promise 3)."""

import math
from collections import deque
from dataclasses import dataclass
from typing import Any, Generic, TypeVar

from hawk.core.geometry import Point, shortest_turn_deg
from hawk.core.state import Mode
from hawk.flight.clock import AircraftClock
from hawk.flight.frame import Fix, Frame
from hawk.flight.health import Health
from hawk.flight.link import OWN_SYSTEM_ID, Message
from hawk.flight.modes import from_custom_mode
from hawk.safety.latch import Report

_PX4 = 12
# Quadrotor, hexarotor, octorotor, tricopter, dodecarotor, decarotor, generic multirotor.
_MULTICOPTERS = frozenset({2, 13, 14, 15, 29, 35, 43})
_ARMED_FLAG = 128
_STATUS_FAILSAFE = (5, 6)
_STATUS_KILLED = 8
_ON_GROUND = 1
_AIRBORNE = (2, 3, 4)
_UNKNOWN_HEADING = 65535
_ACK_ACCEPTED = (0, 5)

# With a longer silence around the arming, the aircraft may have been carried or flown.
_ARMING_GAP_S = 5.0
_TURN_WINDOW_S = 0.6
_STEADY_DEG = 3.0
_TURNING_DEG_S = 1.0
_LANDED_STATE_S = 2.5

Value = TypeVar("Value")
Fields = dict[str, Any]


@dataclass(frozen=True)
class Timed(Generic[Value]):
    value: Value
    made_s: float = -math.inf


@dataclass(frozen=True)
class Echo:
    """The target that PX4 is flying to. Its yaw is the moving setpoint, not the goal."""

    fix: Fix
    yaw_deg: float | None
    yaw_rate_deg_s: float


@dataclass(frozen=True)
class Ack:
    accepted: bool
    heard_s: float


class Telemetry:
    def __init__(self) -> None:
        self.clock = AircraftClock()
        self.heard_s = -math.inf
        self.px4_multicopter = False
        self.armed = Timed(False)
        self.killed = False
        self.mode = Timed(Mode.OTHER)
        # From CURRENT_MODE alone, which older firmware lacks.
        self.current_mode: Timed[Mode | None] = Timed(None)
        self.landed_state = Timed(0)
        self.fix: Timed[Fix | None] = Timed(None)
        self.heading_deg = 0.0
        self.speed_m_s = 0.0
        self.echo: Timed[Echo | None] = Timed(None)
        self.acks: dict[int, Ack] = {}
        self.saw_arming = False
        self.health = Health()
        self._fix_is_whole = False
        self._home: Fix | None = None
        self._ground_amsl_m: Timed[float | None] = Timed(None)
        self._headings: deque[Timed[float]] = deque(maxlen=64)

    @property
    def on_ground(self) -> bool:
        return self.landed_state.value == _ON_GROUND

    @property
    def airborne(self) -> bool:
        return self.landed_state.value in _AIRBORNE

    @property
    def position_valid(self) -> bool:
        return self._fix_is_whole and self.health.trusts_position

    @property
    def frame(self) -> Frame | None:
        if self._home is None:
            return None
        saved_m = self._ground_amsl_m.value
        return Frame(self._home, self._home.altitude_amsl_m if saved_m is None else saved_m)

    @property
    def position(self) -> Point | None:
        frame = self.frame
        return frame.to_point(self.fix.value) if frame and self.fix.value else None

    @property
    def heading_is_steady(self) -> bool:
        # The setpoint shows a turn that has only just begun, or is reversing.
        echo = self.echo.value if self.fix.made_s - self.echo.made_s < _TURN_WINDOW_S else None
        turning = echo is not None and abs(echo.yaw_rate_deg_s) > _TURNING_DEG_S
        return not turning and self.lately_turned_deg <= _STEADY_DEG

    @property
    def lately_turned_deg(self) -> float:
        earlier = [h for h in self._headings if h.made_s <= self.fix.made_s - _TURN_WINDOW_S]
        return abs(shortest_turn_deg(earlier[-1].value, self.heading_deg)) if earlier else math.inf

    def age_s(self, now_s: float) -> float:
        """The age of the newest report of any kind."""
        return now_s - min(self.heard_s, self.clock.unstamped(now_s))

    def take(self, message: Message, now_s: float) -> Report | None:
        """Returns what the latch needs to know, if the message reports a mode."""
        # The radio on this end reports even when the aircraft is silent.
        if message.name != "RADIO_STATUS":
            self.heard_s = now_s
        fields = message.fields
        made_s = self.clock.unstamped(now_s)
        match message.name:
            case "HEARTBEAT":
                return self._heartbeat(fields, made_s)
            case "CURRENT_MODE":
                return self._current_mode(fields, made_s)
            case "GLOBAL_POSITION_INT" | "POSITION_TARGET_GLOBAL_INT":
                stamp_s = self.clock.stamped(message.name, fields["time_boot_ms"] / 1e3, now_s)
                read = self._position if message.name == "GLOBAL_POSITION_INT" else self._echo
                if stamp_s is not None:
                    read(fields, stamp_s)
            case "EXTENDED_SYS_STATE":
                self.landed_state = Timed(fields["landed_state"], made_s)
            case "HOME_POSITION":
                self._home_position(fields)
            case "COMMAND_ACK" if fields["target_system"] in (0, OWN_SYSTEM_ID):
                self.acks[fields["command"]] = Ack(fields["result"] in _ACK_ACCEPTED, now_s)
            case _:
                amsl_m = self.fix.value.altitude_amsl_m if self.fix.value else None
                self.health.take(message, made_s, amsl_m, self.armed.value)
        return None

    def save_ground(self) -> None:
        if self.fix.value and not self.saw_arming:
            self._ground_amsl_m = Timed(self.fix.value.altitude_amsl_m, self.fix.made_s)

    def _heartbeat(self, fields: Fields, made_s: float) -> Report | None:
        self.px4_multicopter = fields["autopilot"] == _PX4 and fields["type"] in _MULTICOPTERS
        armed = bool(fields["base_mode"] & _ARMED_FLAG)
        flying = self.airborne and made_s - self.landed_state.made_s < _LANDED_STATE_S
        if not armed and flying and self.armed.value and fields["system_status"] != _STATUS_KILLED:
            # A late copy of an old heartbeat would release the latch and move the ground. After
            # a real disarming, the landed state follows at once.
            return None
        if not armed:
            self.saw_arming = False
            self.save_ground()
        elif not self.armed.value:
            self.saw_arming = made_s - self._ground_amsl_m.made_s <= _ARMING_GAP_S
            if not self.saw_arming:
                self._ground_amsl_m = Timed(None)
        self.armed = Timed(armed, made_s)
        self.killed = fields["system_status"] == _STATUS_KILLED
        self.mode = Timed(from_custom_mode(fields["custom_mode"]), made_s)
        return self._report(heartbeat=True, failsafe=fields["system_status"] in _STATUS_FAILSAFE)

    def _current_mode(self, fields: Fields, made_s: float) -> Report | None:
        if self.armed.made_s == -math.inf:
            return None
        self.mode = Timed(from_custom_mode(fields["custom_mode"]), made_s)
        self.current_mode = Timed(self.mode.value, made_s)
        overruled = fields["intended_custom_mode"] not in (0, fields["custom_mode"])
        return self._report(heartbeat=False, failsafe=overruled)

    def _report(self, heartbeat: bool, failsafe: bool) -> Report:
        fix, frame = self.fix.value, self.frame
        made_s = self.mode.made_s
        if self.armed.value and self.mode.value is Mode.HOLD:
            # What a change to Hold means depends on the height, so it is only as new as that.
            made_s = min(made_s, self.fix.made_s)
        return Report(
            heartbeat=heartbeat,
            mode=self.mode.value,
            armed=self.armed.value,
            killed=self.killed,
            failsafe=failsafe,
            on_ground=self.on_ground,
            height_m=fix.altitude_amsl_m - frame.ground_amsl_m if fix and frame else 0.0,
            made_s=made_s,
            heard_s=self.heard_s,
        )

    def _position(self, fields: Fields, made_s: float) -> None:
        placed = bool(fields["lat"] or fields["lon"])
        self._fix_is_whole = placed and fields["hdg"] != _UNKNOWN_HEADING
        self.fix = Timed(Fix(fields["lat"] / 1e7, fields["lon"] / 1e7, fields["alt"] / 1e3), made_s)
        self.heading_deg = fields["hdg"] / 100 % 360
        self.speed_m_s = math.hypot(fields["vx"], fields["vy"], fields["vz"]) / 100
        if not self._headings or abs(made_s - self._headings[-1].made_s) >= 0.05:
            self._headings.append(Timed(self.heading_deg, made_s))

    def _echo(self, fields: Fields, made_s: float) -> None:
        fix = Fix(fields["lat_int"] / 1e7, fields["lon_int"] / 1e7, fields["alt"] or 0.0)
        yaw_deg = None if fields["yaw"] is None else math.degrees(fields["yaw"])
        self.echo = Timed(Echo(fix, yaw_deg, math.degrees(fields["yaw_rate"] or 0)), made_s)

    def _home_position(self, fields: Fields) -> None:
        # PX4 moves home in flight, and the envelope must not move with it.
        if self._home is None or not self.armed.value or (self.on_ground and self.saw_arming):
            self._home = Fix(
                fields["latitude"] / 1e7, fields["longitude"] / 1e7, fields["altitude"] / 1e3
            )
