"""A bad radio can delay an order, but not double it or undo the pilot (promises 3, 7 and 9)."""

import asyncio
import math
import random
from itertools import count, pairwise

import pytest
from pymavlink.dialects.v20 import common
from pytest import approx

from hawk_sitl import Vehicle
from tests.flights.rig import command_name
from tests.flights.virtual import story


def lose_first(rig, name):
    rig.radio.up = lambda p: [] if command_name(p) == name and rig.sent.count(name) == 1 else [0]


@pytest.mark.parametrize("firmware", [(1, 14), (1, 17)])
@story(before=lambda radio: radio.lose("COMMAND_ACK"))
async def test_a_whole_flight_needs_no_ack(rig, firmware):
    await rig.fly("take off", "forward 3 metres", "turn left 90 degrees", "stop", "land")

    assert rig.sent == ["arm", "takeoff", "move", "move", "brake", "land"]
    assert not rig.truth.armed


@pytest.mark.parametrize("order", ["forward 3 metres", "turn left 90 degrees"])
@story
async def test_a_lost_move_is_resent_with_the_same_target_and_read_back_once(rig, order):
    await rig.take_off()
    lose_first(rig, "move")
    await rig.fly(order)

    first, second = rig.radio.commands
    assert first.packet.get_payload() == second.packet.get_payload()
    assert second.at_s - first.at_s >= 1
    assert len(rig.said) == 2
    assert rig.said[-1] == "In position."


@story
async def test_a_move_that_never_arrives_is_sent_six_times_and_then_said(rig):
    await rig.take_off()
    rig.radio.lose("move")
    await rig.fly("forward 3 metres then land")

    assert rig.sent == ["move"] * 6
    assert rig.said[-1] == "That order did not take."


@story
async def test_a_resend_waits_for_fresh_telemetry(rig):
    await rig.take_off()
    rig.radio.up = rig.radio.down = lambda packet: []
    rig.type("forward 3 metres")
    await asyncio.sleep(2)
    assert rig.sent == ["move"]

    rig.radio.restore()
    await rig.settle()
    assert rig.sent == ["move", "move"]


@pytest.mark.parametrize("name", ["arm", "takeoff", "land"])
@story
async def test_a_change_of_mode_that_provably_never_arrived_is_repeated(rig, name):
    lose_first(rig, name)
    await rig.fly("take off", "land")

    assert rig.sent.count(name) == 2
    assert len(rig.sent) == 4
    assert rig.said[-1] == "Motors off."


@story
async def test_a_lost_hold_is_repeated_to_break_off_a_landing(rig):
    await rig.take_off(height_m=9)
    rig.type("land")
    await asyncio.sleep(1)
    lose_first(rig, "hold")
    await rig.fly("stop")

    assert rig.sent == ["land", "hold", "brake", "hold", "brake"]
    assert rig.truth.mode == "hold"


@story(firmware=(1, 14))
async def test_without_current_mode_a_change_of_mode_is_never_repeated(rig):
    await rig.take_off()
    lose_first(rig, "land")
    await rig.fly("land")

    assert rig.sent == ["land"]
    assert rig.said[-1] == "That order did not take."


@story
async def test_a_land_that_the_pilot_cancelled_unseen_is_not_repeated(rig):
    await rig.take_off()
    rig.radio.cut_downlink()
    rig.type("land")
    await asyncio.sleep(0.4)
    rig.vehicle.select_mode("hold")
    await asyncio.sleep(0.3)
    rig.radio.restore()
    await asyncio.sleep(15)

    assert rig.sent == ["land"]
    assert rig.truth.mode == "hold"


@story
async def test_a_move_delayed_past_the_pilots_land_does_nothing(rig):
    await rig.take_off()
    rig.radio.up = lambda packet: [1.5] if command_name(packet) else [0]
    rig.type("go up 3 metres")
    await asyncio.sleep(0.2)
    rig.vehicle.select_mode("land")

    assert max(point.height_m for point in await rig.path(20)) < 3
    assert not rig.truth.armed


@pytest.mark.parametrize(
    ("lost", "for_s", "refused"),
    [
        ("GLOBAL_POSITION_INT", 0.6, []),
        ("GLOBAL_POSITION_INT", 1.1, ["stale"]),
        ("HEARTBEAT", 1.1, []),
        ("HEARTBEAT", 2.6, ["stale"]),
    ],
)
@story
async def test_freshness_is_per_message(rig, lost, for_s, refused):
    await rig.take_off()
    rig.radio.lose(lost)
    await asyncio.sleep(for_s)
    rig.type("forward 1 metre")

    assert rig.refused == refused


@story
async def test_a_backlog_is_not_fresh(rig):
    await rig.take_off()
    rig.radio.down = lambda packet: [4]
    await asyncio.sleep(10)
    await rig.fly("forward 1 metre", "land")
    assert rig.refused == ["stale", "stale_landing"]
    assert not rig.sent

    rig.radio.restore()
    await asyncio.sleep(7)
    await rig.fly("forward 1 metre")
    assert rig.sent == ["move"]


@story(before=lambda radio: setattr(radio, "down", lambda packet: [2]))
async def test_a_delay_that_was_there_from_the_start_is_not_fresh(rig):
    await asyncio.sleep(5)
    await rig.fly("take off")

    assert rig.refused == ["stale"]


@story
async def test_a_simulator_that_runs_slow_stays_fresh(rig):
    rig.radio.clock_rate = 0.9
    await asyncio.sleep(60)
    await rig.fly("take off", "forward 2 metres")

    assert rig.sent == ["arm", "takeoff", "move"]


@story
async def test_it_flies_again_after_the_aircraft_reboots(rig):
    await rig.fly("take off", "land")
    rig.radio.cut_downlink()
    await asyncio.sleep(5)
    rig.vehicle = rig.radio.vehicle = Vehicle()
    rig.radio.restore()
    await asyncio.sleep(5)
    await rig.take_off("forward 2 metres")

    assert rig.truth.north_m == approx(2, abs=0.7)


@story
async def test_a_lost_link_is_announced_within_three_seconds_and_ends_the_plan(rig):
    await rig.take_off()
    rig.type("forward 3 metres then left 2 metres")
    await asyncio.sleep(1)
    rig.radio.cut_downlink()
    await asyncio.sleep(3)
    assert rig.said[-2:] == ["Link lost.", "I cannot see that order through."]

    rig.radio.restore()
    await asyncio.sleep(20)
    assert rig.said[-1] == "Link restored."
    assert rig.sent == ["move"]


@story(rate_cap_bytes_s=1200, before=lambda radio: radio.vehicle.set_transmitter())
async def test_the_streams_fit_a_stock_radio_at_their_full_rates(rig):
    await rig.take_off()
    names, rig.radio.bytes_down = [], 0
    rig.radio.down = lambda packet: names.append(packet.get_type()) or [0]
    await asyncio.sleep(20)

    assert rig.radio.bytes_down / 20 < 1100
    assert names.count("GLOBAL_POSITION_INT") / 20 == approx(5, abs=0.3)
    assert names.count("POSITION_TARGET_GLOBAL_INT") / 20 == approx(4, abs=0.3)


@pytest.mark.parametrize("seed", range(10))
@story
async def test_with_loss_and_delay_no_move_doubles_and_each_failure_is_said(rig, seed):
    await rig.take_off()
    chance = random.Random(seed)
    rig.radio.up = rig.radio.down = lambda packet: [] if chance.random() < 0.3 else [0.1]
    arrivals = 0
    for _ in range(4):
        rig.events.clear()
        await rig.fly("go north 3 metres")
        arrivals += rig.said[-1] == "In position."
        assert rig.said[-1] == "In position." or rig.refused == ["stale"], rig.said
        await asyncio.sleep(2)

    assert rig.truth.north_m == approx(3 * arrivals, abs=1)
    assert all(b.at_s - a.at_s >= 1 for a, b in pairwise(rig.radio.commands))


@pytest.mark.parametrize("seed", range(3))
@story
async def test_late_copies_do_not_make_old_telemetry_look_fresh(rig, seed):
    await rig.take_off()
    chance = random.Random(seed)
    rig.radio.down = lambda packet: [0, 0.8] if chance.random() < 0.5 else [0]
    await asyncio.sleep(20)
    rig.radio.cut_downlink()
    await asyncio.sleep(1.1)
    rig.type("forward 1 metre")

    assert rig.refused == ["stale"]


@story
async def test_late_copies_of_the_answers_to_pings_leave_the_link_fresh(rig):
    await rig.take_off()
    rig.radio.down = lambda p: [0, 1.02] if p.get_type() == "PING" else [0]
    await asyncio.sleep(8)
    await rig.fly("land")

    assert rig.sent == ["land"]


@story
async def test_a_link_that_is_slow_from_the_start_is_found_out_though_pings_are_lost(rig):
    await rig.take_off()
    rig.end_hawk()
    pings = count()
    rig.radio.up = lambda p: [] if p.get_type() == "PING" and next(pings) < 5 else [0]
    rig.radio.down = lambda p: [1.2]
    await asyncio.sleep(2)
    rig.start_hawk()
    await asyncio.sleep(4)
    await rig.fly("go up 1 metre")

    assert rig.refused == ["stale"]


@story
async def test_a_turn_that_has_to_wait_starts_from_where_the_aircraft_then_is(rig):
    await rig.take_off()
    rig.type("go south 5 metres")
    await asyncio.sleep(1.5)
    # A ping that late would rightly make the telemetry seem stale.
    rig.radio.up = lambda p: [0 if p.get_type() == "PING" else 0.9]
    rig.type("turn left 120 degrees")
    await asyncio.sleep(0.2)
    sent = []
    rig.bus.subscribe(lambda event: event.event == "sent" and sent.append(event))
    await rig.fly("turn left 90 degrees")

    step, state = sent[0].step, sent[0].state
    assert step.target in (state.position, state.held)


@story
async def test_stop_disarms_an_aircraft_whose_arming_was_seen_only_after_hawk_gave_up(rig):
    rig.radio.lose("HEARTBEAT")
    await rig.fly("take off")
    rig.radio.restore()
    await rig.until(lambda: rig.aircraft.gate.telemetry.armed.value)
    await rig.fly("stop")

    assert rig.sent == ["arm", "disarm"]


@story
async def test_a_move_waits_for_a_long_turn_that_was_not_hawks_to_end(rig):
    await rig.take_off()
    await rig.fly("turn left 10 degrees")
    ours, codec = rig.radio.commands[0].packet, common.MAVLink(None, 255, 190)
    theirs = (1, 1, 5, 192, 0, 0, 1, 1, 0, math.radians(168), ours.x + 30, ours.y, ours.z)
    rig.vehicle.receive(codec.command_int_encode(*theirs).pack(codec))
    await asyncio.sleep(0.5)
    await rig.fly("go up 1 metre")

    assert math.degrees(rig.radio.commands[-1].packet.param4) == approx(168, abs=7)
