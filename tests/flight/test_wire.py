import asyncio
import os
import socket
from contextlib import closing

import pytest

from hawk.core.errors import SetupError
from hawk.flight.wire import Wire
from tests.audio import until


@pytest.fixture
def pty():
    """The aircraft's end of a serial port, and Hawk's URL for the other."""
    far, near = os.openpty()
    os.set_blocking(far, False)
    with os.fdopen(far, "r+b", buffering=0) as aircraft, os.fdopen(near, "rb"):
        yield aircraft, f"serial://{os.ttyname(near)}"


@pytest.mark.parametrize(
    "url",
    [
        "",
        "udp://:14540",
        "udpin://127.0.0.1",
        "udpin://127.0.0.1:65536",
        "udpin://127.0.0.1:port",
        "tcpout://127.0.0.1:5760",
        "/dev/ttyUSB0",
        "serial://",
        "serial://loop://",
    ],
)
async def test_a_bad_url_gets_both_forms(url):
    with pytest.raises(SetupError, match=r"udpin://HOST:PORT.*serial://DEVICE:BAUD"):
        await Wire.open(url)


async def test_a_malformed_host_is_refused():
    with pytest.raises(SetupError, match="an address of this computer"):
        await Wire.open("udpin://127..0.1:0")


async def test_a_file_is_not_a_serial_port(tmp_path):
    (tmp_path / "file").touch()
    with pytest.raises(SetupError, match="Cannot open the serial port"):
        await Wire.open(f"serial://{tmp_path}/file:57600")


async def test_udp_answers_whoever_sent_and_taps_both_directions():
    received, tapped, sent = [], [], []
    with (
        closing(await Wire.open("udpin://127.0.0.1:0")) as wire,
        socket.socket(type=socket.SOCK_DGRAM) as aircraft,
    ):
        wire.on_bytes, wire.tap_received, wire.tap_sent = (
            received.append,
            tapped.append,
            sent.append,
        )
        aircraft.settimeout(30)
        aircraft.sendto(b"report", ("127.0.0.1", wire.udp_port))
        await until(lambda: received)
        wire.send(b"command")
        assert aircraft.recv(100) == b"command"
    wire.send(b"after the close")
    assert (received, tapped, sent) == ([b"report"], [b"report"], [b"command"])


async def test_a_udp_port_is_exclusive_even_against_a_station_that_would_share():
    with socket.socket(type=socket.SOCK_DGRAM) as station:
        station.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
        station.bind(("127.0.0.1", 0))
        with pytest.raises(SetupError, match="is in use"):
            await Wire.open(f"udpin://127.0.0.1:{station.getsockname()[1]}")


async def test_serial_carries_every_byte_both_ways(pty):
    (aircraft, url), every_byte = pty, bytes(range(256))
    received, arrived = bytearray(), bytearray()
    with closing(await Wire.open(url)) as wire:
        wire.on_bytes = received.extend
        aircraft.write(every_byte)
        wire.send(every_byte)
        await until(lambda: arrived.extend(aircraft.read() or b"") or len(arrived) >= 256)
        await until(lambda: len(received) >= 256)
    assert received == arrived == every_byte


async def test_a_write_to_an_unplugged_port_reports_nothing_but_other_faults_still_show(
    pty, caplog
):
    aircraft, url = pty
    with closing(await Wire.open(url)) as wire:
        await asyncio.sleep(0)
        aircraft.close()
        wire.send(b"command")
        assert not caplog.records
        asyncio.get_running_loop().call_exception_handler({"message": "another fault"})
        assert caplog.messages == ["another fault"]


async def test_a_port_that_has_stopped_draining_loses_packets_and_never_blocks(pty):
    _, url = pty
    sent = []
    with closing(await Wire.open(url)) as wire:
        wire.tap_sent = sent.append
        for _ in range(200_000):
            wire.send(b"x")
    assert 0 < len(sent) < 200_000
