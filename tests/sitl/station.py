"""A ground station that flies a Vehicle in virtual time, through bytes alone."""

import math
import struct
from collections import defaultdict

from pymavlink.dialects.v20 import development as mavlink

from hawk_sitl import Vehicle

NAN = math.nan
KEEP = 2**31 - 1
DT_S = 0.05
ACCEPTED, TEMPORARILY_REJECTED, DENIED, UNSUPPORTED, FAILED = range(5)
ON_GROUND, IN_AIR, TAKING_OFF, LANDING = range(1, 5)
MODES = {
    "manual": (1, 0),
    "altitude": (2, 0),
    "position": (3, 0),
    "takeoff": (4, 2),
    "hold": (4, 3),
    "mission": (4, 4),
    "return": (4, 5),
    "land": (4, 6),
    "acro": (5, 0),
    "offboard": (6, 0),
    "stabilized": (7, 0),
}
METRES_PER_E7 = math.radians(1e-7) * 6_371_000


def custom_mode(name):
    main, sub = MODES[name]
    return main << 16 | sub << 24


def turn_deg(from_deg, to_deg):
    return math.remainder(to_deg - from_deg, 360)


class Station:
    def __init__(self, seed=0, *, wander=False, wait_s=1.5, **options):
        self.vehicle = Vehicle(seed, wander=wander, **options)
        self.codec = mavlink.MAVLink(None, 245, 190)
        self.beating = True
        self.steps = 0
        self.heard = defaultdict(list)
        self.bytes_heard = 0
        self.run(wait_s)
        if self.heard["HOME_POSITION"]:
            self.origin = self.last("HOME_POSITION")
            self.ground_amsl_m = self.origin.altitude / 1000

    @property
    def truth(self):
        return self.vehicle.truth

    @property
    def now_s(self):
        return self.steps * DT_S

    def send(self, message):
        """Returns the replies."""
        self.vehicle.receive(message.pack(self.codec))
        return self._hear(self.vehicle.step(0))

    def run(self, seconds):
        """Returns the truth after each step."""
        path = []
        for _ in range(round(seconds / DT_S)):
            if self.beating and self.steps % 20 == 0:
                self.send(mavlink.MAVLink_heartbeat_message(mavlink.MAV_TYPE_GCS, 8, 0, 0, 0, 3))
            self.steps += 1
            self._hear(self.vehicle.step(DT_S))
            path.append(self.truth)
        return path

    def until(self, condition, within_s=60):
        """Returns how long it took."""
        started_s = self.now_s
        while not condition(self.truth):
            assert self.now_s - started_s < within_s, f"never happened: {self.truth}"
            self.run(DT_S)
        return self.now_s - started_s

    def _hear(self, frames):
        messages = [self.codec.decode(bytearray(frame)) for frame in frames]
        self.bytes_heard += sum(map(len, frames))
        for message in messages:
            self.heard[message.get_type()].append(message)
        return messages

    def last(self, name):
        return self.heard[name][-1]

    def next(self, name):
        count = len(self.heard[name])
        self.until(lambda _: len(self.heard[name]) > count)
        return self.last(name)

    def rates_hz(self, seconds=20):
        self.heard.clear()
        self.bytes_heard = 0
        self.run(seconds)
        return defaultdict(float, {name: len(got) / seconds for name, got in self.heard.items()})

    def texts(self):
        self.run(DT_S)
        return "".join(chunk.text for chunk in self.heard["STATUSTEXT"]).split("\t")

    def command(self, command, *values):
        """Returns the ACK results."""
        values = [*values, *[NAN] * (7 - len(values))]
        return results(self.send(mavlink.MAVLink_command_long_message(1, 1, command, 0, *values)))

    def request(self, name):
        message_id = getattr(mavlink, f"MAVLINK_MSG_ID_{name}")
        request = mavlink.MAVLink_command_long_message(1, 1, 512, 0, message_id, *[NAN] * 6)
        return next((reply for reply in self.send(request) if reply.get_type() == name), None)

    def arm(self):
        return self.command(400, 1)

    def disarm(self, force=False):
        return self.command(400, 0, 21196 if force else 0)

    def take_off(self, height_m=NAN):
        return self.command(22, *[NAN] * 6, self.ground_amsl_m + height_m)

    def land(self):
        return self.command(21)

    def set_mode(self, name):
        return self.command(176, 1, *MODES[name])

    def hover(self, height_m=2.5):
        self.arm()
        self.take_off(height_m)
        self.until(lambda truth: truth.mode == "hold")
        self.run(10)
        return self

    def reposition(
        self, north_m=None, east_m=0, height_m=NAN, *, yaw=NAN, speed=-1, flag=0, frame=5, xy=None
    ):
        if north_m is not None:
            xy = (
                self.origin.latitude + round(north_m / METRES_PER_E7),
                self.origin.longitude + round(east_m / self._metres_per_longitude_e7),
            )
        x, y = xy or (KEEP, KEEP)
        z = self.ground_amsl_m + height_m
        message = mavlink.MAVLink_command_int_message(
            1, 1, frame, 192, 0, 0, speed, flag, NAN, yaw, x, y, z
        )
        return results(self.send(message))

    @property
    def _metres_per_longitude_e7(self):
        return METRES_PER_E7 * math.cos(math.radians(self.origin.latitude / 1e7))

    def echo(self):
        """North, east and height of the echoed target, or None if the echo is silent."""
        echo = self.request("POSITION_TARGET_GLOBAL_INT")
        return echo and (
            (echo.lat_int - self.origin.latitude) * METRES_PER_E7,
            (echo.lon_int - self.origin.longitude) * self._metres_per_longitude_e7,
            echo.alt - self.ground_amsl_m,
        )

    def landed_state(self):
        return self.request("EXTENDED_SYS_STATE").landed_state

    def status(self):
        return self.request("HEARTBEAT").system_status

    def read_parameter(self, name):
        request = mavlink.MAVLink_param_request_read_message(1, 1, name.encode(), -1)
        return next(map(parameter_value, self.send(request)), None)

    def set_parameter(self, name, value):
        kind = mavlink.MAV_PARAM_TYPE_REAL32
        if isinstance(value, int):
            kind = mavlink.MAV_PARAM_TYPE_INT32
            (value,) = struct.unpack("<f", struct.pack("<i", value))
        request = mavlink.MAVLink_param_set_message(1, 1, name.encode(), value, kind)
        return next(map(parameter_value, self.send(request)), None)


def results(replies):
    return [reply.result for reply in replies if reply.get_type() == "COMMAND_ACK"]


def parameter_value(message):
    layout = "<i" if message.param_type == mavlink.MAV_PARAM_TYPE_INT32 else "<f"
    return struct.unpack_from(layout, message.get_msgbuf(), 10)[0]
