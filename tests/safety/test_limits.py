"""Each limit, just inside its value, on it and just outside it."""

import math

import pytest

from hawk.core import steps
from hawk.core.calls import Creep, Face, Land, Move, ReturnHome, SetHeight, Status, Takeoff, Yaw
from hawk.core.state import Control, Mode, Phase, Transmitter
from hawk.safety.rehearsal import rehearse
from hawk.safety.rules import Refusal, Rule
from tests.safety.situations import LIMITS, broken, hovering, parked, point, verdict

HAIR = 0.001


def move(direction, distance_m):
    return Move(direction=direction, distance_m=distance_m)


def step(**changes):
    fields = {"start": point(), "target": point(1), "heading_deg": 0, "speed_m_s": 1}
    return steps.Reposition(**(fields | changes))


# Each takes how far past the limit to go. The numbers are safety.md's, not the config's.
EDGES = {
    "move": ("max_move", lambda by: (move("forward", 5 + by), hovering())),
    "diagonal": ("max_move", lambda by: (move("south_west", 5 + by), hovering())),
    "climb": ("max_move", lambda by: (move("up", 5 + by), hovering())),
    "descent": ("max_move", lambda by: (move("down", 5 + by), hovering(height_m=9))),
    "creep": ("max_move", lambda by: (Creep(direction="left", distance_m=5 + by), hovering())),
    "set height": ("max_move", lambda by: (SetHeight(height_m=7.5 + by), hovering())),
    "ceiling": ("ceiling", lambda by: (move("up", 2 + by), hovering(height_m=8))),
    "ceiling, set": ("ceiling", lambda by: (SetHeight(height_m=10 + by), hovering(height_m=8))),
    "radius": ("radius", lambda by: (move("north", 3 + by), hovering(17))),
    "radius, aslant": ("radius", lambda by: (move("west", 4 + by), hovering(12, -12))),
    "way home": ("radius", lambda by: (ReturnHome(), hovering(20 + by))),
    "move floor": ("move_floor", lambda by: (move("left", 1), hovering(height_m=1.5 - by))),
    "descent floor": ("descent_floor", lambda by: (move("down", 1.5 + by), hovering())),
    "floor, set": ("descent_floor", lambda by: (SetHeight(height_m=1 - by), hovering())),
    "take-off, low": ("takeoff_floor", lambda by: (Takeoff(height_m=1.5 - by), parked())),
    "take-off, high": ("ceiling", lambda by: (Takeoff(height_m=10 + by), parked())),
    "take-off, far": ("radius", lambda by: (Takeoff(), parked(20 + by))),
    "turn": ("max_turn", lambda by: (Yaw(direction="left", degrees=360 + by), hovering())),
    "heading": ("max_turn", lambda by: (Face(heading_deg=360 + by), hovering())),
    "heading, low": ("bad_amount", lambda by: (Face(heading_deg=0 - by), hovering())),
    "position age": ("stale", lambda by: (move("up", 1), hovering(position_age_s=1 + by))),
    "mode age": ("stale", lambda by: (move("up", 1), hovering(mode_age_s=2.5 + by))),
    "age, take-off": ("stale", lambda by: (Takeoff(), parked(mode_age_s=2.5 + by))),
    "age, land": ("stale_landing", lambda by: (Land(), hovering(position_age_s=1 + by))),
    "throttle": (
        "throttle",
        lambda by: (Takeoff(), parked(transmitter=Transmitter(readable=True, throttle=-0.2 - by))),
    ),
}


@pytest.mark.parametrize("name", EDGES)
def test_a_limit_is_inclusive(name):
    rule, case = EDGES[name]

    assert [broken(*case(by)) for by in (-HAIR, 0, HAIR)] == [None, None, rule]


def test_the_interval_and_the_speed_are_inclusive():
    early = [verdict(step(), hovering(since_motion_s=1 - by)) for by in (-HAIR, 0, HAIR)]
    fast = [verdict(step(speed_m_s=1 + by), hovering()) for by in (-HAIR, 0, HAIR)]

    assert early == [None, None, "too_soon"]
    assert fast == [None, None, "speed"]


def test_float_error_is_a_micrometre_at_most():
    moves = [broken(move("north", 5 + by), hovering()) for by in (1e-6, 2e-6)]
    heights = [broken(SetHeight(height_m=2.5 + by), hovering()) for by in (5e-7, 2e-6)]

    assert moves == [None, "max_move"]
    assert heights == ["already_there", None]


def test_limits_survive_float_error():
    plan = rehearse([move("up", 0.1)] * 75, hovering(), LIMITS)

    assert plan.ends[-1].position.height_m != 10
    assert plan.ends[-1].position.height_m == pytest.approx(10)
    assert all(broken(move("forward", 5), hovering(7, heading_deg=h)) is None for h in range(360))


@pytest.mark.parametrize("amount", [0, -0.0, -1, math.nan, math.inf, -math.inf])
def test_amounts_must_be_positive_and_finite(amount):
    calls = [
        move("forward", amount),
        move("down", amount),
        Creep(direction="left", distance_m=amount),
        SetHeight(height_m=amount),
        Yaw(direction="left", degrees=amount),
    ]

    assert [broken(call, hovering()) for call in calls] == ["bad_amount"] * 5
    assert broken(Takeoff(height_m=amount), parked()) == "bad_amount"
    assert broken(Face(heading_deg=amount or -1), hovering()) == "bad_amount"


@pytest.mark.parametrize(
    ("changes", "rule"),
    [
        ({"target": point(math.nan)}, "bad_amount"),
        ({"start": point(height_m=math.nan)}, "bad_amount"),
        ({"heading_deg": math.inf}, "bad_amount"),
        ({"speed_m_s": math.nan}, "bad_amount"),
        ({"speed_m_s": 0}, "speed"),
        ({"start": point(6), "target": point()}, "max_move"),
        # A step cannot claim the exemption of the way home, or a start where the aircraft is not.
        ({"target": point(6), "homeward": True}, "max_move"),
        ({"target": point(height_m=9), "homeward": True}, "max_move"),
        ({"start": point(14), "target": point(15)}, "off_course"),
    ],
)
def test_a_step_is_not_trusted(changes, rule):
    assert verdict(step(**changes), hovering()) == rule


def test_a_level_move_is_refused_if_the_aircraft_has_sunk_since_it_was_resolved():
    assert [verdict(step(), hovering(height_m=m)) for m in (1, 0.999)] == [None, "move_floor"]


def test_anything_unknown_is_refused():
    assert verdict(object(), hovering()) == "unknown_step"
    assert broken(Status(), hovering()) == "unknown_step"


@pytest.mark.parametrize(
    ("call", "now", "rule"),
    [
        (move("south", 1), hovering(25), None),
        (move("north", 1), hovering(25), "radius"),
        (move("east", 1), hovering(25), "radius"),
        (move("up", 1), hovering(25), "radius"),
        (Yaw(direction="left", degrees=90), hovering(25), "radius"),
        (move("down", 1), hovering(height_m=13), None),
        (move("up", 1), hovering(height_m=13), "ceiling"),
        (move("north", 1), hovering(height_m=13), "ceiling"),
        (move("down", 1), hovering(25, height_m=13), None),
        (move("south", 1), hovering(25, height_m=13), None),
        (move("south", 1), hovering(25, height_m=1.2), "move_floor"),
        (move("up", 0.2), hovering(height_m=0.5), None),
        (move("down", 0.2), hovering(height_m=0.5), "descent_floor"),
        (SetHeight(height_m=2.5), hovering(), "already_there"),
    ],
)
def test_from_outside_a_move_must_reduce_an_excess_and_add_none(call, now, rule):
    assert broken(call, now) == rule


@pytest.mark.parametrize(
    ("changes", "rule"),
    [
        ({"px4_multicopter": False}, "unknown_aircraft"),
        ({"control": Control.PILOT}, "pilot_has_control"),
        ({"control": Control.FAILSAFE}, "failsafe"),
        ({"control": Control.KILL}, "killed"),
        ({"position_valid": False}, "no_position"),
        ({"has_home": False, "position": None}, "no_home"),
        ({"position_age_s": math.nan}, "stale"),
        ({"armed": False}, "on_ground"),
        ({"airborne": False}, "on_ground"),
        ({"mode": Mode.POSITION}, "wrong_mode"),
        ({"phase": Phase.TAKING_OFF}, "wrong_mode"),
        ({"phase": Phase.LANDING}, "landing"),
    ],
)
def test_motion_needs_a_known_aircraft(changes, rule):
    assert broken(move("up", 1), hovering(**changes)) == rule
    assert verdict(step(), hovering(**changes)) == rule


@pytest.mark.parametrize(
    ("refusal", "reason"),
    [
        (Refusal(Rule.MAX_MOVE, 7, 5), "Seven metres is over the five metre limit."),
        (Refusal(Rule.MAX_MOVE, 5.001, 5), "Five point zero one metres is over the five metre"),
        (Refusal(Rule.TAKEOFF_FLOOR, 1.499, 1.5), "One point four nine metres is under the one"),
        (Refusal(Rule.MAX_MOVE, 5.5, 5), "Five point five metres is over the five metre limit."),
        (Refusal(Rule.MAX_MOVE, 1e300, 5), "More than a million metres is over"),
    ],
)
def test_a_reason_gives_figures_that_make_sense_aloud(refusal, reason):
    assert refusal.reason.startswith(reason)


@pytest.mark.parametrize(("height_m", "way_home_m"), [(1, 1.5), (10.1, 10), (4, 4)])
def test_the_way_home_is_flown_inside_the_envelope(height_m, way_home_m):
    tight = LIMITS.model_copy(update={"max_move_m": 0.2})
    plan = rehearse([ReturnHome()], hovering(15, height_m=height_m), tight)

    assert plan.ends[0].position == point(height_m=way_home_m)


def test_the_climb_to_the_floor_is_exempt_from_the_move_limit_but_a_descent_to_it_is_not():
    tight = LIMITS.model_copy(update={"max_move_m": 0.2})
    down = step(start=point(3, height_m=7), target=point(3, height_m=1.5), homeward=True)

    assert broken(ReturnHome(), hovering(3, height_m=0.5), tight) is None
    assert verdict(down, hovering(3, height_m=7)) == "max_move"


@pytest.mark.parametrize(
    ("call", "now", "refusal"),
    [
        (move("north", 7), hovering(), Refusal(Rule.MAX_MOVE, 7, 5)),
        (move("up", 4), hovering(height_m=8), Refusal(Rule.CEILING, 12, 10)),
        (move("north", 4), hovering(18), Refusal(Rule.RADIUS, 22, 20)),
        (move("north", 1), hovering(height_m=1), Refusal(Rule.MOVE_FLOOR, 1.5)),
        (move("down", 2), hovering(), Refusal(Rule.DESCENT_FLOOR, limit_m=1)),
        (ReturnHome(), hovering(25), Refusal(Rule.RADIUS, 25, 20)),
        (Takeoff(height_m=0.5), parked(), Refusal(Rule.TAKEOFF_FLOOR, 0.5, 1.5)),
        (Takeoff(height_m=12), parked(), Refusal(Rule.CEILING, 12, 10)),
        (Takeoff(), parked(25), Refusal(Rule.RADIUS, 25, 20)),
    ],
)
def test_a_refusal_carries_the_amount_and_the_limit(call, now, refusal):
    assert rehearse([call], now, LIMITS).refusal == refusal


@pytest.mark.parametrize(
    ("call", "in_doubt", "arming_unseen"),
    [
        (move("up", 1), "height_in_doubt", None),
        (move("down", 1), "height_in_doubt", "no_height_reference"),
        (move("left", 1), None, None),
        (Yaw(direction="left", degrees=90), None, None),
        (ReturnHome(), None, None),
        (Land(), None, None),
    ],
)
def test_a_height_that_cannot_be_trusted_is_not_changed(call, in_doubt, arming_unseen):
    assert broken(call, hovering(3, height_in_doubt=True)) == in_doubt
    assert broken(call, hovering(3, saw_arming=False)) == arming_unseen


def test_a_level_move_must_start_and_end_above_the_floor():
    now, low = hovering(height_m=1.4), point(height_m=1.4)

    assert verdict(step(start=low, target=point(1)), now) == "move_floor"
    assert verdict(step(start=point(1), target=low), now) == "move_floor"
    assert verdict(step(start=low, target=low, heading_deg=90), now) is None


def test_a_resend_is_refused_once_the_target_is_more_than_a_move_and_some_wander_away():
    home = step(start=point(15), target=point(), homeward=True)

    assert [verdict(step(), hovering(m)) for m in (-4.94, -4.95)] == [None, "off_course"]
    assert [verdict(home, hovering(m)) for m in (15.94, 15.95)] == [None, "off_course"]
