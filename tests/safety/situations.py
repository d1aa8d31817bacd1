"""States for the validator's tests to judge in."""

import math

from hawk.core.config import load_settings
from hawk.core.geometry import Point
from hawk.core.state import Control, Mode, Phase, Situation
from hawk.safety.rehearsal import Rejection, rehearse
from hawk.safety.validator import Approved, judge

LIMITS = load_settings().limits


def point(north_m=0.0, east_m=0.0, height_m=2.5):
    return Point(north_m=north_m, east_m=east_m, height_m=height_m)


def hovering(north_m=0.0, east_m=0.0, height_m=2.5, **changes):
    here = point(north_m, east_m, height_m)
    return Situation(
        px4_multicopter=True,
        control=Control.HAWK,
        phase=Phase.IDLE,
        mode=Mode.HOLD,
        armed=True,
        airborne=True,
        on_ground=False,
        has_home=True,
        position=here,
        position_valid=True,
        heading_deg=0,
        speed_m_s=0,
        position_age_s=0.1,
        mode_age_s=0.1,
        saw_arming=True,
        held=here,
        ordered_heading_deg=None,
        since_motion_s=math.inf,
        height_in_doubt=False,
        transmitter=None,
        unsafe_parameters=(),
        lost_senses=(),
        battery_percent=80,
        satellites=10,
    ).model_copy(update=changes)


def parked(north_m=0.0, **changes):
    ground = {"armed": False, "airborne": False, "on_ground": True, "held": None}
    return hovering(north_m, height_m=0, **(ground | changes))


def broken(call, now, limits=LIMITS):
    """The name of the rule that refuses the call, or None."""
    plan = rehearse([call], now, limits)
    return plan.refusal.rule.key if isinstance(plan, Rejection) else None


def verdict(step, now):
    """The name of the rule that refuses the step, or None."""
    found = judge(step, now, LIMITS)
    return None if found == Approved(step) else found.rule.key
