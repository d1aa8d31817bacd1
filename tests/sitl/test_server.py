"""The aircraft over loopback UDP, as a task and as a process."""

import asyncio
import contextlib
import socket
import subprocess
import sys

import pytest
from pytest import approx

from hawk_sitl import Vehicle, serve

from .station import custom_mode, mavlink

PATIENCE_S = 30
COMMAND = [sys.executable, "-m", "hawk_sitl"]


@pytest.fixture
def listener():
    with socket.socket(type=socket.SOCK_DGRAM) as port:
        port.bind(("127.0.0.1", 0))
        port.setblocking(False)
        yield port


@contextlib.asynccontextmanager
async def serving(vehicle, to, **options):
    task = asyncio.create_task(serve(vehicle, to, **options))
    try:
        async with asyncio.timeout(PATIENCE_S):
            yield
    finally:
        task.cancel()
        with contextlib.suppress(asyncio.CancelledError):
            await task


async def hear(port, name, wanted=lambda _: True):
    while True:
        frame, sender = await asyncio.get_running_loop().sock_recvfrom(port, 300)
        message = mavlink.MAVLink(None).decode(bytearray(frame))
        if message.get_type() == name and wanted(message):
            return message, sender


async def test_another_sender_plays_the_pilot(listener):
    async with serving(Vehicle(), listener.getsockname(), speed=5):
        _, aircraft = await hear(listener, "HEARTBEAT")
        with socket.socket(type=socket.SOCK_DGRAM) as pilot:
            pilot.bind(("127.0.0.1", 0))
            pilot.setblocking(False)
            land = mavlink.MAVLink_command_long_message(1, 1, 176, 0, 1, 4, 6, 0, 0, 0, 0)
            pilot.sendto(b"\xfd\xffnoise", aircraft)
            pilot.sendto(land.pack(mavlink.MAVLink(None, 255, 190)), aircraft)
            ack, _ = await hear(pilot, "COMMAND_ACK")
        assert ack.target_system == 255
        await hear(listener, "HEARTBEAT", lambda beat: beat.custom_mode == custom_mode("land"))


async def test_it_keeps_sending_until_someone_listens(listener):
    address = listener.getsockname()
    listener.close()
    async with serving(Vehicle(), address, speed=5):
        await asyncio.sleep(0.1)
        with socket.socket(type=socket.SOCK_DGRAM) as late:
            late.bind(address)
            late.setblocking(False)
            report, _ = await hear(late, "ATTITUDE")
    assert report.time_boot_ms > 100


async def test_boot_time_catches_up_with_the_loop_after_a_stall(listener, monkeypatch):
    loop, vehicle, now_s = asyncio.get_running_loop(), Vehicle(), 0.0
    flown_s = []
    step = vehicle.step
    monkeypatch.setattr(vehicle, "step", lambda dt_s: flown_s.append(dt_s) or step(dt_s))
    with monkeypatch.context() as clock:
        clock.setattr(loop, "time", lambda: now_s)
        task = asyncio.create_task(serve(vehicle, listener.getsockname(), speed=3))
        await asyncio.sleep(0)
        for jump_s in (0.03, 4.0, 0.021, 0.5):
            now_s += jump_s
            for _ in range(50):
                await asyncio.sleep(0)
        task.cancel()
        await asyncio.wait([task])
    assert sum(flown_s) == approx(3 * now_s)


async def test_the_process_ends_when_its_input_closes(listener):
    to = f"127.0.0.1:{listener.getsockname()[1]}"
    process = await asyncio.create_subprocess_exec(
        *COMMAND, "--to", to, "--exit-with-stdin", stdin=subprocess.PIPE, stderr=subprocess.PIPE
    )
    try:
        async with asyncio.timeout(PATIENCE_S):
            await hear(listener, "HEARTBEAT")
            process.stdin.close()
            assert (await process.stderr.read(), await process.wait()) == (b"", 0)
    finally:
        if process.returncode is None:
            process.kill()


async def test_the_process_takes_faults_from_its_options_and_its_input(listener):
    to = f"127.0.0.1:{listener.getsockname()[1]}"
    options = ["--to", to, "--exit-with-stdin", "--firmware=1.14", "--fault=0.1:switch land"]
    process = await asyncio.create_subprocess_exec(
        *COMMAND, *options, "--speed=5", stdin=subprocess.PIPE, stderr=subprocess.PIPE
    )
    try:
        async with asyncio.timeout(PATIENCE_S):
            await hear(listener, "HEARTBEAT", lambda beat: beat.custom_mode == custom_mode("land"))
            process.stdin.write(b"\nswitch nowhere\nkill\n")
            await hear(listener, "HEARTBEAT", lambda beat: beat.system_status == 8)
            _, complaint = await process.communicate(b"")
    finally:
        if process.returncode is None:
            process.kill()
    assert complaint.startswith(b"Fault not applied: switch needs one of")
    assert (complaint.count(b"\n"), process.returncode) == (1, 0)


@pytest.mark.parametrize(
    "option",
    [
        "--to=14540",
        "--to=127.0.0.1:99999",
        "--speed=0",
        "--firmware=1.13",
        "--fault=kill",
        "--fault=nan:kill",
        "--fault=1:kil",
    ],
)
def test_a_bad_option_is_named(option):
    done = subprocess.run([*COMMAND, option], capture_output=True, text=True, timeout=PATIENCE_S)
    assert done.returncode == 2
    assert f"argument {option.split('=')[0]}:" in done.stderr
