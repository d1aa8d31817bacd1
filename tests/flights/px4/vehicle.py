"""Real PX4, with the part of `hawk_sitl.Vehicle`'s interface that the stories use."""

import asyncio
import cmath
import math
import struct

from pymavlink.dialects.v20 import development as mavlink

from hawk_sitl.modes import ENCODINGS, Mode
from tests.flights.px4.onlooker import Onlooker
from tests.flights.px4.transmitter import PARAMETERS, SLOTS, Transmitter

_READY_S = 60
_POLL_S = 0.1
_JOG_S = 0.2
_FULL_SPEED_M_S = 10
_FULL_CLIMB_M_S = 3
# Each parameter's value when failed, and when sound.
_FAULTS = {
    "battery": {"BAT_LOW_THR": (1.0, 0.15), "BAT_CRIT_THR": (1.0, 0.07)},
    "gps": {"SIM_GPS_USED": (0, 10)},
    "rc": {"COM_RC_LOSS_T": (0.5, PARAMETERS["COM_RC_LOSS_T"])},
}


class Px4Vehicle:
    """The transmitter is always on, because PX4 refuses the manual modes without one.

    As with the built-in aircraft, Hawk gets its channels only after `set_transmitter`.
    """

    def __init__(self, port, *, ground_truth):
        self._port = port
        self._onlooker = Onlooker(port, ground_truth=ground_truth)
        self._transmitter = Transmitter(port)
        self._shows_channels = False
        self._frames = []
        self._unconfirmed = set()
        port.on_station_packet = self._on_station_packet

    async def run(self):
        await asyncio.gather(self._port.run(), self._transmitter.run(), self._beat())

    async def get_ready(self):
        async with asyncio.timeout(_READY_S):
            self._unconfirmed = set(PARAMETERS)
            while self._unconfirmed or not self._onlooker.ready_to_arm:
                self._onlooker.ask_for_streams()
                for name in self._unconfirmed:
                    self._set_parameter(name, PARAMETERS[name])
                await asyncio.sleep(0.5)
            # PX4 refuses Mission in flight unless it has one.
            self._port.station.mission_count_send(1, 1, 1)
            while "MISSION_ACK" not in self._onlooker.latest:  # noqa: ASYNC110
                await asyncio.sleep(_POLL_S)
        self._port.on_api_frame = self._on_api_frame

    @property
    def truth(self):
        return self._onlooker.truth

    def receive(self, data):
        self._port.write_api(data)

    def step(self, _dt_s):
        frames, self._frames = self._frames, []
        return frames

    def select_mode(self, name):
        """By the switch, or by command where it has no such position or rests there already."""
        mode, transmitter = Mode(name), self._transmitter
        if mode in SLOTS and mode is not transmitter.switch:
            transmitter.switch = mode
            transmitter.send()
        else:
            encoding = ENCODINGS[mode]
            self._port.command(mavlink.MAV_CMD_DO_SET_MODE, 1, encoding.main, encoding.sub)

    def move_sticks(self):
        self._transmitter.pitch = 0.5
        self._transmitter.send()
        asyncio.get_running_loop().call_later(_JOG_S, setattr, self._transmitter, "pitch", 0.0)

    def fly_sticks(self, north_m_s, east_m_s, up_m_s):
        """The speed is only roughly the one asked for."""
        heading_rad = math.radians(self.truth.heading_deg)
        from_nose = complex(north_m_s, east_m_s) * cmath.rect(1 / _FULL_SPEED_M_S, -heading_rad)
        shares = from_nose.imag, from_nose.real, up_m_s / _FULL_CLIMB_M_S
        transmitter = self._transmitter
        transmitter.roll, transmitter.pitch, transmitter.throttle = (
            math.copysign(math.sqrt(abs(share)), share) for share in shares
        )

    def kill(self, engaged):
        self._transmitter.killed = engaged

    def set_transmitter(self, throttle=0.5, switch="hold"):
        self._transmitter.throttle, self._transmitter.switch = 2 * throttle - 1, Mode(switch)
        self._shows_channels = True

    def fail(self, kind):
        self._set_failed(kind, failed=True)

    def recover(self, kind):
        self._set_failed(kind, failed=False)

    def shift_home_altitude(self, metres):
        home = self._onlooker.latest["HOME_POSITION"]
        place = home.latitude, home.longitude, home.altitude / 1e3 + metres
        self._port.station.command_int_send(
            1, 1, mavlink.MAV_FRAME_GLOBAL, mavlink.MAV_CMD_DO_SET_HOME, 0, 0, 0, 0, 0, 0, *place
        )

    def _set_failed(self, kind, *, failed):
        if kind == "rc":
            self._transmitter.silent = failed
        for name, (when_failed, when_sound) in _FAULTS[kind].items():
            self._set_parameter(name, when_failed if failed else when_sound)

    def _set_parameter(self, name, value):
        kind = mavlink.MAV_PARAM_TYPE_REAL32
        if isinstance(value, int):
            # PX4 packs an integer's bytes into the float.
            (value,) = struct.unpack("<f", struct.pack("<i", value))
            kind = mavlink.MAV_PARAM_TYPE_INT32
        self._port.station.param_set_send(1, 1, name.encode(), value, kind)

    def _on_api_frame(self, frame):
        message_id = int.from_bytes(frame[7:10], "little")
        if self._shows_channels or message_id != mavlink.MAVLINK_MSG_ID_RC_CHANNELS:
            self._frames.append(frame)

    def _on_station_packet(self, packet):
        self._onlooker.take(packet)
        if packet.get_type() == "PARAM_VALUE":
            self._unconfirmed.discard(packet.param_id)
        elif packet.get_type() == "MISSION_REQUEST_INT":
            self._send_mission()

    def _send_mission(self):
        home = self._onlooker.latest["HOME_POSITION"]
        frame, loiter = mavlink.MAV_FRAME_GLOBAL_RELATIVE_ALT_INT, mavlink.MAV_CMD_NAV_LOITER_UNLIM
        self._port.station.mission_item_int_send(
            1, 1, 0, frame, loiter, 1, 1, 0, 0, 0, math.nan, home.latitude, home.longitude, 5
        )

    async def _beat(self):
        while True:
            self._port.station.heartbeat_send(
                mavlink.MAV_TYPE_GCS, mavlink.MAV_AUTOPILOT_INVALID, 0, 0, 0
            )
            await asyncio.sleep(1)
