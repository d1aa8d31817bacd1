"""What "stop" sends in each state, and that the validator passes those steps and no others."""

import pytest

from hawk.core.state import Control, Mode, Phase
from hawk.core.steps import Brake, Disarm, Hold, Land
from hawk.safety.rules import Refusal, Rule
from hawk.safety.stopping import stop_steps
from hawk.safety.validator import Approved, judge
from tests.safety.situations import LIMITS, hovering, parked

BRAKE, LAND, DISARM, LEVEL_OFF = (Brake(),), (Land(),), (Disarm(),), (Hold(), Brake())
STALE = {"position_age_s": 3}
TAKING_OFF = {"phase": Phase.TAKING_OFF, "mode": Mode.TAKEOFF}
LANDING = {"phase": Phase.LANDING, "mode": Mode.LAND}
LEVELLING = {"phase": Phase.LEVELLING, "mode": Mode.LAND}

STOPS = {
    "in Hold": (hovering(), BRAKE),
    "in Hold, low": (hovering(height_m=0.5), BRAKE),
    "in Hold, no position": (hovering(position=None), BRAKE),
    "in another mode": (hovering(mode=Mode.POSITION), Rule.WRONG_MODE),
    "the pilot has control": (hovering(control=Control.PILOT), Rule.PILOT_HAS_CONTROL),
    "not a multicopter": (hovering(px4_multicopter=False), Rule.UNKNOWN_AIRCRAFT),
    "disarmed": (parked(), Rule.ON_GROUND),
    "disarmed, stale": (parked(**STALE), Rule.ON_GROUND),
    "armed by the pilot": (parked(armed=True), Rule.ON_GROUND),
    "Arm sent": (parked(phase=Phase.ARMING), DISARM),
    "armed by Hawk": (parked(armed=True, phase=Phase.ARMING), DISARM),
    "armed by Hawk, stale": (parked(armed=True, phase=Phase.ARMING, **STALE), DISARM),
    "take-off, on the ground": (parked(armed=True, **TAKING_OFF), LAND),
    "take-off, on the ground, reading high": (hovering(airborne=False, **TAKING_OFF), LAND),
    "take-off, at 1 m": (hovering(height_m=1, **TAKING_OFF), LAND),
    "take-off, above 1 m": (hovering(height_m=1.001, **TAKING_OFF), LEVEL_OFF),
    "take-off, no position": (hovering(position=None, **TAKING_OFF), LAND),
    "last of the climb, at 1 m": (hovering(height_m=1, phase=Phase.CLIMBING), LAND),
    "last of the climb, above 1 m": (hovering(height_m=1.001, phase=Phase.CLIMBING), BRAKE),
    "landing, above 1 m": (hovering(height_m=1.001, **LANDING), LEVEL_OFF),
    "landing, at 1 m": (hovering(height_m=1, **LANDING), Rule.FINISHING_LANDING),
    "landing, touched down": (parked(armed=True, **LANDING), Rule.ON_GROUND),
    "levelling off, above 1 m": (hovering(height_m=1.001, **LEVELLING), LEVEL_OFF),
    "levelling off, at 1 m": (hovering(height_m=1, **LEVELLING), BRAKE),
    "stale, last seen airborne": (hovering(**STALE), BRAKE),
    "stale, landing": (hovering(**STALE, **LANDING), BRAKE),
    "stale, about to lift": (parked(armed=True, **STALE, **TAKING_OFF), Rule.STALE_LANDING),
}


@pytest.mark.parametrize("name", STOPS)
def test_what_a_stop_sends(name):
    now, sends = STOPS[name]

    assert stop_steps(now, LIMITS) == (Refusal(sends) if isinstance(sends, Rule) else sends)


def test_the_validator_passes_what_a_stop_sends_and_no_other_brake_hold_or_disarm():
    for name, (now, sends) in STOPS.items():
        allowed, rule = ((), sends) if isinstance(sends, Rule) else (sends, Rule.WRONG_MODE)
        for step in {Brake(), Hold(), Disarm(), *allowed}:
            expected = Approved(step) if step in allowed else Refusal(rule)
            assert judge(step, now, LIMITS) == expected, name
