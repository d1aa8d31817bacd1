"""The target that each automatic mode flies to, and the demand that takes the aircraft there."""

import cmath
import math
from dataclasses import dataclass, replace
from enum import Enum, auto

from hawk_sitl import geo
from hawk_sitl.airframe import (
    CLIMB_ACCELERATION_M_S2,
    DESCENT_ACCELERATION_M_S2,
    Airframe,
    Demand,
    approach_speed_m_s,
)
from hawk_sitl.home import Home
from hawk_sitl.modes import Mode
from hawk_sitl.notices import Notices
from hawk_sitl.parameters import Parameters

_STORED_TARGET_LASTS_S = 0.5
_LEAST_LAUNCH_M = 0.2
_CRAWL_BELOW_M = 1.0
_CRAWL_M_S = 0.35
_SLOW_DESCENT_BELOW_M = 5.0
_FAST_DESCENT_ABOVE_M = 10.0
_FAST_DESCENT_M_S = 1.5
_TOP_SPEED_M_S = 12.0
_TOP_CLIMB_M_S = 2.3


class Leg(Enum):
    GO = auto()
    LAUNCH = auto()
    RETURN_CLIMB = auto()
    RETURN_CRUISE = auto()
    TOUCH_DOWN = auto()


@dataclass(frozen=True, slots=True)
class Target:
    position_ne_m: complex
    height_m: float
    heading_rad: float | None = None  # None faces the target while it is far away.
    speed_m_s: float | None = None
    leg: Leg = Leg.GO
    # The echo repeats coordinates as they were sent, even those that are not on the globe.
    sent_e7: tuple[int, int] | None = None


@dataclass(frozen=True, slots=True)
class Orbit:
    centre_ne_m: complex
    height_m: float
    radius_m: float
    clockwise_m_s: float


class Navigator:
    def __init__(
        self, parameters: Parameters, airframe: Airframe, home: Home, notices: Notices
    ) -> None:
        self._parameters = parameters
        self._airframe = airframe
        self._home = home
        self._notices = notices
        self._stored: tuple[Target, float] | None = None
        self.target: Target | None = None
        self.takeoff_height_m: float | None = None
        self.orbit: Orbit | None = None

    def enter(self, mode: Mode | None, now_s: float, *, landed: bool) -> None:
        """Begin a mode. None is for an aircraft that is disarmed or has no position."""
        body = self._airframe.body
        before, self.target = self.target, None
        if mode is Mode.HOLD:
            self.target = self._hold_target(before, now_s, landed=landed)
        elif mode is Mode.TAKEOFF or (mode is Mode.MISSION and landed):
            self.target = self._takeoff_target(landed=landed)
        elif mode is Mode.MISSION:
            self.target = self.stop_target()
        elif mode is Mode.LAND or (mode is Mode.RETURN and self._airframe.on_ground):
            # PX4 leaves the altitude of a landing at zero, and the echo shows it.
            self.target = replace(
                self.stop_target(),
                height_m=-geo.GROUND_AMSL_M,
                heading_rad=body.heading_rad,
                leg=Leg.TOUCH_DOWN,
            )
        elif mode is Mode.RETURN:
            self.target = self._return_climb()

    def store(self, target: Target, now_s: float) -> None:
        """Keep a target that arrived outside Hold, which flies it if it begins soon enough."""
        self._stored = (target, now_s)

    def keep_for_hold(self, now_s: float) -> None:
        """Let Hold finish the take-off's climb, unless a newer target is waiting for it."""
        if self.target and not self._stored_target(now_s):
            self.store(replace(self.target, leg=Leg.GO), now_s)

    def stop_target(self) -> Target:
        return Target(self._airframe.braking_point_ne_m(), self._airframe.body.height_m)

    def wants_launch(self) -> bool:
        return self.target is not None and (
            self.target.leg is not Leg.TOUCH_DOWN
            and self.target.height_m > self._airframe.ground_m + _LEAST_LAUNCH_M
        )

    def at_height(self) -> bool:
        """Near enough for PX4 to call the climb done, which is well short of the target."""
        return self.target is not None and (
            abs(self.target.height_m - self._airframe.body.height_m)
            <= self._parameters["NAV_MC_ALT_RAD"]
        )

    def advance(self) -> None:
        """Move on to the next leg when this one is done."""
        target, home = self.target, self._home
        if target is None:
            return
        if target.leg is Leg.LAUNCH and self.at_height() and not self._airframe.on_ground:
            self.target = replace(target, leg=Leg.GO)
        elif target.leg is Leg.RETURN_CLIMB and self.at_height():
            far = self._distance_m(home.position_ne_m) > self._parameters["RTL_MIN_DIST"]
            heading_rad = None if far else home.heading_rad
            self.target = Target(
                home.position_ne_m, target.height_m, heading_rad, leg=Leg.RETURN_CRUISE
            )
        elif target.leg is Leg.RETURN_CRUISE and self._is_near(target):
            self._notices.info("RTL: land at destination")
            self.target = Target(
                target.position_ne_m, home.height_m, home.heading_rad, leg=Leg.TOUCH_DOWN
            )

    def demand(self) -> Demand:
        target = self.target
        if target is None:
            return Demand()
        to_go_ne_m = target.position_ne_m - self._airframe.setpoint.position_ne_m
        speed_m_s = self._speed_m_s(abs(to_go_ne_m), target.speed_m_s)
        heading_rad = target.heading_rad
        if heading_rad is None and not self._is_near(target):
            heading_rad = cmath.phase(target.position_ne_m - self._airframe.body.position_ne_m)
        if target.leg is Leg.TOUCH_DOWN:
            velocity_ne_m_s = cmath.rect(speed_m_s, cmath.phase(to_go_ne_m))
            return Demand(velocity_ne_m_s, -self._landing_speed_m_s(), heading_rad)

        # The slower of the two axes sets the pace, which keeps the path straight.
        to_climb_m = target.height_m - self._airframe.setpoint.height_m
        axes = ((speed_m_s, abs(to_go_ne_m)), (self._climb_m_s(to_climb_m), abs(to_climb_m)))
        pace_hz = min((speed / distance for speed, distance in axes if distance > 1e-6), default=0)
        return Demand(to_go_ne_m * pace_hz, to_climb_m * pace_hz, heading_rad)

    def orbit_demand(self) -> Demand:
        if self.orbit is None:
            return Demand()
        orbit, setpoint = self.orbit, self._airframe.setpoint
        distance_m, bearing_rad = cmath.polar(setpoint.position_ne_m - orbit.centre_ne_m)
        inside_m = orbit.radius_m - distance_m
        outward_m_s = math.copysign(self._speed_m_s(abs(inside_m)), inside_m)
        to_climb_m = orbit.height_m - setpoint.height_m
        return Demand(
            complex(outward_m_s, orbit.clockwise_m_s) * cmath.rect(1, bearing_rad),
            math.copysign(self._climb_m_s(to_climb_m), to_climb_m),
            bearing_rad + math.pi,
        )

    def _stored_target(self, now_s: float) -> Target | None:
        if self._stored is None:
            return None
        target, stored_at_s = self._stored
        return target if now_s - stored_at_s < _STORED_TARGET_LASTS_S else None

    def _hold_target(self, before: Target | None, now_s: float, *, landed: bool) -> Target | None:
        stored, self._stored = self._stored_target(now_s), None
        if stored:
            return stored
        if before and before.leg is Leg.LAUNCH and self._airframe.on_ground:
            return replace(before, leg=Leg.GO)  # Hold does not call off a launch.
        return None if landed else self.stop_target()

    def _takeoff_target(self, *, landed: bool) -> Target:
        body = self._airframe.body
        height_m, self.takeoff_height_m = self.takeoff_height_m, None
        if height_m is None:
            # Measured from wherever the aircraft is, so a repeated take-off adds height.
            default_m = self._parameters["MIS_TAKEOFF_ALT"]
            height_m = body.height_m + default_m
            self._notices.info(f"Using default takeoff altitude: {default_m:.1f} m")
        if height_m < body.height_m:
            height_m = body.height_m
            self._notices.critical("Already higher than takeoff altitude")
        leg = Leg.LAUNCH if landed or self._airframe.on_ground else Leg.GO
        return Target(body.position_ne_m, height_m, leg=leg)

    def _return_climb(self) -> Target:
        body, home, parameters = self._airframe.body, self._home, self._parameters
        distance_m = self._distance_m(home.position_ne_m)
        radius_m, cone_deg = parameters["NAV_ACC_RAD"], parameters["RTL_CONE_ANG"]
        above_home_m = parameters["RTL_RETURN_ALT"]
        if cone_deg > 0 and distance_m <= radius_m:
            above_home_m = min(above_home_m, 2 * distance_m)
        elif cone_deg > 0 and distance_m <= parameters["RTL_MIN_DIST"]:
            cone_m = distance_m / math.tan(math.radians(min(cone_deg, 89)))
            above_home_m = min(above_home_m, max(cone_m, 2 * radius_m))
        height_m = max(home.height_m + above_home_m, body.height_m)
        self._notices.info(
            f"RTL: start return at {math.ceil(geo.GROUND_AMSL_M + height_m)} m"
            f" ({math.ceil(height_m - home.height_m)} m above destination)"
        )
        return Target(body.position_ne_m, height_m, body.heading_rad, leg=Leg.RETURN_CLIMB)

    def _speed_m_s(self, distance_m: float, cruise_m_s: float | None = None) -> float:
        airframe = self._airframe
        return min(
            cruise_m_s or max(self._parameters["MPC_XY_CRUISE"], 0.0),
            _TOP_SPEED_M_S,
            approach_speed_m_s(distance_m, airframe.acceleration_m_s2, airframe.jerk_m_s3),
        )

    def _climb_m_s(self, to_climb_m: float) -> float:
        if to_climb_m < 0:
            limit, acceleration_m_s2 = "MPC_Z_V_AUTO_DN", DESCENT_ACCELERATION_M_S2
        elif self.target and self.target.leg is Leg.LAUNCH:
            limit, acceleration_m_s2 = "MPC_TKO_SPEED", CLIMB_ACCELERATION_M_S2
        else:
            limit, acceleration_m_s2 = "MPC_Z_V_AUTO_UP", CLIMB_ACCELERATION_M_S2
        return min(
            max(self._parameters[limit], 0.0),
            _TOP_CLIMB_M_S,
            approach_speed_m_s(abs(to_climb_m), acceleration_m_s2, self._airframe.jerk_m_s3),
        )

    def _landing_speed_m_s(self) -> float:
        height_m = self._airframe.true_height_m
        if height_m < _CRAWL_BELOW_M:
            return _CRAWL_M_S
        slow_m_s = max(self._parameters["MPC_LAND_SPEED"], _CRAWL_M_S)
        share = (height_m - _SLOW_DESCENT_BELOW_M) / (_FAST_DESCENT_ABOVE_M - _SLOW_DESCENT_BELOW_M)
        return slow_m_s + (_FAST_DESCENT_M_S - slow_m_s) * max(0.0, min(share, 1.0))

    def _distance_m(self, position_ne_m: complex) -> float:
        return abs(position_ne_m - self._airframe.body.position_ne_m)

    def _is_near(self, target: Target) -> bool:
        return self._distance_m(target.position_ne_m) <= self._parameters["NAV_ACC_RAD"]
