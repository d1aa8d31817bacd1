"""What must be true of the aircraft before it takes off or lands."""

import math

import pytest

from hawk.core import steps
from hawk.core.state import Control, Mode, Phase, Transmitter
from tests.safety.situations import hovering, parked, verdict


def transmitter(**sticks):
    return {"transmitter": Transmitter(readable=True, **sticks)}


@pytest.mark.parametrize(
    ("changes", "rule"),
    [
        ({}, None),
        ({"mode": Mode.POSITION}, None),
        ({"mode": Mode.MISSION}, "wrong_mode"),
        ({"mode": Mode.TAKEOFF}, "wrong_mode"),
        ({"on_ground": False}, "not_on_ground"),
        ({"px4_multicopter": False}, "unknown_aircraft"),
        ({"control": Control.KILL}, "killed"),
        ({"position_valid": False}, "no_position"),
        ({"has_home": False}, "no_home"),
        ({"position": None}, "no_home"),
        (transmitter(), None),
        (transmitter(switch=Mode.HOLD), None),
        (transmitter(switch=Mode.POSITION), None),
        (transmitter(switch=Mode.STABILIZED), "mode_switch"),
        (transmitter(throttle=1), "throttle"),
        (transmitter(throttle=math.nan), "throttle"),
        ({"transmitter": Transmitter(readable=False)}, "transmitter_unread"),
        ({"lost_senses": ("microphone",)}, "lost_sense"),
        ({"unsafe_parameters": ("NAV_DLL_ACT",)}, "unsafe_parameter"),
    ],
)
def test_arming_and_take_off_need_the_same_safe_aircraft(changes, rule):
    assert verdict(steps.Arm(), parked(**changes)) == rule
    assert verdict(steps.Takeoff(height_m=2), parked(armed=True, **changes)) == rule


@pytest.mark.parametrize(
    ("now", "rule"),
    [
        (parked(), "wrong_mode"),
        (parked(armed=True, phase=Phase.LANDING), "wrong_mode"),
        (parked(armed=True, since_motion_s=0.5), "too_soon"),
    ],
    ids=["disarmed", "Land has been sent", "straight after other motion"],
)
def test_when_takeoff_is_never_sent(now, rule):
    assert verdict(steps.Takeoff(height_m=2), now) == rule


LANDINGS = {
    "hovering": (hovering(), None),
    "outside the envelope": (hovering(50, height_m=30), None),
    "straight after a move": (hovering(since_motion_s=0), None),
    "no position": (hovering(position=None, position_valid=False), None),
    "height in doubt": (hovering(height_in_doubt=True, saw_arming=False), None),
    "a lost sense": (hovering(lost_senses=("speaker",)), None),
    "Takeoff sent": (parked(armed=True, phase=Phase.TAKING_OFF), None),
    "Takeoff showing": (parked(armed=True, mode=Mode.TAKEOFF), None),
    "a landing that was just stopped": (hovering(mode=Mode.LAND, phase=Phase.LEVELLING), None),
    "already landing": (hovering(mode=Mode.LAND, phase=Phase.LANDING), "landing"),
    "idling": (parked(armed=True), "on_ground"),
    "disarmed in Land": (parked(mode=Mode.LAND), "on_ground"),
    "disarmed in Takeoff": (parked(mode=Mode.TAKEOFF), "on_ground"),
    "in a failsafe": (hovering(control=Control.FAILSAFE), "failsafe"),
}


@pytest.mark.parametrize("name", LANDINGS)
def test_land_needs_only_control_a_link_and_somewhere_to_come_down_from(name):
    now, rule = LANDINGS[name]

    assert verdict(steps.Land(), now) == rule
