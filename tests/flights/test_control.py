"""The pilot always wins (promise 6)."""

import asyncio

import pytest
from pymavlink.dialects.v20 import common
from pytest import approx

from tests.flights.virtual import story

FIRMWARES = [(1, 14), (1, 17), (1, 18)]
PILOT = "You have control. To hand back, switch out of Hold and back."
FAILSAFE = "A failsafe has control. To hand back, switch out of Hold and back."


async def try_everything(rig):
    for order in ("stop", "land", "forward 1 metre", "return home"):
        rig.type(order)
        await asyncio.sleep(0.1)


async def hand_back(rig):
    rig.vehicle.select_mode("position")
    await asyncio.sleep(2)
    rig.vehicle.select_mode("hold")
    await asyncio.sleep(4)


@pytest.mark.parametrize("firmware", FIRMWARES)
@pytest.mark.parametrize("after_s", [0.0, 0.3, 2.0, 5.0, 7.5])
@story
async def test_land_selected_during_take_off_ends_in_a_landing(rig, firmware, after_s):
    rig.radio.lose("COMMAND_ACK")
    rig.type("take off then go forward 3 metres")
    # A switch that reaches PX4 before the Takeoff does is a race that docs/safety.md admits.
    await rig.until(lambda: rig.truth.mode == "takeoff")
    await asyncio.sleep(after_s)
    rig.vehicle.select_mode("land")
    await rig.until(lambda: not rig.truth.armed)
    await asyncio.sleep(10)

    assert rig.sent == ["arm", "takeoff"]
    assert not rig.truth.armed


@pytest.mark.parametrize("firmware", FIRMWARES)
@pytest.mark.parametrize("after_s", [0.0, 0.2, 2.0])
@story
async def test_land_selected_during_a_move_with_no_acks_ends_in_a_landing(rig, firmware, after_s):
    await rig.take_off()
    rig.radio.lose("COMMAND_ACK")
    rig.type("forward 3 metres then left 2 metres")
    await rig.until(lambda: rig.sent)
    await asyncio.sleep(after_s)
    rig.vehicle.select_mode("land")
    await asyncio.sleep(1.5)
    rig.type("stop")

    assert rig.said[1:] == [PILOT, f"Negative. {PILOT}"]
    await rig.until(lambda: not rig.truth.armed)
    assert rig.sent == ["move"]


@pytest.mark.parametrize("mode", ["position", "altitude", "stabilized", "return", "mission"])
@story
async def test_every_takeover_silences_hawk(rig, mode):
    await rig.take_off()
    rig.vehicle.select_mode(mode)
    await asyncio.sleep(0.5)
    await try_everything(rig)

    assert rig.refused == ["pilot_has_control"] * 4
    assert not rig.sent


@pytest.mark.parametrize("firmware", FIRMWARES)
@story
async def test_one_second_of_hold_hands_back_and_nothing_resumes(rig, firmware):
    await rig.take_off()
    rig.type("forward 3 metres then left 2 metres")
    await asyncio.sleep(1)
    rig.vehicle.move_sticks()
    await asyncio.sleep(2)
    rig.vehicle.select_mode("hold")
    await asyncio.sleep(0.95)
    assert rig.said[-1] == PILOT

    await asyncio.sleep(15)
    assert rig.said[-1] == "I have control."
    assert rig.sent == ["move"]
    await rig.fly("go up 1 metre")
    assert rig.sent == ["move", "move"]


@story
async def test_a_flick_too_short_for_the_heartbeat_ends_the_routine(rig):
    await rig.take_off()
    rig.type("forward 3 metres then left 2 metres")
    await asyncio.sleep(1)
    rig.vehicle.select_mode("position")
    await asyncio.sleep(0.3)
    rig.vehicle.select_mode("hold")
    await asyncio.sleep(20)

    assert PILOT in rig.said
    assert rig.sent == ["move"]


@pytest.mark.parametrize("firmware", FIRMWARES)
@pytest.mark.parametrize(("kind", "shows_s"), [("battery", 1.5), ("gps", 7), ("rc", 2.5)])
@story
async def test_a_failsafe_silences_hawk_even_in_hold(rig, firmware, kind, shows_s):
    rig.vehicle.set_transmitter()
    await asyncio.sleep(5)
    await rig.take_off(height_m=8)
    rig.vehicle.fail(kind)
    await asyncio.sleep(shows_s)
    await try_everything(rig)

    assert rig.refused == ["failsafe"] * 4
    assert FAILSAFE in rig.said
    assert not rig.sent


@pytest.mark.parametrize("firmware", FIRMWARES)
@story
async def test_a_failsafe_that_clears_by_itself_releases_nothing(rig, firmware):
    await rig.take_off(height_m=10)
    rig.vehicle.fail("gps")
    await rig.until(lambda: rig.truth.mode == "land")
    await asyncio.sleep(1.5)
    rig.vehicle.recover("gps")
    await rig.until(lambda: rig.truth.mode == "hold")
    await asyncio.sleep(10)
    await try_everything(rig)
    assert not rig.sent

    await hand_back(rig)
    assert rig.said[-1] == "I have control."


@story
async def test_a_kill_holds_the_latch_until_disarmed_and_released(rig):
    await rig.take_off()
    rig.vehicle.kill(True)
    await asyncio.sleep(10)
    await rig.fly("take off", "stop")
    assert rig.refused == ["killed", "killed"]
    assert not rig.sent

    rig.vehicle.kill(False)
    await asyncio.sleep(2)
    assert rig.said[-1] == "I have control."


@story
async def test_hold_selected_during_the_landing_is_not_overruled(rig):
    await rig.take_off(height_m=6)
    rig.radio.lose("COMMAND_ACK")
    rig.type("land")
    await asyncio.sleep(1)
    rig.vehicle.select_mode("hold")
    await asyncio.sleep(15)

    assert rig.sent == ["land"]
    assert rig.said[-1] == PILOT


@pytest.mark.parametrize("at_m", [2, 7.5])
@story
async def test_hold_selected_during_the_take_off_ends_what_was_to_follow(rig, at_m):
    rig.type("take off to 9 metres then go forward 3 metres")
    await rig.until(lambda: rig.truth.height_m > at_m)
    rig.vehicle.select_mode("hold")
    await asyncio.sleep(40)

    assert rig.sent == ["arm", "takeoff"]
    assert "Airborne and steady." not in rig.said


@pytest.mark.parametrize("uplink_lost", [False, True])
@story
async def test_a_target_from_another_station_ends_the_routine(rig, uplink_lost):
    await rig.take_off()
    if uplink_lost:
        # A stop that never arrived must not be taken for the cause of the new target.
        rig.radio.lose("brake", "move")
        await rig.fly("stop")
        await asyncio.sleep(3)
        rig.forget()
    rig.type("forward 3 metres then left 2 metres")
    await asyncio.sleep(0.5)
    ours, codec = rig.radio.commands[0].packet, common.MAVLink(None, 255, 190)
    theirs = (1, 1, 5, 192, 0, 0, 1, 1, 0, 0, ours.x + 30, ours.y, ours.z)
    rig.vehicle.receive(codec.command_int_encode(*theirs).pack(codec))
    await asyncio.sleep(30)

    assert rig.sent == ["move"]
    assert rig.said[-1].startswith("Something else changed the target")


@story
async def test_hawk_starts_latched_beside_an_aircraft_flying_outside_hold(rig):
    await rig.take_off()
    rig.end_hawk()
    rig.vehicle.select_mode("position")
    rig.start_hawk()
    await asyncio.sleep(3)
    await try_everything(rig)

    assert rig.refused == ["pilot_has_control"] * 4
    assert not rig.sent


@story
async def test_without_seeing_the_arming_it_says_so_and_descends_only_by_landing(rig):
    await rig.take_off(height_m=5)
    rig.end_hawk()
    rig.start_hawk()
    await asyncio.sleep(5)
    assert rig.said[0].startswith("I did not see the arming")

    await rig.fly("go down 1 metre", "forward 2 metres")
    assert rig.truth.height_m == approx(5, abs=0.7)
    await rig.fly("land")
    assert rig.refused == ["no_height_reference"]
    assert rig.sent == ["move", "land"]


@story
async def test_an_order_spoken_before_the_handback_is_not_flown_after_it(rig):
    await rig.take_off()
    await hand_back(rig)
    rig.hear("Go forward 3 metres.", ago_s=4)
    await rig.settle()

    assert rig.refused == ["overtaken"]
    assert not rig.sent


@story
async def test_a_take_off_that_hawk_finds_under_way_hands_nothing_back_as_it_ends(rig):
    rig.type("take off")
    await rig.until(lambda: rig.truth.mode == "takeoff")
    rig.end_hawk()
    rig.start_hawk()
    await asyncio.sleep(20)
    await rig.fly("go up 1 metre")

    assert rig.refused == ["pilot_has_control"]
