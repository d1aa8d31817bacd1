"""A chain is judged whole, each call on a forecast of where the last one ends."""

import pytest

from hawk.core.calls import Face, Land, Move, ReturnHome, Takeoff, Yaw
from hawk.core.state import Mode, Phase
from hawk.safety.rehearsal import Rejection, rehearse
from hawk.safety.rules import Refusal, Rule
from tests.safety.situations import LIMITS, hovering, parked, point


def north(distance_m):
    return Move(direction="north", distance_m=distance_m)


def test_the_forecast_follows_a_whole_flight():
    before = parked(1, mode=Mode.POSITION, saw_arming=False, ordered_heading_deg=10)
    chain = [Takeoff(height_m=3), Face(heading_deg=90), north(2), Land()]

    assert rehearse(chain, before, LIMITS).ends == (
        hovering(1, height_m=3, ordered_heading_deg=10),
        hovering(1, height_m=3, heading_deg=90),
        hovering(3, height_m=3, heading_deg=90),
        hovering(3, height_m=3, heading_deg=90, mode=Mode.LAND, phase=Phase.LANDING),
    )


def test_a_take_off_from_an_aircraft_that_hawk_has_armed_ends_in_a_hover():
    assert rehearse([Takeoff()], parked(armed=True, phase=Phase.ARMING), LIMITS).ends == (
        hovering(),
    )


def test_an_early_order_is_not_refused_since_it_will_wait():
    assert rehearse([north(1)], hovering(since_motion_s=0), LIMITS).ends[0].position == point(1)


@pytest.mark.parametrize(
    ("second", "refusal"),
    [(north(4), Refusal(Rule.RADIUS, 22, 20)), (north(0), Refusal(Rule.BAD_AMOUNT))],
)
def test_a_rejection_names_the_call_and_the_forecast_that_it_was_judged_on(second, refusal):
    plan = rehearse([north(3), second, Land()], hovering(15), LIMITS)

    assert plan == Rejection(second, refusal, hovering(18))


def test_nothing_is_planned_beyond_a_landing():
    landing = hovering(mode=Mode.LAND, phase=Phase.LANDING)
    plan = rehearse([ReturnHome(), north(1)], hovering(3), LIMITS)

    assert plan == Rejection(north(1), Refusal(Rule.AFTER_LANDING), landing)


@pytest.mark.parametrize(
    ("chain", "needs_consent"),
    [
        ([north(5)], False),
        ([north(2), north(3)], False),
        ([north(2), north(3.001)], True),
        ([north(3), Move(direction="south", distance_m=3)], True),
        ([north(3), Move(direction="up", distance_m=3)], True),
        ([north(5), Yaw(direction="left", degrees=360), ReturnHome()], False),
    ],
)
def test_moves_that_add_up_to_more_than_five_metres_need_consent(chain, needs_consent):
    assert rehearse([Takeoff(height_m=6), *chain], parked(), LIMITS).needs_consent is needs_consent
