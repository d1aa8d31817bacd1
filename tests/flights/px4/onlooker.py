"""Where PX4 is and what it is doing, read from a link that Hawk does not share."""

import math
from dataclasses import dataclass

from pymavlink.dialects.v20 import development as mavlink

from hawk_sitl.modes import ENCODINGS, Mode
from tests.flights.px4.port import TICK

_EARTH_M = 6_371_000
_MODES = {encoding.custom_mode: mode for mode, encoding in ENCODINGS.items()}
_ESTIMATE, _GROUND_TRUTH = "GLOBAL_POSITION_INT", "HIL_STATE_QUATERNION"
_NOT_STREAMS = ("COMMAND_", "MISSION_", "PARAM_", "STATUSTEXT", "EVENT", "UNKNOWN")


@dataclass(frozen=True)
class Truth:
    """Distances are from where the aircraft first armed."""

    north_m: float
    east_m: float
    height_m: float
    heading_deg: float
    speed_m_s: float
    armed: bool
    mode: Mode | None
    failsafe: bool
    on_ground: bool


class Onlooker:
    """The place is the simulator's ground truth, or else PX4's own estimate of it."""

    def __init__(self, port, *, ground_truth):
        self._port = port
        self._place = _GROUND_TRUTH if ground_truth else _ESTIMATE
        self._wanted_hz = {
            self._place: 25,
            "CURRENT_MODE": 25,
            "EXTENDED_SYS_STATE": 10,
            "HEARTBEAT": 1,
            "HOME_POSITION": 2,
            "SYS_STATUS": 5,
        }
        self._has_armed = False
        self._origin = None
        self.latest = {}

    def ask_for_streams(self):
        for name, hz in self._wanted_hz.items():
            if name != "HEARTBEAT":
                self._port.set_rate(getattr(mavlink, f"MAVLINK_MSG_ID_{name}"), hz)

    def take(self, packet):
        name = packet.get_type()
        self.latest[name] = packet
        if packet.get_msgId() == TICK:
            self._has_armed |= self._armed
        elif name == self._place and not self._has_armed:
            self._origin = packet
        elif name not in self._wanted_hz and not name.startswith(_NOT_STREAMS):
            self._port.set_rate(packet.get_msgId(), 0)

    @property
    def ready_to_arm(self):
        return self._wanted_hz.keys() <= self.latest.keys() and bool(
            self.latest["SYS_STATUS"].onboard_control_sensors_health
            & mavlink.MAV_SYS_STATUS_PREARM_CHECK
        )

    @property
    def truth(self):
        place, origin = self.latest[self._place], self._origin
        metres = math.radians(1e-7) * _EARTH_M
        landed_state = self.latest["EXTENDED_SYS_STATE"].landed_state
        return Truth(
            north_m=(place.lat - origin.lat) * metres,
            east_m=(place.lon - origin.lon) * metres * math.cos(math.radians(origin.lat / 1e7)),
            height_m=(place.alt - origin.alt) / 1e3,
            heading_deg=_heading_deg(place),
            speed_m_s=math.hypot(place.vx, place.vy, place.vz) / 100,
            armed=self._armed,
            mode=_MODES.get(self.latest["CURRENT_MODE"].custom_mode),
            failsafe=self.latest["HEARTBEAT"].system_status == mavlink.MAV_STATE_CRITICAL,
            on_ground=landed_state == mavlink.MAV_LANDED_STATE_ON_GROUND,
        )

    @property
    def _armed(self):
        # The heartbeat would be up to a second late.
        return bool(self.latest["HIL_ACTUATOR_CONTROLS"].mode & mavlink.MAV_MODE_FLAG_SAFETY_ARMED)


def _heading_deg(place):
    if place.get_type() == _ESTIMATE:
        return place.hdg / 100
    w, x, y, z = place.attitude_quaternion
    return math.degrees(math.atan2(2 * (w * z + x * y), 1 - 2 * (y * y + z * z))) % 360
