"""Real PX4, with the part of `hawk_sitl.Vehicle`'s interface that the stories use."""

import asyncio
import cmath
import math
import struct

import pytest
from pymavlink.dialects.v20 import development as mavlink

from hawk_sitl import Vehicle
from hawk_sitl.modes import ENCODINGS, FLOWN_BY_STICKS, Mode
from tests.flights.px4.onlooker import Onlooker
from tests.flights.px4.transmitter import PARAMETERS, SLOTS, Transmitter

_READY_S = 60
_POLL_S = 0.1
_JOG_S = 0.2
_EMPTY_PERCENT = 5
_FULL_SPEED_M_S = 10
_FULL_CLIMB_M_S = 3
# Each parameter's value when failed, and when sound.
_FAULTS = {
    "battery": {"BAT_LOW_THR": (1.0, 0.15), "BAT_CRIT_THR": (1.0, 0.07)},
    "gps": {"SIM_GPS_USED": (0, 10)},
    "rc": {"COM_RC_LOSS_T": (0.5, PARAMETERS["COM_RC_LOSS_T"])},
}


class Px4Vehicle:
    """The transmitter comes on when the pilot first needs it, or else at the first take-off.

    In the air it has to be on already, because PX4 ignores a switch until it moves.
    """

    def __init__(self, port, *, ground_truth):
        self._port = port
        self._onlooker = Onlooker(port, ground_truth=ground_truth)
        self._transmitter = Transmitter(port)
        self._frames = []
        self._unconfirmed = set()
        port.on_station_packet = self._on_station_packet

    def __getattr__(self, name):
        if not name.startswith("_") and hasattr(Vehicle, name):
            pytest.skip(f"only the built-in aircraft has {name}")
        raise AttributeError(name)

    async def run(self):
        await asyncio.gather(self._port.run(), self._transmitter.run(), self._beat())

    async def get_ready(self):
        async with asyncio.timeout(_READY_S):
            self._unconfirmed = set(PARAMETERS)
            while self._unconfirmed or not self._onlooker.ready_to_arm:
                self._onlooker.ask_for_streams()
                for name in self._unconfirmed:
                    self.set_parameter(name, PARAMETERS[name])
                await asyncio.sleep(0.5)
            # PX4 refuses Mission in flight unless it has one.
            self._port.station.mission_count_send(1, 1, 1)
            while "MISSION_ACK" not in self._onlooker.latest:  # noqa: ASYNC110
                await asyncio.sleep(_POLL_S)
        self._port.on_api_frame = self._frames.append

    @property
    def truth(self):
        return self._onlooker.truth

    def receive(self, data):
        self._port.write_api(data)

    def step(self, _dt_s):
        self._transmitter.on |= not self.truth.on_ground
        frames = self._frames.copy()
        self._frames.clear()
        return frames

    def select_mode(self, name):
        """By the switch where moving it would have an effect, and otherwise by command."""
        mode, transmitter = Mode(name), self._transmitter
        by_switch = transmitter.heard and mode in SLOTS and mode is not transmitter.switch
        if mode in SLOTS:
            transmitter.switch = mode
        transmitter.on |= mode in FLOWN_BY_STICKS
        transmitter.send()
        if not by_switch:
            encoding = ENCODINGS[mode]
            self._port.command(mavlink.MAV_CMD_DO_SET_MODE, 1, encoding.main, encoding.sub)

    def flick(self, name, seconds=0.3):
        asyncio.get_running_loop().call_later(seconds, self.select_mode, self._transmitter.switch)
        self.select_mode(name)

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
        self._transmitter.on = True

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

    def set_battery(self, percent):
        """PX4's simulated battery is full whenever it is disarmed, unless it is made empty."""
        if percent < _EMPTY_PERCENT:
            unit, failure = mavlink.FAILURE_UNIT_SYSTEM_BATTERY, mavlink.FAILURE_TYPE_OFF
            self._port.command(mavlink.MAV_CMD_INJECT_FAILURE, unit, failure)
        else:
            self.set_parameter("SIM_BAT_MIN_PCT", float(percent))
            self.set_parameter("SIM_BAT_DRAIN", 1.0)

    def set_parameter(self, name, value):
        """The value's type must be the parameter's."""
        kind = mavlink.MAV_PARAM_TYPE_REAL32
        if isinstance(value, int):
            # PX4 packs an integer's bytes into the float.
            (value,) = struct.unpack("<f", struct.pack("<i", value))
            kind = mavlink.MAV_PARAM_TYPE_INT32
        self._port.station.param_set_send(1, 1, name.encode(), value, kind)

    def _set_failed(self, kind, *, failed):
        if kind not in _FAULTS:
            pytest.skip(f"only the built-in aircraft has the {kind} fault")
        if kind == "rc":
            self._transmitter.silent = failed
        for name, (when_failed, when_sound) in _FAULTS[kind].items():
            self.set_parameter(name, when_failed if failed else when_sound)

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
