"""The whole aircraft, with no clock and no I/O: bytes and time go in, frames come out."""

import math
from dataclasses import dataclass

from hawk_sitl.autopilot import Autopilot
from hawk_sitl.geo import short_way_rad
from hawk_sitl.link import Link
from hawk_sitl.modes import Mode
from hawk_sitl.parameters import NEWEST_FIRMWARE, OLDEST_FIRMWARE, Firmware
from hawk_sitl.pilot import Sticks
from hawk_sitl.wander import Wander

LONGEST_STEP_S = 0.05


@dataclass(frozen=True, slots=True)
class Truth:
    """What an onlooker would see. Distances are from where the aircraft booted."""

    north_m: float
    east_m: float
    height_m: float
    heading_deg: float  # 0 up to 360
    speed_m_s: float  # horizontal and vertical together
    armed: bool
    mode: Mode
    failsafe: bool
    on_ground: bool


class Vehicle:
    def __init__(
        self,
        seed: int = 0,
        *,
        firmware: Firmware = (1, 17),
        boot_s: float = 1.0,
        heading_deg: float = 0.0,
        rate_cap_bytes_s: float | None = None,
        wander: bool = True,
    ) -> None:
        if not OLDEST_FIRMWARE <= firmware <= NEWEST_FIRMWARE:
            raise ValueError(f"firmware must be from {OLDEST_FIRMWARE} to {NEWEST_FIRMWARE}")
        _require_finite(boot_s, heading_deg)
        heading_rad = short_way_rad(math.radians(heading_deg))
        self._autopilot = Autopilot(firmware, boot_s, heading_rad, Wander(seed) if wander else None)
        self._link = Link(self._autopilot, rate_cap_bytes_s)

    @property
    def truth(self) -> Truth:
        autopilot, body = self._autopilot, self._autopilot.airframe.body
        return Truth(
            north_m=body.position_ne_m.real,
            east_m=body.position_ne_m.imag,
            height_m=body.height_m,
            heading_deg=round(math.degrees(body.heading_rad), 6) % 360,
            speed_m_s=math.hypot(abs(body.velocity_ne_m_s), body.climb_m_s),
            armed=autopilot.armed,
            mode=autopilot.mode,
            failsafe=autopilot.in_failsafe,
            on_ground=autopilot.airframe.on_ground,
        )

    def receive(self, data: bytes) -> None:
        """Take MAVLink bytes from any station. Commands act at once; `step` returns the replies."""
        self._link.receive(data)

    def step(self, dt_s: float) -> list[bytes]:
        """Advance and return the frames to send. A step of zero returns only waiting replies."""
        if not 0 <= dt_s < math.inf:
            raise ValueError(f"a step must be a finite time, zero or more, not {dt_s}")
        frames = self._link.replies()
        slices = math.ceil(dt_s / LONGEST_STEP_S - 1e-9)
        for _ in range(slices):
            self._autopilot.step(dt_s / slices)
            frames += self._link.telemetry(dt_s / slices)
        return frames

    def select_mode(self, name: str) -> None:
        """Flick the transmitter's switch to a mode, by way of another if it rests there already."""
        mode, pilot = Mode(name), self._autopilot.pilot
        if pilot.slot is not None:
            pilot.slot = pilot.slot_for(mode) or pilot.slot
        self._autopilot.request_mode(mode)

    def move_sticks(self) -> None:
        """Jog a stick and let go, which takes an automatic mode over to Position."""
        self._autopilot.pilot.jog()
        self._autopilot.notice_sticks()

    def fly_sticks(self, north_m_s: float, east_m_s: float, up_m_s: float) -> None:
        """Hold the sticks for this velocity. Moving or releasing them is a takeover too."""
        _require_finite(north_m_s, east_m_s, up_m_s)
        heading_rad = self._autopilot.airframe.setpoint.heading_rad
        self._autopilot.pilot.push_for(complex(north_m_s, east_m_s), up_m_s, heading_rad)
        self._autopilot.notice_sticks()

    def kill(self, engaged: bool) -> None:
        self._autopilot.set_kill_switch(engaged)

    def set_transmitter(self, throttle: float = 0.5, switch: str = "hold") -> None:
        """Connect a transmitter, or move its controls. The throttle runs from 0 to 1."""
        pilot = self._autopilot.pilot
        slot = pilot.slot_for(Mode(switch))
        if slot is None:
            raise ValueError(f"the switch has no position for {switch}")
        if not 0 <= throttle <= 1:
            raise ValueError(f"the throttle runs from 0 to 1, not {throttle}")
        pilot.hear(Sticks(throttle=2 * throttle - 1))
        pilot.has_transmitter = pilot.has_channels = True
        self._autopilot.move_switch(slot)
        self._autopilot.notice_sticks()

    def fail(self, kind: str) -> None:
        """Make the "battery" critical, or lose the "gps" or the "rc" link."""
        self._set_failed(kind, failed=True)

    def recover(self, kind: str) -> None:
        self._set_failed(kind, failed=False)

    def shift_home_altitude(self, metres: float) -> None:
        """Raise home until the next arming, so that `relative_alt` reads that much lower."""
        _require_finite(metres)
        self._autopilot.home.marked_height_m += metres

    def _set_failed(self, kind: str, *, failed: bool) -> None:
        if kind == "battery" and failed:
            self._autopilot.battery.fail()
        elif kind == "battery":
            self._autopilot.battery.remaining = 1.0
        elif kind == "gps":
            self._autopilot.gps.failed = failed
        elif kind == "rc":
            self._autopilot.pilot.failed = failed
        else:
            raise ValueError(f"{kind!r} is not one of 'battery', 'gps' and 'rc'")


def _require_finite(*numbers: float) -> None:
    if not all(map(math.isfinite, numbers)):
        raise ValueError(f"expected finite numbers, not {numbers}")
