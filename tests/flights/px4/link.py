"""Hawk's MAVSDK adapter, joined to the rig's radio so that its threads take no simulated time."""

import queue

from pymavlink.dialects.v20 import development as mavlink

from hawk.flight.mavsdk_link import MavsdkLink
from hawk.flight.wire import Wire

_SEND_S = 10


class PromptLink(MavsdkLink):
    """`send` returns once the packet is on the radio, which is when a story looks for it."""

    def __init__(self, radio):
        wire = Wire("the rig's radio")
        super().__init__(wire)
        self._radio = radio
        self._outbox = queue.SimpleQueue()
        self._sdk.subscribe_raw_bytes_to_be_sent(self._outbox.put)
        radio.deliver = lambda frame, _packet: wire.data_received(frame)

    def send(self, message):
        # MAVSDK's own packets go out with Hawk's, which pings every second.
        while not self._outbox.empty():
            self._radio.from_hawk(self._outbox.get())
        super().send(message)
        while True:
            frame = self._outbox.get(timeout=_SEND_S)
            self._radio.from_hawk(frame)
            if _carries(frame, message):
                return


def _carries(frame, message):
    packet = mavlink.MAVLink(None).decode(bytearray(frame))
    return packet.get_type() == message.name and all(
        getattr(packet, name) == message.fields[name]
        for name in ("command", "time_usec")
        if name in message.fields
    )
