"""The transmitter's talk switch, over a radio that is slow, or holds packets back."""

import asyncio

import pytest

from hawk.core.bus import Bus
from hawk.core.speech import Utterance
from hawk.flight.aircraft import Aircraft
from hawk.flight.talk_switch import TalkSwitch
from hawk.hearing.talk_button import TalkButton
from tests.flights.virtual import story

# A test cannot move a spare channel of real PX4's.
pytestmark = pytest.mark.skipif("config.getoption('--px4')", reason="built-in aircraft only")


async def with_switch(rig, channel=7):
    rig.end_hawk()
    button = TalkButton(is_only_the_name=lambda text: False)
    switch = TalkSwitch(channel, button.switch_held)
    rig.aircraft = Aircraft(rig.link, rig.settings.limits, Bus(), switch)
    rig.vehicle.set_channel(7, 1000)
    await asyncio.sleep(20)
    return button


async def is_keyed(rig, button, release=False):
    """Whether a short word that begins now is keyed when it is delivered."""
    started_s = rig.now()
    await asyncio.sleep(0.4)
    if release:
        rig.vehicle.set_channel(7, 1000)
    await asyncio.sleep(0.4)
    return button.mark(Utterance("Land.", "heard", started_s, started_s + 0.4)).keyed


@story(rate_cap_bytes_s=1200)
async def test_every_short_press_is_caught_on_a_stock_radio(rig):
    button = await with_switch(rig)
    rig.radio.down = lambda packet: [0.1]
    for pause_s in (1.0, 1.05, 1.1, 1.15, 1.2, 1.25):
        rig.vehicle.set_channel(7, 2000)
        assert await is_keyed(rig, button, release=True)
        assert not await is_keyed(rig, button)
        assert rig.aircraft.gate.fresh
        await asyncio.sleep(pause_s)


@pytest.mark.parametrize(("channel", "pulse_us"), [(7, 1500), (8, 2000), (12, 2000)])
@story
async def test_the_middle_another_channel_and_an_absent_one_are_off(rig, channel, pulse_us):
    button = await with_switch(rig, channel)
    rig.vehicle.set_channel(7, pulse_us)
    assert not await is_keyed(rig, button)


@story
async def test_a_switch_last_seen_held_goes_stale(rig):
    button = await with_switch(rig)
    rig.vehicle.set_channel(7, 2000)
    assert await is_keyed(rig, button)
    rig.radio.lose("RC_CHANNELS")
    await asyncio.sleep(0.5)
    assert not await is_keyed(rig, button)


@story
async def test_an_old_press_in_a_backlog_opens_nothing(rig):
    button = await with_switch(rig)
    rig.radio.down = lambda packet: [4]
    await asyncio.sleep(0.5)
    rig.vehicle.set_channel(7, 2000)
    await asyncio.sleep(1)
    rig.vehicle.set_channel(7, 1000)
    await asyncio.sleep(3)
    assert not await is_keyed(rig, button)
