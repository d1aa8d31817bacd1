"""Motion: a jerk-limited setpoint, and a body that trails it over flat ground.

Heights here are the aircraft's own estimate. When that is wrong, it is the ground that moves.
"""

import math
from dataclasses import dataclass, replace

from hawk_sitl.geo import short_way_rad
from hawk_sitl.parameters import Parameters
from hawk_sitl.wander import Wander
from hawk_sitl.wind import Wind

GRAVITY_M_S2 = 9.81
CLIMB_ACCELERATION_M_S2 = 4.0
DESCENT_ACCELERATION_M_S2 = 3.0

# Fitted to the recorded moves and stops.
_HORIZONTAL_LAG_S = 0.2
_VERTICAL_LAG_S = 0.1
_HEADING_LAG_S = 0.1
_HORIZONTAL_JERK_SHARE = 0.9
_APPROACH_SHARE = 0.93
_STICK_RESPONSE_S = 1.67
_STICK_BRAKING_S = 0.68
_STICK_JERK_M_S3 = 8.0
_STICK_ACCELERATION_M_S2 = 6.0
_TURN_ACCELERATION_SHARE = 1.12

_SETTLE_S = 0.12  # Longer than any step, or the setpoint would chatter around its goal.
_WANDER_GROWS_S = 3.0
_BRISK_TURN_DEG_S2 = 360.0


@dataclass(frozen=True, slots=True)
class Demand:
    """What the mode in charge asks of the airframe."""

    velocity_ne_m_s: complex = 0j
    climb_m_s: float = 0.0
    heading_rad: float | None = None  # None turns at `turn_rad_s` instead.
    turn_rad_s: float = 0.0
    by_sticks: bool = False


def approach_speed_m_s(distance_m: float, acceleration_m_s2: float, jerk_m_s3: float) -> float:
    """The speed from which a stop fits the distance, allowing time to reverse the acceleration.

    That allowance is why every move ends in a slow tail.
    """
    reversal_m_s = 2 * acceleration_m_s2**2 / jerk_m_s3
    speed_m_s = math.sqrt(reversal_m_s**2 + 2 * acceleration_m_s2 * distance_m) - reversal_m_s
    return speed_m_s * _APPROACH_SHARE


def _at_most(vector: complex, length: float) -> complex:
    return vector if abs(vector) <= length else vector * (length / abs(vector))


def _next_acceleration(
    shortfall_m_s: complex, now_m_s2: complex, limit_m_s2: float, jerk_m_s3: float, dt_s: float
) -> complex:
    """Close a gap in velocity, easing off in time to arrive with no acceleration left."""
    easing_m_s2 = math.sqrt(2 * jerk_m_s3 * abs(shortfall_m_s))
    wanted_m_s2 = _at_most(shortfall_m_s / _SETTLE_S, min(limit_m_s2, easing_m_s2))
    return now_m_s2 + _at_most(wanted_m_s2 - now_m_s2, jerk_m_s3 * dt_s)


@dataclass(slots=True)
class Motion:
    position_ne_m: complex = 0j
    velocity_ne_m_s: complex = 0j
    acceleration_ne_m_s2: complex = 0j
    height_m: float = 0.0
    climb_m_s: float = 0.0
    climb_m_s2: float = 0.0
    heading_rad: float = 0.0
    turn_rad_s: float = 0.0


class Airframe:
    def __init__(self, parameters: Parameters, start: Motion, wander: Wander | None) -> None:
        self._parameters = parameters
        self._wander = wander
        self._aloft_s = 0.0
        self.wind = Wind()
        self.ground_m = 0.0
        self.body = start
        self.setpoint = replace(start)

    @property
    def true_height_m(self) -> float:
        return self.body.height_m - self.ground_m

    @property
    def on_ground(self) -> bool:
        return self.body.height_m <= self.ground_m

    @property
    def jerk_m_s3(self) -> float:
        return max(self._parameters["MPC_JERK_AUTO"], 1.0)

    @property
    def acceleration_m_s2(self) -> float:
        return max(self._parameters["MPC_ACC_HOR"], 1.0)

    def braking_point_ne_m(self) -> complex:
        """Where PX4 expects to stop. It ignores acceleration, so an early stop overruns it."""
        velocity_ne_m_s = self.body.velocity_ne_m_s
        braking_s = abs(velocity_ne_m_s) / (2 * self.acceleration_m_s2) + 0.6
        return self.body.position_ne_m + velocity_ne_m_s * braking_s

    def shift_estimate(self, metres: float) -> None:
        """The aircraft has not moved, but believes that it has, and will fly to correct it."""
        self.ground_m += metres
        self.body.height_m += metres

    def fly(self, demand: Demand, now_s: float, dt_s: float) -> None:
        if self.on_ground and demand.climb_m_s <= 0:
            self.fall(dt_s)
            return
        self._aloft_s += dt_s
        self.wind.step(dt_s)
        self._move_setpoint(demand, dt_s)
        self._turn_setpoint(demand, dt_s)
        self._follow_setpoint(now_s, dt_s)

    def fall(self, dt_s: float) -> None:
        """No lift: drop, or stay on the ground."""
        body = self.body
        body.climb_m_s -= GRAVITY_M_S2 * dt_s
        body.height_m += body.climb_m_s * dt_s
        body.position_ne_m += body.velocity_ne_m_s * dt_s
        if self.on_ground:
            body = self.body = Motion(
                body.position_ne_m, height_m=self.ground_m, heading_rad=body.heading_rad
            )
        self._aloft_s = 0.0
        self.setpoint = Motion(
            body.position_ne_m,
            body.velocity_ne_m_s,
            height_m=body.height_m,
            climb_m_s=body.climb_m_s,
            heading_rad=body.heading_rad,
        )

    def _move_setpoint(self, demand: Demand, dt_s: float) -> None:
        setpoint, jerk_m_s3 = self.setpoint, self.jerk_m_s3
        shortfall_ne_m_s = self.wind.allow(demand.velocity_ne_m_s) - setpoint.velocity_ne_m_s
        limits = self.acceleration_m_s2, jerk_m_s3 * _HORIZONTAL_JERK_SHARE
        if demand.by_sticks:
            response_s = _STICK_RESPONSE_S if demand.velocity_ne_m_s else _STICK_BRAKING_S
            shortfall_ne_m_s *= _SETTLE_S / response_s
            limits = _STICK_ACCELERATION_M_S2, _STICK_JERK_M_S3
        setpoint.acceleration_ne_m_s2 = _next_acceleration(
            shortfall_ne_m_s,
            setpoint.acceleration_ne_m_s2,
            *limits,
            dt_s,
        )
        setpoint.position_ne_m += setpoint.velocity_ne_m_s * dt_s
        setpoint.velocity_ne_m_s += setpoint.acceleration_ne_m_s2 * dt_s
        setpoint.climb_m_s2 = _next_acceleration(
            demand.climb_m_s - setpoint.climb_m_s,
            setpoint.climb_m_s2,
            CLIMB_ACCELERATION_M_S2 if demand.climb_m_s > 0 else DESCENT_ACCELERATION_M_S2,
            jerk_m_s3,
            dt_s,
        ).real
        setpoint.height_m += setpoint.climb_m_s * dt_s
        setpoint.climb_m_s += setpoint.climb_m_s2 * dt_s

    def _turn_setpoint(self, demand: Demand, dt_s: float) -> None:
        setpoint = self.setpoint
        limit_deg_s2 = self._parameters.get("MPC_YAWRAUTO_ACC", _BRISK_TURN_DEG_S2)
        if demand.by_sticks:
            limit_deg_s2 = _BRISK_TURN_DEG_S2
        limit_rad_s2 = math.radians(max(limit_deg_s2, 1.0)) * _TURN_ACCELERATION_SHARE
        wanted_rad_s = demand.turn_rad_s
        if demand.heading_rad is not None:
            left_rad = short_way_rad(demand.heading_rad - setpoint.heading_rad)
            rate_rad_s = min(
                math.radians(max(self._parameters["MPC_YAWRAUTO_MAX"], 1.0)),
                math.sqrt(2 * limit_rad_s2 * abs(left_rad)) - limit_rad_s2 * dt_s / 2,
            )
            wanted_rad_s = _at_most(left_rad / _SETTLE_S, abs(rate_rad_s)).real
        change_rad_s = _at_most(wanted_rad_s - setpoint.turn_rad_s, limit_rad_s2 * dt_s).real
        setpoint.turn_rad_s += change_rad_s
        setpoint.heading_rad = short_way_rad(setpoint.heading_rad + setpoint.turn_rad_s * dt_s)

    def _follow_setpoint(self, now_s: float, dt_s: float) -> None:
        body, setpoint = self.body, self.setpoint
        aim_ne_m, aim_height_m = setpoint.position_ne_m, setpoint.height_m
        aim_heading_rad = setpoint.heading_rad
        share = min(self._aloft_s / _WANDER_GROWS_S, 1.0)
        aim_ne_m += share * self.wind.gust_offset_ne_m(now_s)
        if self._wander:
            aim_ne_m += share * self._wander.offset_ne_m(now_s)
            aim_height_m += share * self._wander.offset_up_m(now_s)
            aim_heading_rad += share * self._wander.offset_heading_rad(now_s)

        velocity_ne_m_s = (aim_ne_m - body.position_ne_m) / (_HORIZONTAL_LAG_S + dt_s)
        body.acceleration_ne_m_s2 = (velocity_ne_m_s - body.velocity_ne_m_s) / dt_s
        body.velocity_ne_m_s = velocity_ne_m_s
        body.position_ne_m += velocity_ne_m_s * dt_s
        body.climb_m_s = (aim_height_m - body.height_m) / (_VERTICAL_LAG_S + dt_s)
        body.height_m += body.climb_m_s * dt_s
        body.turn_rad_s = short_way_rad(aim_heading_rad - body.heading_rad) / (
            _HEADING_LAG_S + dt_s
        )
        body.heading_rad = short_way_rad(body.heading_rad + body.turn_rad_s * dt_s)
        if self.on_ground:
            body.height_m, body.climb_m_s = self.ground_m, 0.0
