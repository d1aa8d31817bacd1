"""Runs the real `hawk` command, beside an aircraft that the test serves and watches."""

import asyncio
import json
import os
import socket
import subprocess
import sys
import tty
from contextlib import asynccontextmanager, closing, suppress
from pathlib import Path

from pymavlink import mavutil
from pymavlink.dialects.v20 import common as mavlink

from hawk_sitl import Vehicle, serve
from tests.audio import TEST_VOICE, until

HAWK = Path(sys.executable).with_name("hawk")
TIMEOUT_S = 240
_COMMAND_NAMES = {21: "land", 22: "takeoff", 176: "mode", 192: "move", 400: "arm"}
# Asking for a message, or for its rate, cannot move the aircraft.
_REQUESTS = (511, 512)
_NO_COORDINATE = 2**31 - 1


def environment(extra=None):
    return os.environ | {"HAWK_VOICE__MODEL": TEST_VOICE} | (extra or {})


def hawk(*arguments, typed="", env=None, **options):
    """Runs the command to its end."""
    options = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE} | options
    return subprocess.run(
        [HAWK, *map(str, arguments)],
        input=typed,
        env=environment(env),
        encoding="utf-8",
        timeout=TIMEOUT_S,
        **options,
    )


def json_lines(text):
    def refuse(constant):
        raise ValueError(f"{constant} is not JSON")

    return [json.loads(line, parse_constant=refuse) for line in text.splitlines()]


def own_lines(errors):
    """Standard error, less the notes of a first download and of a speaker on a busy machine."""
    return [line for line in errors.splitlines() if not line.startswith(("Fetching", "ALSA lib"))]


def assert_refused(result, *parts):
    """Exit 2, and one line on standard error that holds every part."""
    assert (result.returncode, result.stdout) == (2, ""), result.stderr
    assert len(own_lines(result.stderr)) == 1, result.stderr
    assert all(str(part) in result.stderr for part in parts), result.stderr


def free_port():
    with socket.socket(type=socket.SOCK_DGRAM) as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


def flight_commands(packets):
    """The name of each packet that could move the aircraft. "brake" is the empty reposition."""
    return [
        "brake"
        if getattr(packet, "x", None) == _NO_COORDINATE
        else _COMMAND_NAMES.get(packet.command, packet.command)
        for packet in packets
        if packet.get_type() in ("COMMAND_LONG", "COMMAND_INT") and packet.command not in _REQUESTS
    ]


def tlog_packets(flight):
    with closing(mavutil.mavlink_connection(str(flight / "telemetry.tlog"))) as tlog:
        return list(iter(tlog.recv_msg, None))


class WatchedVehicle(Vehicle):
    """Keeps every packet that reaches it."""

    url = None

    def __init__(self):
        super().__init__()
        self.packets = []
        self._parser = mavlink.MAVLink(None)

    @property
    def commands(self):
        return flight_commands(self.packets)

    def receive(self, data):
        self.packets += self._parser.parse_buffer(data) or []
        super().receive(data)


@asynccontextmanager
async def _in_background(work):
    task = asyncio.create_task(work)
    try:
        yield
    finally:
        task.cancel()
        with suppress(asyncio.CancelledError):
            await task


@asynccontextmanager
async def udp_vehicle(speed=4):
    vehicle, port = WatchedVehicle(), free_port()
    vehicle.url = f"udpin://127.0.0.1:{port}"
    async with _in_background(serve(vehicle, ("127.0.0.1", port), speed=speed)):
        yield vehicle


@asynccontextmanager
async def serial_vehicle(speed=4):
    """The aircraft is on the far end of a pty. The end of the block unplugs it."""
    vehicle, loop = WatchedVehicle(), asyncio.get_running_loop()
    far, near = os.openpty()
    tty.setraw(near)
    os.set_blocking(far, False)
    vehicle.url = f"serial://{os.ttyname(near)}:57600"

    async def fly():
        then_s = loop.time()
        while True:
            await asyncio.sleep(0.01)
            now_s = loop.time()
            frames = vehicle.step((now_s - then_s) * speed)
            then_s = now_s
            with suppress(BlockingIOError):
                vehicle.receive(os.read(far, 65536))
            with suppress(BlockingIOError):
                os.write(far, b"".join(frames + vehicle.step(0)))

    try:
        async with _in_background(fly()):
            yield vehicle
    finally:
        os.close(far)
        os.close(near)


class RunningHawk:
    """A `hawk … --json` process, and the events that it has printed so far."""

    def __init__(self, process, log_dir):
        self.process = process
        self.events = []
        self._log_dir = log_dir
        self._output = asyncio.create_task(self._read())
        self._errors = asyncio.create_task(process.stderr.read())

    @property
    def flight(self):
        [folder] = self._log_dir.iterdir()
        return folder

    def seen(self, event, **fields):
        wanted = {"event": event, **fields}.items()
        return [entry for entry in self.events if wanted <= entry.items()]

    async def until(self, condition):
        with suppress(TimeoutError):
            await until(lambda: condition() or self._output.done(), 120)
        errors = self._errors.result().decode() if self._errors.done() else ""
        story = [entry.get("text") or entry["event"] for entry in self.events]
        assert condition(), f"{story}\n{errors}"

    async def until_seen(self, event, **fields):
        await self.until(lambda: self.seen(event, **fields))

    def type(self, line):
        self.process.stdin.write(f"{line}\n".encode())

    async def take_off(self, words="take off"):
        await self.until_seen("noted", topic="ready")
        self.type(words)
        await self.until_seen("arrived")

    async def exited(self):
        """The exit status and standard error."""
        async with asyncio.timeout(TIMEOUT_S):
            await self._output
            return await self.process.wait(), (await self._errors).decode()

    async def assert_exits_cleanly(self):
        status, errors = await self.exited()
        assert (status, own_lines(errors)) == (0, [f"Logging to {self.flight}"]), errors

    async def _read(self):
        async for line in self.process.stdout:
            self.events.append(json.loads(line))


@asynccontextmanager
async def started(*arguments, log_dir, env=None):
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    command = [HAWK, *map(str, arguments), "--json", "--log-dir", log_dir]
    process = await asyncio.create_subprocess_exec(*command, env=environment(env), **pipes)
    running = RunningHawk(process, log_dir)
    try:
        yield running
    finally:
        if process.returncode is None:
            process.kill()
        process.stdin.close()
        await running.exited()


def typed_flight(vehicle, log_dir, env=None):
    arguments = ("fly", "--connect", vehicle.url, "--simulated", "--type", "--mute")
    return started(*arguments, log_dir=log_dir, env=env)
