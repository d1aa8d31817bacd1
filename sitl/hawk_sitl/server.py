"""Run a vehicle against the event loop's clock, over UDP or a serial port."""

import asyncio
import contextlib
import ipaddress
import math
import socket
from collections.abc import Callable, Iterable
from pathlib import Path

from hawk_sitl.vehicle import LONGEST_STEP_S, Vehicle
from hawk_sitl.world import World

_TICK_S = 0.02
_LONGEST_CATCH_UP_S = 1.0  # In one go, so that commands and cancellation still get through.
_DATAGRAMS_PER_TICK = 256


async def serve(aircraft: Vehicle | World, to: tuple[str, int], *, speed: float = 1.0) -> None:
    """Send to `to`, whether or not it is listening, and obey any sender, until cancelled."""
    family, address = _resolve(*to)
    with socket.socket(family, socket.SOCK_DGRAM) as port:
        port.setblocking(False)
        port.bind((_bind_host(family, address[0]), 0))

        def tick(dt_s: float) -> None:
            _send(port, aircraft.step(dt_s), address)
            # Read after stepping, so that a command acts, and TIMESYNC answers, at the present.
            for _ in range(_DATAGRAMS_PER_TICK):
                try:
                    data, sender = port.recvfrom(65535)
                except BlockingIOError:
                    break
                except ConnectionError:
                    continue  # Windows reports here that an earlier datagram found no listener.
                aircraft.receive(data)
                replies = aircraft.step(0)
                _send(port, replies, address)
                if sender[:2] != address:
                    _send(port, replies, sender)

        await _keep_time(tick, speed)


async def serve_serial(world: World, path: Path, *, speed: float = 1.0) -> None:
    """Serve over a pty with a symbolic link at `path`, until cancelled."""
    from hawk_sitl.serial_port import SerialPort  # Windows has no ptys, but can use the rest.

    times_unplugged = world.times_unplugged
    with contextlib.closing(SerialPort(path)) as port:

        def tick(dt_s: float) -> None:
            nonlocal times_unplugged
            frames = world.step(dt_s)
            if times_unplugged != world.times_unplugged:
                times_unplugged = world.times_unplugged
                port.close()
            if world.plugged:
                port.open()
            if data := port.read():
                world.receive(data)
            port.write(frames + world.step(0))

        await _keep_time(tick, speed)


async def _keep_time(tick: Callable[[float], None], speed: float) -> None:
    if not 0 < speed < math.inf:
        raise ValueError(f"speed must be a finite number above zero, not {speed}")
    loop = asyncio.get_running_loop()
    started_s, flown_s = loop.time(), 0.0
    while True:
        behind_s = max((loop.time() - started_s) * speed - flown_s, 0.0)
        dt_s = min(behind_s, _LONGEST_CATCH_UP_S)
        flown_s += dt_s
        tick(dt_s)
        await asyncio.sleep(0 if behind_s > dt_s else min(_TICK_S, LONGEST_STEP_S / speed))


def _resolve(host: str, port: int) -> tuple[socket.AddressFamily, tuple[str, int]]:
    """IPv4 is preferred, because a station on "localhost" usually listens there."""
    found = socket.getaddrinfo(host, port, type=socket.SOCK_DGRAM)
    family, *_, address = min(found, key=lambda entry: entry[0] != socket.AF_INET)
    return family, (str(address[0]), port)


def _bind_host(family: socket.AddressFamily, peer_host: str) -> str:
    if not ipaddress.ip_address(peer_host).is_loopback:
        return ""
    return "127.0.0.1" if family == socket.AF_INET else "::1"


def _send(port: socket.socket, frames: Iterable[bytes], address: tuple[str, int]) -> None:
    for frame in frames:
        try:
            port.sendto(frame, address)
        except OSError:
            continue  # A radio does not know whether anyone heard it.
