"""The aircraft on a pseudo-terminal."""

import asyncio
import contextlib
import os

import pytest

from hawk_sitl import Vehicle, World, serve_serial, simulate

from .station import mavlink

PATIENCE_S = 30


async def until(condition):
    for _ in range(PATIENCE_S * 100):
        if condition():
            return
        await asyncio.sleep(0.01)
    pytest.fail("it never happened")


@contextlib.contextmanager
def opened(path):
    port = os.open(path, os.O_RDWR | os.O_NONBLOCK | os.O_NOCTTY)
    try:
        yield port
    finally:
        os.close(port)


async def hear(port, name):
    parser = mavlink.MAVLink(None)
    parser.robust_parsing = True

    def heard():
        with contextlib.suppress(BlockingIOError):
            return name in [m.get_type() for m in parser.parse_buffer(os.read(port, 4096)) or []]

    await until(heard)


async def test_a_replugged_port_is_a_new_one_at_the_same_path(tmp_path):
    path, world = tmp_path / "radio", World(Vehicle())
    path.symlink_to(tmp_path / "left by a crash")
    flying = asyncio.create_task(serve_serial(world, path, speed=5))
    await until(path.exists)
    with opened(path) as old:
        await hear(old, "HEARTBEAT")
        world.apply("unplug")
        await until(lambda: not path.is_symlink())
        world.apply("plug")
        await until(path.exists)
        with pytest.raises(OSError, match="Input/output"):
            os.write(old, b"x")
    with opened(path) as new:
        land = mavlink.MAVLink_command_long_message(1, 1, 21, 0, *[0] * 7)
        os.write(new, land.pack(mavlink.MAVLink(None, 245, 190)))
        await hear(new, "COMMAND_ACK")
    assert world.truth.mode == "land"
    flying.cancel()
    await asyncio.wait([flying])
    assert not path.is_symlink()


async def test_what_is_already_at_the_path_is_left_alone(tmp_path):
    notes, link = tmp_path / "notes", tmp_path / "link"
    notes.write_text("mine")
    link.symlink_to(notes)
    for path in (notes, link):
        with pytest.raises(ValueError, match="argument --serial: cannot make"):
            await simulate(serial=path)
        assert path.read_text() == "mine"
