"""Each call does what was said, on a good radio (promises 2, 9, 10 and 15)."""

import asyncio
import math
import operator
from itertools import accumulate, pairwise

import pytest
from pytest import approx

from hawk.core.geometry import shortest_turn_deg
from hawk_sitl import Vehicle
from tests.flights.virtual import story

WANDER_M = 0.7


def place(rig):
    return rig.truth.north_m, rig.truth.east_m, rig.truth.height_m


@pytest.mark.parametrize("firmware", [(1, 14), (1, 17), (1, 18)])
@story
async def test_a_whole_flight_sends_each_command_once_and_reads_each_back(rig, firmware):
    await rig.fly("take off", "go forward three metres")
    assert place(rig) == approx((3, 0, 2.5), abs=WANDER_M)
    await rig.fly("land")

    assert rig.sent == ["arm", "takeoff", "move", "land"]
    assert rig.said == [
        "Taking off to two point five metres.",
        "Airborne and steady.",
        "Going forward three metres.",
        "In position.",
        "Landing.",
        "Motors off.",
    ]
    assert not rig.truth.armed


@pytest.mark.parametrize(
    ("order", "expected"),
    [
        ("forward 3 metres", (0, 3, 2.5)),
        ("back 3 metres", (0, -3, 2.5)),
        ("left 3 metres", (3, 0, 2.5)),
        ("right 3 metres", (-3, 0, 2.5)),
        ("go north 3 metres", (3, 0, 2.5)),
        ("go south west 2 metres", (-1.41, -1.41, 2.5)),
        ("go up 2 metres", (0, 0, 4.5)),
        ("go down 1 metre", (0, 0, 1.5)),
        ("climb to 6 metres", (0, 0, 6)),
        ("creep forward", (0, 2, 2.5)),
        ("creep left 1 metre", (1, 0, 2.5)),
    ],
)
@story(heading_deg=90, wander=False)
async def test_moves_go_from_the_nose_and_keep_the_heading(rig, order, expected):
    await rig.take_off(order)

    await asyncio.sleep(5)
    assert place(rig) == approx(expected, abs=0.1)
    assert rig.truth.heading_deg == approx(90, abs=1)


@story
async def test_a_move_carries_every_field_and_no_change_of_mode(rig):
    await rig.take_off()
    await rig.fly("forward 2 metres", "turn right 90 degrees", "creep back 1 metre")

    packets = [command.packet for command in rig.radio.commands]
    assert [p.param1 for p in packets] == approx([1, 1, 0.3])
    assert [p.param2 for p in packets] == [0, 0, 0]
    assert [p.param4 for p in packets] == approx([0, math.pi / 2, math.pi / 2], abs=0.05)
    assert all(abs(p.x) < 9e8 and abs(p.y) < 18e8 and p.z > 400 for p in packets)


@pytest.mark.parametrize("degrees", [10, 90, 179, 181, 270, 360])
@pytest.mark.parametrize(("side", "sign"), [("left", -1), ("right", 1)])
@story
async def test_a_turn_goes_the_way_that_was_said(rig, side, sign, degrees):
    await rig.take_off()
    start = rig.truth
    rig.type(f"turn {side} {degrees} degrees")

    turns = [
        shortest_turn_deg(a.heading_deg, b.heading_deg)
        for a, b in pairwise([start, *await rig.path(25)])
    ]
    assert sum(turns) == approx(sign * degrees, abs=4)
    made_good = list(accumulate((sign * turn for turn in turns), initial=0))
    assert max(map(operator.sub, accumulate(made_good, max), made_good)) < 8
    # Real PX4's heading jitters in a hover, which adds up to about this much in 25 s.
    if isinstance(rig.vehicle, Vehicle):
        assert sum(turn for turn in turns if turn * sign < 0) == approx(0, abs=8)
    assert sum("Turning" in line for line in rig.said) == 1
    assert len(rig.sent) == math.ceil(degrees / 120)


@story
async def test_a_turn_that_reverses_the_last_is_not_resent(rig):
    await rig.take_off()
    await rig.fly("turn left 270 degrees", "turn right 120 degrees")

    assert len(rig.sent) == 4


@story
async def test_a_second_turn_in_mid_turn_still_goes_the_way_that_was_said(rig):
    await rig.take_off()
    rig.type("turn right 120 degrees")
    path = await rig.path(0.5)
    rig.type("turn right 110 degrees")
    path += await rig.path(20)

    turned = sum(shortest_turn_deg(a.heading_deg, b.heading_deg) for a, b in pairwise(path))
    assert turned == approx(230, abs=5)


@story
async def test_face_and_then_forward_follows_the_new_heading(rig):
    await rig.take_off("face west then go forward 4 metres")

    assert place(rig) == approx((0, -4, 2.5), abs=WANDER_M)
    assert rig.truth.heading_deg == approx(270, abs=4)


@pytest.mark.parametrize("seed", range(3))
@story
async def test_wander_does_not_add_up(rig, seed):
    await rig.take_off()
    await rig.fly(*["forward 3 metres", "back 3 metres"] * 6)

    assert len({(c.packet.x, c.packet.y, c.packet.z) for c in rig.radio.commands}) == 2


@story
async def test_the_ceiling_can_be_reached_exactly_although_home_altitude_jumps(rig):
    await rig.take_off()
    rig.vehicle.shift_home_altitude(-2)
    await rig.fly("go up 5 metres", "go up 2.5 metres", "go up 5 centimetres")

    assert rig.refused == ["ceiling"]
    assert rig.truth.height_m == approx(10, abs=0.5)


@story
async def test_a_refused_order_sends_nothing_and_leaves_the_move_in_progress(rig):
    await rig.take_off()
    rig.type("forward 4 metres")
    await asyncio.sleep(0.2)
    rig.type("forward 7 metres")

    assert rig.said[-1] == "Negative. Seven metres is over the five metre limit."
    await rig.settle()
    assert rig.sent == ["move"]
    assert rig.truth.north_m == approx(4, abs=WANDER_M)


@story
async def test_a_new_order_replaces_the_move_but_waits_out_the_interval(rig):
    await rig.take_off()
    rig.type("forward 5 metres")
    await asyncio.sleep(0.2)
    await rig.fly("left 3 metres")

    first, second = rig.radio.commands
    assert 1 <= second.at_s - first.at_s < 1.2
    assert rig.truth.north_m < 1.5
    assert rig.truth.east_m == approx(-3, abs=WANDER_M)


@story
async def test_then_queues_behind_the_move(rig):
    await rig.take_off()
    rig.type("forward 2 metres")
    await asyncio.sleep(1)
    await rig.fly("then left 3 metres")

    assert place(rig) == approx((2, -3, 2.5), abs=WANDER_M)


@story
async def test_return_home_stays_at_its_height_and_lands_at_home(rig):
    await rig.take_off(*["forward 5 metres"] * 3)
    rig.type("return home")

    assert max(point.height_m for point in await rig.path(45)) < 3.2
    assert rig.sent == ["move", "land"]
    assert place(rig) == approx((0, 0, 0), abs=1)
    assert not rig.truth.armed


@story
async def test_return_home_climbs_to_the_floor_before_it_travels(rig):
    await rig.take_off("forward 4 metres", "go down 1.5 metres")
    await rig.fly("return home")

    climb, travel, _ = (command.packet for command in rig.radio.commands)
    assert climb.z == travel.z
    assert climb.x > travel.x
    assert rig.sent == ["move", "move", "land"]


@story
async def test_from_outside_the_radius_only_the_way_in_is_open(rig):
    await rig.take_off()
    rig.vehicle.fly_sticks(3, 0, 0)
    await rig.until(lambda: rig.truth.north_m > 24)
    rig.vehicle.fly_sticks(0, 0, 0)
    await asyncio.sleep(5)
    rig.vehicle.select_mode("hold")
    await asyncio.sleep(4)

    outward = "east" if rig.truth.east_m > 0 else "west"
    await rig.fly("return home", "go north 1 metre", f"go {outward} 1 metre", "go south 2 metres")
    assert rig.refused == ["radius"] * 3
    assert rig.sent == ["move"]


@story(wander=False)
async def test_status_gives_height_place_battery_gps_and_control(rig):
    await rig.take_off("go north east 5 metres")
    await asyncio.sleep(5)
    rig.type("status")

    (line,) = rig.said
    assert line.startswith("Height two point five metres. Five metres north east of home. Battery")
    assert line.endswith("percent. GPS ten satellites. I have control.")
    assert not rig.sent


@pytest.mark.parametrize("word", ["arm", "disarm", "kill"])
@story
async def test_arm_disarm_and_kill_get_an_answer_and_no_command(rig, word):
    await rig.take_off()
    await rig.fly(word)

    assert rig.refused == [word]
    assert not rig.sent


@story
async def test_a_second_flight_has_its_own_home(rig):
    await rig.take_off("forward 5 metres")
    await rig.fly("land")
    await asyncio.sleep(3)
    await rig.take_off("left 3 metres")
    await rig.fly("return home")

    assert place(rig) == approx((5, 0, 0), abs=1.2)
    assert rig.sent == ["move", "land"]
