"""Two ways to join Hawk to the field: in memory, and through MAVSDK and real sockets."""

import asyncio
import math
from contextlib import AsyncExitStack, asynccontextmanager

from pymavlink.dialects.v20 import development as mavlink

from hawk.flight.link import OWN_SYSTEM_ID, Message
from hawk.flight.mavsdk_link import MavsdkLink
from hawk.flight.old_news import OldNews
from hawk.flight.wire import Wire

_STATION = {"type": 6, "autopilot": 8, "base_mode": 0, "custom_mode": 0, "system_status": 0}
_DISCOVERY_S = 30


class _MemoryLink:
    """MAVSDK's part, without its threads."""

    system_id = 1

    def __init__(self, field):
        self._field = field
        self._codec = mavlink.MAVLink(None, OWN_SYSTEM_ID, 190)
        self._on_message = lambda message: None
        self._old_news = OldNews()
        field.deliver = self._take

    def subscribe(self, on_message):
        self._on_message = on_message

    def send(self, message):
        fields = {
            key: math.nan if value is None else value.encode() if isinstance(value, str) else value
            for key, value in message.fields.items()
        }
        data = getattr(self._codec, f"{message.name.lower()}_encode")(**fields).pack(self._codec)
        self._codec.seq = (self._codec.seq + 1) % 256
        self._field.hawk_sent(data)
        self._field.world.receive(data)

    async def beat(self):
        while True:
            self.send(Message("HEARTBEAT", _STATION))
            await asyncio.sleep(1)

    def _take(self, frame):
        packet = self._field.hawk_heard(frame)
        now_s = asyncio.get_running_loop().time()
        news = packet.system_id == self.system_id and not self._old_news.is_old(
            frame[4], packet.name, frame[10:-2], now_s
        )
        if news or packet.name == "RADIO_STATUS":
            self._on_message(Message(packet.name, packet.fields))


@asynccontextmanager
async def in_memory(field):
    link = _MemoryLink(field)
    beating = asyncio.create_task(link.beat())
    try:
        yield link
    finally:
        beating.cancel()


@asynccontextmanager
async def over_udp(field):
    class Port(asyncio.DatagramProtocol):
        def datagram_received(self, data, addr):
            field.world.receive(data)

    # A socket passes on only the bytes, so each frame's stamp is looked up on arrival.
    stamped = {}

    def deliver(frame):
        stamped[bytes(frame)] = frame
        port.sendto(frame)

    async with AsyncExitStack() as stack:
        wire = await Wire.open("udpin://127.0.0.1:0")
        stack.callback(wire.close)
        wire.tap_sent = field.hawk_sent
        wire.tap_received = lambda data: field.hawk_heard(stamped[data])
        port, _ = await asyncio.get_running_loop().create_datagram_endpoint(
            Port, remote_addr=("127.0.0.1", wire.udp_port)
        )
        stack.callback(port.close)
        field.deliver = deliver
        stack.callback(field.close)
        link = MavsdkLink(wire)
        stack.push_async_callback(link.close)
        await link.discover(_DISCOVERY_S)
        yield link
