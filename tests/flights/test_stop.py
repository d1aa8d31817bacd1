"""Stop comes first: a story for each row of promise 8's table."""

import asyncio

import pytest

from tests.flights.rig import apart_m, command_name
from tests.flights.virtual import story


@pytest.mark.parametrize("seed", range(5))
@pytest.mark.parametrize("covered_m", [0.5, 2.5])
@story
async def test_stop_in_a_five_metre_move_rests_within_1_8_m(rig, seed, covered_m):
    await rig.take_off()
    start = rig.truth
    rig.type("forward 5 metres")
    await rig.until(lambda: rig.truth.north_m - start.north_m >= covered_m)
    at_stop = rig.truth
    rig.hear("Stop!")

    assert rig.sent == ["move", "brake"]
    assert max(apart_m(at_stop, point) for point in await rig.path(10)) < 1.8
    assert rig.sent == ["move", "brake"]


@story
async def test_stop_skips_the_interval_and_cancels_what_was_queued(rig):
    await rig.take_off()
    rig.type("forward 2 metres then left 2 metres")
    await asyncio.sleep(0.1)
    rig.type("then up 1 metre")
    rig.type("stop")

    assert rig.sent == ["move", "brake"]
    await asyncio.sleep(20)
    assert rig.sent == ["move", "brake"]
    assert rig.refused == ["overtaken"]


@pytest.mark.parametrize("word", ["wait", "whoa", "abort", "halt", "hover", "no", "cancel"])
@story
async def test_stop_is_heard_generously_while_moving(rig, word):
    await rig.take_off()
    rig.type("forward 5 metres")
    await asyncio.sleep(2)
    rig.hear(word)

    assert rig.sent == ["move", "brake"]


@story
async def test_stop_ends_a_turn_and_the_next_move_uses_the_settled_heading(rig):
    await rig.take_off()
    rig.type("turn right 360 degrees")
    await asyncio.sleep(2)
    rig.type("stop")
    await rig.fly("forward 2 metres")
    await asyncio.sleep(3)

    assert rig.sent == ["move", "brake", "move"]
    assert 20 < rig.truth.heading_deg < 110


@story
async def test_stop_when_armed_and_before_takeoff_disarms(rig):
    rig.type("take off")
    await rig.until(lambda: rig.truth.armed)
    await rig.fly("stop")
    await asyncio.sleep(10)

    assert rig.sent == ["arm", "disarm"]
    assert not rig.truth.armed


@pytest.mark.parametrize("word", ["stop", "land"])
@pytest.mark.parametrize("after_s", [0.0, 1.5, 4.0])
@story
async def test_stop_low_in_the_take_off_lands(rig, word, after_s):
    rig.type("take off")
    await rig.until(lambda: "takeoff" in rig.sent)
    await asyncio.sleep(after_s)
    assert rig.truth.height_m < 1
    rig.type(word)

    assert max(point.height_m for point in await rig.path(20)) < 1.5
    assert rig.sent == ["arm", "takeoff", "land"]
    assert not rig.truth.armed
    assert rig.said[1:] == ["Landing.", "Motors off."]


@story
async def test_a_lost_land_that_was_sent_for_a_stop_is_repeated(rig):
    rig.type("take off to 9 metres")
    await rig.until(lambda: rig.truth.height_m > 0.3)
    rig.radio.lose("land")
    rig.type("stop")
    rig.radio.restore()
    await rig.until(lambda: not rig.truth.armed)

    assert rig.sent == ["arm", "takeoff", "land", "land"]


@story
async def test_stop_high_in_the_take_off_holds_there(rig):
    rig.type("take off to 9 metres")
    await rig.until(lambda: rig.truth.height_m > 2)
    await rig.fly("stop")
    await asyncio.sleep(10)

    assert rig.sent == ["arm", "takeoff", "hold", "brake"]
    assert rig.truth.height_m < 4
    await rig.fly("forward 1 metre")
    assert not rig.refused


@pytest.mark.parametrize("after_s", [0.0, 0.1, 2.0])
@story
async def test_stop_high_in_the_landing_holds_there(rig, after_s):
    await rig.take_off(height_m=6)
    rig.type("land")
    await asyncio.sleep(after_s)
    await rig.fly("stop")
    await asyncio.sleep(10)

    assert rig.sent == ["land", "hold", "brake"]
    assert rig.truth.height_m > 2
    await rig.fly("forward 1 metre")
    assert not rig.refused


@story
async def test_stop_low_in_the_landing_lets_it_finish(rig):
    await rig.take_off()
    rig.type("land")
    await rig.until(lambda: rig.truth.height_m < 0.7)
    await rig.fly("stop")

    assert rig.sent == ["land"]
    assert rig.refused == ["finishing_landing"]
    assert not rig.truth.armed


@story
async def test_stop_on_the_ground_says_so(rig):
    rig.hear("Stop.")

    assert rig.said == ["Negative. We are on the ground."]
    assert not rig.sent


@story
async def test_with_stale_telemetry_stop_goes_unconfirmed_and_land_is_refused(rig):
    await rig.take_off()
    rig.type("forward 5 metres")
    await asyncio.sleep(0.5)
    rig.radio.cut_downlink()
    await asyncio.sleep(1.5)
    rig.type("stop")
    rig.type("land")

    assert rig.said[-2:] == [
        "No link. I have sent the brake, unconfirmed.",
        "Negative. No link. Land it yourself.",
    ]
    await asyncio.sleep(15)
    assert rig.sent == ["move", "brake"]
    assert rig.truth.north_m < 3.5


@story
async def test_a_blind_stop_never_becomes_a_hold_and_is_said_to_have_failed(rig):
    rig.type("take off to 10 metres")
    await rig.until(lambda: rig.truth.height_m > 1.5)
    rig.radio.cut_downlink()
    await asyncio.sleep(1.2)
    rig.type("stop")
    rig.radio.restore()
    await asyncio.sleep(15)

    assert rig.sent == ["arm", "takeoff", "brake"]
    assert "take over" in rig.said[-1]


@pytest.mark.parametrize("order", ["forward 5 metres", "creep forward", "turn left 120 degrees"])
@story
async def test_a_lost_stop_is_sent_again(rig, order):
    await rig.take_off()
    rig.type(order)
    await asyncio.sleep(1)
    rig.radio.lose("brake")
    rig.type("stop")
    rig.radio.restore()
    await asyncio.sleep(10)

    assert rig.sent == ["move", "brake", "brake"]


@story
async def test_a_stop_that_never_arrives_is_sent_six_times_and_then_said(rig):
    await rig.take_off()
    rig.radio.lose("brake")
    rig.type("creep forward 5 metres")
    await asyncio.sleep(1)
    await rig.fly("stop")

    assert rig.sent == ["move", *["brake"] * 6]
    assert "take over" in rig.said[-1]


@story
async def test_a_stop_that_never_arrives_is_not_taken_as_done_when_the_move_ends(rig):
    await rig.take_off()
    rig.radio.lose("brake")
    rig.type("forward 3 metres")
    await asyncio.sleep(0.5)
    rig.type("stop")
    await asyncio.sleep(4.5)

    assert "take over" in rig.said[-1]


@pytest.mark.parametrize("seed", range(5))
@story
async def test_a_stop_at_rest_is_not_resent(rig, seed):
    await rig.take_off()
    rig.radio.lose("brake")
    await rig.fly("stop")

    assert rig.sent == ["brake"]
    assert rig.said == ["Holding position."]


@pytest.mark.parametrize("delays_s", [[0, 3], [2]])
@story
async def test_a_move_that_arrives_after_the_stop_is_stopped_again(rig, delays_s):
    await rig.take_off()
    rig.radio.up = lambda packet: delays_s if command_name(packet) == "move" else [0]
    rig.type("forward 5 metres")
    await asyncio.sleep(0.5)
    rig.type("stop")
    await asyncio.sleep(15)

    assert rig.sent == ["move", "brake", "brake"]
    assert rig.truth.north_m < 2


@story
async def test_land_pre_empts_a_chain_at_once(rig):
    await rig.take_off()
    rig.type("forward 3 metres then left 2 metres")
    await asyncio.sleep(0.2)
    rig.hear("Land.")

    assert rig.sent == ["move", "land"]
    await rig.settle()
    assert rig.sent == ["move", "land"]
    assert not rig.truth.armed


@story
async def test_orders_during_a_landing_leave_it_alone(rig):
    await rig.take_off()
    rig.type("land")
    await asyncio.sleep(1)
    rig.type("land")
    await rig.fly("go up 2 metres")

    assert rig.refused == ["landing", "landing"]
    assert rig.sent == ["land"]
    assert not rig.truth.armed


@pytest.mark.parametrize(("order", "sent"), [("forward 5 metres", ["brake"]), ("land", [])])
@story
async def test_exiting_stops_a_move_but_never_a_landing(rig, order, sent):
    await rig.take_off()
    rig.type(order)
    await asyncio.sleep(1)
    rig.forget()
    await rig.aircraft.stand_down()

    assert rig.sent == sent
