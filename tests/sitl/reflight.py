"""Send a recorded flight's commands to the built-in aircraft, and note what it does."""

import math

from hawk_sitl import Vehicle
from hawk_sitl.geo import GROUND_AMSL_M, to_field, to_globe_e7

from .station import KEEP, MODES, mavlink
from .traces import command_name, heartbeat_words, result_name

DT_S = 0.05
BOOT_S = 4.0
LANDED_STATES = {1: "ON_GROUND", 2: "IN_AIR", 3: "TAKEOFF", 4: "LANDING"}
MODE_NAMES = {main << 16 | sub << 24: name for name, (main, sub) in MODES.items()}
MODE_NAMES[3 << 16 | 1 << 24] = "orbit"
# Lower altitudes are the recordings' deliberate mistakes: heights sent as if above sea level.
LEAST_REAL_AMSL_M = 100


class Reflight:
    """Each recording began at a slightly different estimate, so places are from its arming."""

    def __init__(self, events, firmware):
        first = next(words for _, kind, words in events if kind == "place")
        latitude_e7, longitude_e7, altitude_mm, heading_cdeg = map(int, first)
        self._origin_ne_m = to_field(latitude_e7 / 1e7, longitude_e7 / 1e7)
        self._origin_amsl_m = altitude_mm / 1000
        self._vehicle = Vehicle(
            firmware=firmware,
            boot_s=BOOT_S,
            heading_deg=heading_cdeg / 100,
            wander=False,
            strict_modes=True,
        )
        self._codec = mavlink.MAVLink(None, 245, 190)
        self._now_s = self._beat_at_s = 0.0
        self._beating, self._sticks = False, None
        self._shown = {}
        self.events = []  # In the recording's own form.
        self.errors = []  # At each recorded place: time, metres across and up, and degrees.
        # The recordings do not all have the battery's defaults set over the link.
        self._vehicle.set_parameter("SIM_BAT_DRAIN", 60)
        for time_s, kind, words in events:
            self._run_until(time_s)
            if act := getattr(self, f"_on_{kind}", None):
                act(*words)

    def _run_until(self, time_s):
        while self._now_s < time_s - 1e-6:
            if self._beating and self._now_s >= self._beat_at_s:
                self._beat()
            if self._sticks:
                self._send(mavlink.MAVLink_manual_control_message(1, *self._sticks, 0), 255)
            dt_s = min(DT_S, time_s - self._now_s)
            self._now_s += dt_s
            self._vehicle.step(dt_s)
            self._look()

    def _look(self):
        mode = self._ask(mavlink.MAVLINK_MSG_ID_CURRENT_MODE)
        landed = self._ask(mavlink.MAVLINK_MSG_ID_EXTENDED_SYS_STATE)
        for kind, text in {
            "mode": f"{MODE_NAMES[mode.custom_mode]} {MODE_NAMES[mode.intended_custom_mode]}",
            "landed": LANDED_STATES[landed.landed_state],
            "heartbeat": heartbeat_words(self._ask(mavlink.MAVLINK_MSG_ID_HEARTBEAT)),
        }.items():
            if self._shown.get(kind) != text:
                self._shown[kind] = text
                self.events.append((self._now_s, kind, text.split()))

    def _ask(self, message_id):
        request = mavlink.MAVLink_command_long_message(1, 1, 512, 0, message_id, *[0] * 6)
        return self._codec.decode(bytearray(self._send(request)[0]))

    def _send(self, message, sender=245):
        self._codec.srcSystem = int(sender)
        self._vehicle.receive(message.pack(self._codec))
        return self._vehicle.step(0)

    def _beat(self):
        self._beat_at_s = self._now_s + 1
        self._send(mavlink.MAVLink_heartbeat_message(mavlink.MAV_TYPE_GCS, 8, 0, 0, 0, 3))

    def _command(self, message, sender):
        for frame in self._send(message, sender):
            ack = self._codec.decode(bytearray(frame))
            if ack.get_type() != "COMMAND_ACK":
                continue
            words = [str(ack.target_system), command_name(ack.command), result_name(ack.result)]
            self.events.append((self._now_s, "ack", words))
        self._look()

    def _altitude(self, amsl_m):
        shift_m = GROUND_AMSL_M - self._origin_amsl_m
        return amsl_m + shift_m if amsl_m > LEAST_REAL_AMSL_M else amsl_m

    def _from_origin_ne_m(self, latitude_e7, longitude_e7):
        return to_field(int(latitude_e7) / 1e7, int(longitude_e7) / 1e7) - self._origin_ne_m

    def _on_long(self, sender, name, *words):
        *values, amsl_m = map(float, words)
        command = getattr(mavlink, f"MAV_CMD_{name}")
        values.append(self._altitude(amsl_m))
        self._command(mavlink.MAVLink_command_long_message(1, 1, command, 0, *values), sender)

    def _on_int(self, sender, name, *words):
        *values, x, y, amsl_m, frame = map(float, words)
        if abs(x) < KEEP:
            x, y = to_globe_e7(self._from_origin_ne_m(x, y))
        head = (1, 1, int(frame), getattr(mavlink, f"MAV_CMD_{name}"), 0, 0)
        values += [int(x), int(y), self._altitude(amsl_m)]
        self._command(mavlink.MAVLink_command_int_message(*head, *values), sender)

    def _on_param(self, name, value):
        self._vehicle.set_parameter(name, float(value))

    def _on_fence(self, radius_m):
        """The model takes no uploads, but this circle was drawn around home."""
        self._on_param("GF_MAX_HOR_DIST", radius_m)

    def _on_heartbeat(self, armed, _):
        """The recorded scripts waited for a landing to end, so a late one spoils nothing else."""
        resume_s = self._now_s
        while armed == "disarmed" and self._vehicle.truth.armed and self._now_s < resume_s + 5:
            self._run_until(self._now_s + DT_S)
        self._beat_at_s -= self._now_s - resume_s
        self._now_s = resume_s

    def _on_station(self, state):
        self._beating = state == "on"
        self._beat()

    def _on_sticks(self, *axes):
        self._sticks = None if axes == ("off",) else list(map(int, axes))

    def _on_place(self, latitude_e7, longitude_e7, altitude_mm, heading_cdeg):
        truth, px4_ne_m = self._vehicle.truth, self._from_origin_ne_m(latitude_e7, longitude_e7)
        self.errors.append(
            (
                self._now_s,
                abs(complex(truth.north_m, truth.east_m) - px4_ne_m),
                truth.estimated_height_m - (int(altitude_mm) / 1000 - self._origin_amsl_m),
                math.remainder(truth.heading_deg - int(heading_cdeg) / 100, 360),
            )
        )
