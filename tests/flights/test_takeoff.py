"""Take-off is the pilot's word (promise 4)."""

import asyncio

import pytest
from pymavlink.dialects.v20 import common
from pytest import approx

from hawk.core.events import SenseChanged
from tests.flights.virtual import story


@pytest.mark.parametrize("height_m", [1.5, 2.5, 10])
@story
async def test_it_reaches_its_height_with_no_top_up(rig, height_m):
    rig.hear(f"Hawk, take off to {height_m} metres.")
    await rig.settle()

    assert rig.sent == ["arm", "takeoff"]
    assert rig.truth.height_m == approx(height_m, abs=0.5)
    assert rig.said[-1] == "Airborne and steady."


@pytest.mark.parametrize(("height_m", "rule"), [(1.49, "takeoff_floor"), (10.01, "ceiling")])
@story
async def test_a_bad_height_is_refused_before_arming(rig, height_m, rule):
    await rig.fly(f"take off to {height_m} metres")

    assert rig.refused == [rule]
    assert not rig.sent


@pytest.mark.parametrize(
    ("text", "unprompted", "rules"),
    [
        ("Take off.", "Take off.", ["name_needed"]),
        ("Hawk, take off.", "Down.", ["not_borne_out"]),
        ("Hawk, take off.", "", ["not_borne_out"]),
        ("Hawk, take off.", "Don't take off.", ["not_borne_out"]),
        ("Hawk, don't take off.", None, []),
        ("Hawk, ready for take off?", None, []),
        ("Hawk, before we launch", None, []),
        ("Hawk, return to launch", None, ["on_ground"]),
    ],
)
@story
async def test_words_that_are_no_order_arm_nothing_but_get_an_answer(rig, text, unprompted, rules):
    rig.hear(text, unprompted=unprompted)
    await asyncio.sleep(3)

    assert not rig.sent
    assert rig.refused == rules
    assert len(rig.said) == 1


@pytest.mark.parametrize(("pause_s", "sent"), [(0.6, ["arm", "takeoff"]), (3, [])])
@story
async def test_the_name_carries_over_a_short_pause_only(rig, pause_s, sent):
    rig.hear("Hawk.")
    assert not rig.said
    await asyncio.sleep(pause_s + 1)
    rig.hear("Take off.")
    await rig.settle()

    assert rig.sent == sent


@pytest.mark.parametrize("mode", ["mission", "takeoff", "land", "stabilized"])
@story
async def test_it_never_arms_outside_hold_or_position(rig, mode):
    rig.vehicle.select_mode(mode)
    await asyncio.sleep(1)
    await rig.fly("take off")

    assert rig.refused == ["wrong_mode"]
    assert not rig.sent


@pytest.mark.parametrize("switch", ["hold", "position"])
@story
async def test_it_flies_with_the_transmitter_ready_for_a_takeover(rig, switch):
    rig.vehicle.set_transmitter(0.5, switch)
    await asyncio.sleep(5)
    await rig.take_off("forward 2 metres")

    assert rig.truth.north_m == approx(2, abs=0.7)


@pytest.mark.parametrize(
    ("throttle", "switch", "rule"),
    [(0, "hold", "throttle"), (0.9, "position", "throttle"), (0.5, "land", "mode_switch")],
)
@story
async def test_a_transmitter_that_would_drop_it_blocks_take_off(rig, throttle, switch, rule):
    rig.vehicle.set_transmitter(throttle, switch)
    await asyncio.sleep(1)
    # After a landing by the switch, PX4 reads Hold while the switch still rests on Land.
    rig.vehicle.receive(_hold_from_a_station())
    await asyncio.sleep(5)
    await rig.fly("take off")

    assert rig.refused == [rule]
    assert not rig.sent


def _hold_from_a_station():
    codec = common.MAVLink(None, 255, 190)
    return codec.command_long_encode(1, 1, 176, 0, 1, 4, 3, 0, 0, 0, 0).pack(codec)


@story
async def test_a_transmitter_that_cannot_be_read_blocks_take_off(rig):
    rig.radio.lose("PARAM_VALUE")
    rig.vehicle.set_transmitter(0.5, "hold")
    await asyncio.sleep(5)
    await rig.fly("take off")

    assert rig.refused == ["transmitter_unread"]


@story
async def test_a_lost_sense_blocks_take_off_but_not_stop_or_land(rig):
    rig.bus.emit(SenseChanged(sense="speaker", lost=True))
    await rig.fly("take off")
    assert rig.refused == ["lost_sense"]

    rig.bus.emit(SenseChanged(sense="speaker", lost=False))
    rig.forget()
    await rig.take_off()
    rig.bus.emit(SenseChanged(sense="log", lost=True))
    await rig.fly("stop", "land")
    assert rig.sent == ["brake", "land"]


@story
async def test_takeoff_waits_until_the_aircraft_is_seen_armed(rig):
    rig.radio.lose("arm")
    await rig.fly("take off")

    assert set(rig.sent) == {"arm"}
    assert len(rig.sent) <= 6
    assert rig.said == ["The aircraft did not arm."]


@story
async def test_a_takeoff_that_never_arrives_leaves_the_motors_off(rig):
    rig.radio.lose("takeoff")
    await rig.fly("take off")

    assert rig.sent[-1] in ("disarm", "land")
    await asyncio.sleep(3.5)
    assert "That order did not take." in rig.said
    assert not rig.truth.armed


@story
async def test_an_order_given_during_take_off_waits_for_it_however_long(rig):
    rig.type("take off to 9 metres")
    await asyncio.sleep(0.5)
    await rig.fly("forward 2 metres")

    assert rig.sent == ["arm", "takeoff", "move"]
    assert rig.radio.commands[2].at_s - rig.radio.commands[0].at_s > 8
    assert (rig.truth.north_m, rig.truth.height_m) == approx((2, 9), abs=0.7)


@story
async def test_a_follower_that_breaks_a_limit_is_refused_at_once(rig):
    rig.type("take off")
    await asyncio.sleep(0.5)
    rig.type("forward 7 metres")
    rig.type("take off")

    assert rig.refused == ["max_move", "not_on_ground"]
    await rig.settle()
    assert rig.sent == ["arm", "takeoff"]


@pytest.mark.parametrize("order", ["forward 2 metres", "go up 2 metres", "go forward", "land"])
@story
async def test_nothing_else_moves_an_aircraft_on_the_ground(rig, order):
    await rig.fly(order)

    assert rig.refused == ["on_ground"]
    assert not rig.sent


@story
async def test_a_joystick_on_a_simulator_is_no_transmitter(rig):
    codec = common.MAVLink(None, 255, 190)
    for _ in range(30):
        rig.vehicle.receive(codec.manual_control_encode(1, 0, 0, 500, 0, 0).pack(codec))
        await asyncio.sleep(0.1)
    rig.type("take off")
    await rig.until(lambda: rig.sent or rig.refused)

    assert rig.sent == ["arm"]
