"""Flies a story on a fresh PX4, or skips it with the reason why it cannot fly there."""

import asyncio
import dis
import warnings
from contextlib import asynccontextmanager, closing, contextmanager

import pytest

from tests.flights.px4.link import PromptLink
from tests.flights.px4.loop import Px4Loop
from tests.flights.px4.port import Port
from tests.flights.px4.process import Px4Process
from tests.flights.px4.vehicle import Px4Vehicle
from tests.flights.rig import SETTINGS, TICK_S, MemoryLink, Radio, Rig

FIRMWARE = (1, 17)
_BUILT_IN_ONLY = {
    "wander": "PX4 always wanders",
    "heading_deg": "PX4's simulator always starts facing north",
    "rate_cap_bytes_s": "PX4's API link has no radio's cap",
}
# Beyond this, Hawk's packets and the pilot's reach PX4 later than any story allows for.
_STARVED_S = 0.3
_TRIES = 3


class Px4Radio(Radio):
    def __setattr__(self, name, value):
        if name == "clock_rate" and value != 1:
            pytest.skip("PX4's clock cannot be slowed against Hawk's")
        if name == "vehicle" and not isinstance(value, Px4Vehicle):
            pytest.skip("the rig cannot reboot PX4 within a story")
        super().__setattr__(name, value)


def fly_story(command, test, arguments, options):
    """On PX4's clock. A failure counts unless the machine was too busy to keep up with PX4."""
    _skip_if_built_in_only(test, options | arguments)
    for tries_left in reversed(range(_TRIES)):
        with _booted(command, real_speed=False) as (process, port):
            loop = Px4Loop(process)
            try:
                with asyncio.Runner(loop_factory=lambda loop=loop: loop) as runner:
                    return runner.run(_fly(port, test, arguments, options))
            except Exception as failure:
                lag = f"The test fell up to {loop.worst_lag_s:.2f} s behind PX4."
                failure.add_note(lag)
                if loop.worst_lag_s < _STARVED_S or not tries_left:
                    raise
                warnings.warn(f"{lag} It is flown again after: {failure}", stacklevel=1)
    return None


@asynccontextmanager
async def over_udp(command):
    """`Rig.over_udp`, at real speed and judged by the simulator's ground truth."""
    with _booted(command, real_speed=True) as (_, port):
        async with _radio(port, ground_truth=True) as radio, Rig.over_udp(radio=radio) as rig:
            yield rig


def _skip_if_built_in_only(test, options):
    if options.get("firmware", FIRMWARE) != FIRMWARE:
        pytest.skip("needs other firmware")
    if options.get("seed") and not _reads(test, "seed"):
        pytest.skip("differs only in the built-in aircraft's seed")
    for option, reason in _BUILT_IN_ONLY.items():
        if option in options:
            pytest.skip(reason)


def _reads(function, name):
    # Python 3.13 loads two names with one instruction.
    values = (instruction.argval for instruction in dis.get_instructions(function))
    return any(name in (value if isinstance(value, tuple) else (value,)) for value in values)


@contextmanager
def _booted(command, *, real_speed):
    with closing(Port()) as port, closing(Px4Process(command, real_speed=real_speed)) as process:
        port.wait_for_boot(process)
        yield process, port


@asynccontextmanager
async def _radio(port, *, ground_truth):
    vehicle = Px4Vehicle(port, ground_truth=ground_truth)
    task = asyncio.create_task(vehicle.run())
    try:
        await port.ticking.wait()
        await vehicle.get_ready()
        yield Px4Radio(vehicle)
    finally:
        task.cancel()
        await asyncio.wait([task])


async def _fly(port, test, arguments, options):
    async with _radio(port, ground_truth=False) as radio:
        link = PromptLink(radio)
        try:
            # MAVSDK is slow to start, and Hawk would take the backlog for a delayed link.
            await asyncio.sleep(TICK_S)
            await asyncio.get_running_loop().catch_up()
            if before := options.get("before"):
                before(radio)
            settings = options.get("settings", SETTINGS)
            # MAVSDK's own heartbeat keeps real time, which is too seldom for a fast PX4.
            beat = MemoryLink(radio).beat()
            async with Rig.running(radio, link, settings, beat, discover=link.discover(30)) as rig:
                asyncio.get_running_loop().worst_lag_s = 0.0
                try:
                    await test(rig, **arguments)
                finally:
                    _print_record(rig)
        finally:
            await link.close()


def _print_record(rig):
    """pytest shows this on a failure."""
    print(f"At {rig.now():.2f} s: {rig.truth}", *rig.events, sep="\n")
    for command in rig.radio.commands:
        print(f"Sent at {command.at_s:.2f} s: {command.name}")
