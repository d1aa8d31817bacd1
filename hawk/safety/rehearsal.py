"""Judges a whole chain before its first step flies (promise 5)."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

from hawk.core.calls import Call
from hawk.core.settings import Limits
from hawk.core.state import Mode, Phase, Situation
from hawk.core.steps import Arm, Reposition, Step, Takeoff
from hawk.safety.envelope import exceeds
from hawk.safety.resolve import resolve
from hawk.safety.rules import Refusal, Rule
from hawk.safety.validator import judge


@dataclass(frozen=True)
class Plan:
    # Where the aircraft should be after each call.
    ends: tuple[Situation, ...]
    needs_consent: bool


@dataclass(frozen=True)
class Rejection:
    call: Call
    refusal: Refusal
    # What the call was judged on, which is a forecast for all but the first.
    state: Situation


def rehearse(calls: Sequence[Call], now: Situation, limits: Limits) -> Plan | Rejection:
    # The interval is waited out, not refused.
    now = now.model_copy(update={"since_motion_s": math.inf})
    travel_m = 0.0
    ends: list[Situation] = []
    for call in calls:
        before = now
        if ends and now.phase is Phase.LANDING:
            return Rejection(call, Refusal(Rule.AFTER_LANDING), before)
        steps = resolve(call, now, limits)
        if isinstance(steps, Refusal):
            return Rejection(call, steps, before)
        for step in steps:
            verdict = judge(step, now, limits)
            if isinstance(verdict, Refusal):
                return Rejection(call, verdict, before)
            if isinstance(step, Reposition) and not step.homeward:
                travel_m += step.length_m
            now = now.model_copy(update=_effect(step, now))
        ends.append(now)
    return Plan(tuple(ends), needs_consent=exceeds(travel_m, limits.max_move_m))


def _effect(step: Step, now: Situation) -> dict[str, object]:
    match step:
        case Arm():
            return {"armed": True, "saw_arming": True}
        case Takeoff():
            assert now.position
            above = now.position.at_height(step.height_m)
            flying = {"airborne": True, "on_ground": False, "mode": Mode.HOLD, "phase": Phase.IDLE}
            return {**flying, "position": above, "held": above}
        case Reposition():
            there = {"position": step.target, "held": step.target}
            return {**there, "heading_deg": step.heading_deg, "ordered_heading_deg": None}
    # A forecast ends in the landing, not after it, so nothing can be planned beyond one.
    return {"mode": Mode.LAND, "phase": Phase.LANDING}
