"""Orders, takeovers and outages that cross on the radio (promises 6 to 9)."""

import asyncio

import pytest
from pytest import approx

from tests.flights.rig import command_name
from tests.flights.virtual import story

OLD_AND_NEW = pytest.mark.parametrize("firmware", [(1, 14), (1, 17)])


async def just_after_a_heartbeat(rig):
    seen = []
    rig.radio.down = lambda packet: seen.append(packet.get_type()) or [0]
    await rig.until(lambda: "HEARTBEAT" in seen)
    rig.radio.restore()


async def outage(rig, seconds, order):
    rig.radio.up = rig.radio.down = lambda packet: []
    rig.type(order)
    await asyncio.sleep(seconds)
    rig.radio.restore()
    await asyncio.sleep(10)


@OLD_AND_NEW
@story
async def test_a_blind_stop_does_not_overrule_the_takeover_that_follows_it(rig, firmware):
    await rig.take_off(height_m=9)
    rig.type("land")
    await asyncio.sleep(1.2)
    await just_after_a_heartbeat(rig)
    rig.radio.cut_downlink()
    await asyncio.sleep(1.1)
    rig.type("stop")
    rig.vehicle.select_mode("position")
    await asyncio.sleep(0.4)
    rig.radio.restore()
    await asyncio.sleep(6)

    assert rig.sent == ["land", "brake"]
    assert rig.truth.mode == "position"


@OLD_AND_NEW
@story
async def test_land_straight_after_a_stop_in_a_landing_lands(rig, firmware):
    await rig.take_off(height_m=9)
    rig.type("land")
    await asyncio.sleep(2)
    rig.type("stop")
    await rig.fly("land")

    assert rig.sent == ["land", "hold", "brake", "land"]
    assert not rig.truth.armed


@story
async def test_stop_then_a_move_breaks_off_a_landing_and_moves(rig):
    await rig.take_off(height_m=9)
    rig.type("land")
    await asyncio.sleep(2)
    await rig.fly("stop then go left 2 metres")

    assert rig.sent == ["land", "hold", "brake", "move"]


@OLD_AND_NEW
@story
async def test_a_countermanded_land_does_not_explain_the_pilots(rig, firmware):
    await rig.take_off(height_m=9)
    await just_after_a_heartbeat(rig)
    rig.type("land")
    rig.type("stop")
    await asyncio.sleep(1)
    rig.vehicle.select_mode("land")
    await asyncio.sleep(2.5)
    await rig.fly("stop")

    assert rig.refused == ["pilot_has_control"]
    assert rig.truth.mode == "land"


@OLD_AND_NEW
@story
async def test_a_stop_just_above_the_floor_does_not_claim_to_be_landing(rig, firmware):
    await rig.take_off(height_m=4)
    rig.type("land")
    await rig.until(lambda: rig.aircraft.gate.situation().position.height_m < 1.25)
    await rig.fly("stop")
    await asyncio.sleep(10)

    assert rig.said[1:] == ["Holding position."]
    assert rig.truth.armed


@OLD_AND_NEW
@story
async def test_a_plans_landing_does_not_overrule_a_takeover_hidden_by_an_outage(rig, firmware):
    await rig.take_off(height_m=6)
    rig.type("forward 3 metres then land")
    await rig.until(lambda: rig.truth.north_m > 2)
    await just_after_a_heartbeat(rig)
    rig.radio.cut_downlink()
    await asyncio.sleep(0.3)
    rig.vehicle.move_sticks()
    await asyncio.sleep(1.9)
    rig.radio.restore()
    await asyncio.sleep(4)

    assert rig.sent == ["move"]


@pytest.mark.parametrize("seconds", [0.1, 4])
@story
async def test_a_turn_that_was_lost_does_not_bend_the_next_move(rig, seconds):
    await rig.take_off()
    rig.radio.up = rig.radio.down = lambda packet: []
    rig.type("turn right 90 degrees")
    await asyncio.sleep(seconds)
    rig.radio.restore()
    await asyncio.sleep(2 if seconds > 1 else 0)
    await rig.fly("forward 4 metres")

    assert rig.truth.north_m == approx(4, abs=0.7)


@story
async def test_a_land_lost_in_an_outage_is_said(rig):
    await rig.take_off()
    await outage(rig, 3, "land")

    assert "I cannot see that order through." in rig.said


@story
async def test_a_move_that_comes_out_of_the_radios_buffer_after_an_outage_is_stopped(rig):
    await rig.take_off()
    rig.radio.up = lambda packet: [12] if command_name(packet) else []
    rig.radio.cut_downlink()
    rig.type("forward 5 metres")
    await asyncio.sleep(11)
    rig.radio.restore()
    await asyncio.sleep(15)

    assert rig.sent == ["move", "brake"]
    assert rig.truth.north_m < 2


@pytest.mark.parametrize("pilot_selects", ["position", None])
@story
async def test_land_is_not_sent_again_once_down(rig, pilot_selects):
    await rig.take_off()
    rig.type("land")
    await rig.until(lambda: rig.aircraft.gate.telemetry.on_ground)
    if pilot_selects:
        rig.vehicle.select_mode(pilot_selects)
    else:
        await rig.until(lambda: not rig.truth.armed)
    await asyncio.sleep(0.3)
    await rig.fly("land")

    assert rig.sent == ["land"]


@story(firmware=(1, 14))
async def test_a_pilot_who_flies_off_in_the_mode_that_hawk_armed_in_has_control(rig):
    rig.vehicle.select_mode("position")
    await asyncio.sleep(2)
    rig.radio.lose("takeoff")
    rig.type("take off")
    await rig.until(lambda: "takeoff" in rig.sent)
    rig.vehicle.fly_sticks(0, 0, 1)
    await asyncio.sleep(12)
    await rig.fly("land", "stop")

    assert rig.sent == ["arm", "takeoff"]


@story
async def test_an_old_disarmed_heartbeat_does_not_move_the_ceiling(rig):
    rig.radio.down = lambda packet: [0, 20] if packet.get_type() == "HEARTBEAT" else [0]
    await asyncio.sleep(1)
    rig.radio.restore()
    await rig.take_off(height_m=8)
    await asyncio.sleep(10)
    await rig.fly("go up 5 metres")

    assert rig.refused == ["ceiling"]


@story
async def test_an_outage_at_the_top_of_the_take_off_is_no_takeover(rig):
    rig.type("take off to 6 metres")
    await rig.until(lambda: rig.truth.height_m > 3)
    rig.radio.cut_downlink()
    await rig.until(lambda: rig.truth.mode == "hold")
    await asyncio.sleep(1)
    rig.radio.lose("GLOBAL_POSITION_INT", "POSITION_TARGET_GLOBAL_INT")
    await asyncio.sleep(2)
    rig.radio.restore()
    await asyncio.sleep(3)
    await rig.fly("stop")

    assert rig.sent[-1] == "brake"


@story
async def test_a_receiver_whose_channels_are_unseen_blocks_take_off(rig):
    rig.radio.lose("RC_CHANNELS")
    rig.vehicle.set_transmitter(throttle=0)
    await asyncio.sleep(3)
    await rig.fly("take off")

    assert rig.refused == ["transmitter_unread"]


@story
async def test_a_late_copy_of_an_old_mode_report_is_no_takeover(rig):
    await rig.take_off(height_m=9)
    rig.radio.down = lambda packet: [0, 0.8]
    await asyncio.sleep(1)
    rig.type("land")
    await asyncio.sleep(2)
    await rig.fly("stop")

    assert rig.sent == ["land", "hold", "brake"]


@story
async def test_a_late_report_that_is_the_only_sign_of_a_flick_is_a_takeover(rig):
    await rig.take_off()
    position_mode = 3 << 16
    rig.radio.down = lambda p: [0.8] if getattr(p, "custom_mode", 0) == position_mode else [0]
    rig.type("forward 3 metres then left 2 metres")
    await asyncio.sleep(1)
    rig.vehicle.flick("position", 0.3)
    await asyncio.sleep(20)

    assert any(line.startswith("You have control") for line in rig.said)
    assert rig.sent == ["move"]


@story
async def test_hawks_own_arming_is_seen_although_no_heartbeat_followed_the_first_position(rig):
    rig.end_hawk()
    rig.radio.lose("GLOBAL_POSITION_INT")
    rig.start_hawk()
    await rig.until(lambda: rig.aircraft.gate.telemetry.px4_multicopter)
    rig.radio.lose("HEARTBEAT")
    await rig.aircraft.get_ready(2)
    rig.type("take off")
    await rig.until(lambda: rig.sent)
    rig.radio.restore()
    await rig.settle()
    await rig.fly("go down 1 metre")

    assert not rig.refused


@story
async def test_stop_disarms_after_a_takeover_and_handback_before_the_takeoff(rig):
    rig.type("take off")
    await rig.until(lambda: rig.truth.armed)
    for mode in ("position", "hold"):
        rig.vehicle.select_mode(mode)
        await asyncio.sleep(2.5)
    await rig.fly("stop")

    assert rig.sent == ["arm", "disarm"]


@story(firmware=(1, 14))
async def test_the_pilots_return_is_not_taken_for_the_take_offs_target_coming_back(rig):
    await rig.take_off("go east 3 metres", height_m=9)
    await just_after_a_heartbeat(rig)
    rig.vehicle.select_mode("return")
    await asyncio.sleep(3)

    assert not rig.sent
