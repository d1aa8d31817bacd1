"""What really happened, for a test to hold against what the link said."""

import math
from dataclasses import dataclass
from typing import NamedTuple

from hawk_sitl.autopilot import Actor, Autopilot
from hawk_sitl.modes import Mode


class Place(NamedTuple):
    north_m: float
    east_m: float
    height_m: float  # As the aircraft estimates it. A landing's is far below the ground.
    heading_deg: float | None


@dataclass(frozen=True, slots=True)
class Truth:
    """Distances are from the origin, where an aircraft starts."""

    north_m: float
    east_m: float
    height_m: float
    heading_deg: float  # 0 up to 360
    speed_m_s: float  # horizontal and vertical together
    armed: bool
    mode: Mode
    failsafe: bool
    on_ground: bool
    estimated_height_m: float
    killed: bool
    target: Place | None  # None unless an automatic mode is flying to one.
    mode_changed_by: Actor

    @classmethod
    def of(cls, autopilot: Autopilot) -> "Truth":
        airframe, body = autopilot.airframe, autopilot.airframe.body
        place = None
        if target := autopilot.navigator.target:
            heading_deg = None if target.heading_rad is None else _compass_deg(target.heading_rad)
            place = Place(
                target.position_ne_m.real, target.position_ne_m.imag, target.height_m, heading_deg
            )
        return cls(
            north_m=body.position_ne_m.real,
            east_m=body.position_ne_m.imag,
            height_m=airframe.true_height_m,
            heading_deg=_compass_deg(body.heading_rad),
            speed_m_s=math.hypot(abs(body.velocity_ne_m_s), body.climb_m_s),
            armed=autopilot.armed,
            mode=autopilot.mode,
            failsafe=autopilot.in_failsafe,
            on_ground=airframe.on_ground,
            estimated_height_m=body.height_m,
            killed=autopilot.pilot.kill_engaged,
            target=place,
            mode_changed_by=autopilot.mode_changed_by,
        )


def _compass_deg(heading_rad: float) -> float:
    return round(math.degrees(heading_rad), 6) % 360
