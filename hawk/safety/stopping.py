"""What "stop" sends in each state (promise 8)."""

from hawk.core.settings import Limits
from hawk.core.state import Mode, Phase, Situation
from hawk.core.steps import Brake, Disarm, Hold, Land, Step
from hawk.safety.aircraft_rules import TO_COMMAND, first_broken, is_fresh
from hawk.safety.rules import Refusal, Rule


def stop_steps(now: Situation, limits: Limits) -> tuple[Step, ...] | Refusal:
    if refusal := first_broken(TO_COMMAND, now, limits):
        return refusal
    if now.phase is Phase.ARMING:
        # Safe even when telemetry is stale: PX4 refuses an ordinary disarm in the air.
        return (Disarm(),)
    if not now.armed:
        return Refusal(Rule.ON_GROUND)
    if not is_fresh(now, limits):
        # PX4 ignores a brake outside Hold, so it cannot undo a takeover that Hawk has missed.
        return (Brake(),) if now.airborne else Refusal(Rule.STALE_LANDING)

    low = now.position is None or now.position.height_m <= limits.stop_floor_m
    if now.phase in (Phase.TAKING_OFF, Phase.CLIMBING) and (low or not now.airborne):
        # Hold on the ground still launches the aircraft, and just above it skids.
        return (Land(),)
    if not now.airborne:
        return Refusal(Rule.ON_GROUND)
    if now.phase is Phase.LANDING and low:
        return Refusal(Rule.FINISHING_LANDING)
    if now.phase is Phase.LEVELLING and low:
        return (Brake(),)
    if now.phase in (Phase.TAKING_OFF, Phase.LANDING, Phase.LEVELLING):
        return (Hold(), Brake())
    return (Brake(),) if now.mode is Mode.HOLD else Refusal(Rule.WRONG_MODE)
