"""Two of PX4's MAVLink links on one socket, so that their packets keep their order.

Hawk has the API link. The pilot and the onlooker have the ground station's, which no test spoils.
"""

import asyncio
import socket
import time
from contextlib import suppress

from pymavlink.dialects.v20 import development as mavlink

from tests.flights.px4.loop import Px4Loop

_LISTEN = ("127.0.0.1", 14540)
_API = ("127.0.0.1", 14580)
_STATION = ("127.0.0.1", 18570)
_BOOT_S = 60
_DATAGRAM_BYTES = 65535
_BUFFER_BYTES = 4 << 20
# Sent from boot, armed or not, and stamped with PX4's time.
TICK = mavlink.MAVLINK_MSG_ID_HIL_ACTUATOR_CONTROLS
_TICK_HZ = 50


class Port:
    def __init__(self):
        self.station = mavlink.MAVLink(self, 254, 190)
        self.on_api_frame = self.on_station_packet = lambda _: None
        self.ticking = asyncio.Event()
        self._frames, self._packets = [], []
        self._socket = socket.socket(socket.AF_INET, socket.SOCK_DGRAM)
        self._socket.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, _BUFFER_BYTES)
        self._socket.bind(_LISTEN)

    def close(self):
        self._socket.close()

    def write(self, frame):
        self._socket.sendto(frame, _STATION)

    def write_api(self, frame):
        self._socket.sendto(frame, _API)

    def command(self, command, *parameters):
        self.station.command_long_send(1, 1, command, 0, *(*parameters, *[0] * 7)[:7])

    def set_rate(self, message_id, hz):
        self.command(mavlink.MAV_CMD_SET_MESSAGE_INTERVAL, message_id, 1e6 / hz if hz else -1)

    def wait_for_boot(self, process):
        """Blocks, because a loop on PX4's time cannot run before PX4 does."""
        self._socket.setblocking(False)
        deadline_s = time.monotonic() + _BOOT_S
        while not any(packet.get_msgId() == TICK for packet in self._packets):
            assert process.running, "the --px4 command exited"
            assert time.monotonic() < deadline_s, f"no PX4 answered in {_BOOT_S} s"
            # The ground station's link answers whoever writes to it first.
            self.set_rate(TICK, _TICK_HZ)
            time.sleep(0.05)
            self._packets = [packet for _, packet in self._waiting() if packet]
        self._packets = []

    async def run(self):
        loop = asyncio.get_running_loop()
        loop.add_reader(self._socket, self._read, loop)
        try:
            await loop.create_future()
        finally:
            loop.remove_reader(self._socket)

    def _waiting(self):
        """Yields (frame, None) from the API link, and (None, packet) from the other."""
        with suppress(BlockingIOError):
            while True:
                data, sender = self._socket.recvfrom(_DATAGRAM_BYTES)
                if sender == _API:
                    yield data, None
                elif sender == _STATION:
                    packet = self.station.decode(bytearray(data))
                    if (packet.get_srcSystem(), packet.get_srcComponent()) == (1, 1):
                        yield None, packet

    def _read(self, loop):
        for frame, packet in self._waiting():
            if frame:
                self._frames.append(frame)
                continue
            self._packets.append(packet)
            if packet.get_msgId() != TICK:
                continue
            batch, self._frames, self._packets = (self._frames, self._packets), [], []
            if isinstance(loop, Px4Loop):
                loop.at_px4_time(packet.time_usec / 1e6, self._deliver, *batch)
            else:
                self._deliver(*batch)

    def _deliver(self, frames, packets):
        self.ticking.set()
        for packet in packets:
            self.on_station_packet(packet)
        for frame in frames:
            self.on_api_frame(frame)
