"""What must be true of the aircraft before a step is considered (promises 3, 4 and 6)."""

from collections.abc import Callable, Iterable

from hawk.core.settings import Limits
from hawk.core.state import Control, Mode, Phase, Situation
from hawk.safety.rules import Refusal, Rule

Check = Callable[[Situation, Limits], Rule | None]

# As a fraction of the stick's travel from the centre. PX4's own dead zone is 0.1.
THROTTLE_TOLERANCE = 0.2

_LATCHED = {
    Control.PILOT: Rule.PILOT_HAS_CONTROL,
    Control.FAILSAFE: Rule.FAILSAFE,
    Control.KILL: Rule.KILLED,
}


def first_broken(checks: Iterable[Check], now: Situation, limits: Limits) -> Refusal | None:
    for check in checks:
        if rule := check(now, limits):
            return Refusal(rule)
    return None


def is_fresh(now: Situation, limits: Limits) -> bool:
    return now.position_age_s <= limits.position_age_s and now.mode_age_s <= limits.mode_age_s


def _known(now: Situation, _: Limits) -> Rule | None:
    return None if now.px4_multicopter else Rule.UNKNOWN_AIRCRAFT


def _in_control(now: Situation, _: Limits) -> Rule | None:
    return _LATCHED.get(now.control)


def _fresh(now: Situation, limits: Limits) -> Rule | None:
    return None if is_fresh(now, limits) else Rule.STALE


def _fresh_to_land(now: Situation, limits: Limits) -> Rule | None:
    # Land always changes the mode, so sent blind it could overrule a takeover that Hawk missed.
    return None if is_fresh(now, limits) else Rule.STALE_LANDING


def _located(now: Situation, _: Limits) -> Rule | None:
    if not now.position_valid:
        return Rule.NO_POSITION
    return None if now.has_home and now.position else Rule.NO_HOME


def _airborne(now: Situation, _: Limits) -> Rule | None:
    # PX4 does not check this: a reposition lifts an armed aircraft off the ground.
    return None if now.armed and now.airborne else Rule.ON_GROUND


def _holding(now: Situation, _: Limits) -> Rule | None:
    if now.phase is Phase.LANDING:
        return Rule.LANDING
    return None if now.mode is Mode.HOLD and now.phase is Phase.IDLE else Rule.WRONG_MODE


def _can_come_down(now: Situation, _: Limits) -> Rule | None:
    if now.armed and now.mode is Mode.LAND and now.phase is not Phase.LEVELLING:
        return Rule.LANDING
    # A take-off is under way for some seconds before the aircraft leaves the ground.
    rising = now.phase is Phase.TAKING_OFF or now.mode is Mode.TAKEOFF
    return None if now.armed and (now.airborne or rising) else Rule.ON_GROUND


def _parked(now: Situation, _: Limits) -> Rule | None:
    if not now.on_ground:
        return Rule.NOT_ON_GROUND
    # Arming in Mission or Takeoff launches the aircraft.
    return None if now.mode in (Mode.HOLD, Mode.POSITION) else Rule.WRONG_MODE


def _takeover_is_safe(now: Situation, _: Limits) -> Rule | None:
    if now.transmitter is None:
        return None
    if not now.transmitter.readable:
        return Rule.TRANSMITTER_UNREAD
    if not abs(now.transmitter.throttle) <= THROTTLE_TOLERANCE:
        return Rule.THROTTLE
    return None if now.transmitter.switch in (None, Mode.HOLD, Mode.POSITION) else Rule.MODE_SWITCH


def _senses_work(now: Situation, _: Limits) -> Rule | None:
    return Rule.LOST_SENSE if now.lost_senses else None


def _set_up_safely(now: Situation, _: Limits) -> Rule | None:
    return Rule.UNSAFE_PARAMETER if now.unsafe_parameters else None


TO_COMMAND: tuple[Check, ...] = (_known, _in_control)
TO_LAND = (*TO_COMMAND, _fresh_to_land, _can_come_down)
TO_MOVE = (*TO_COMMAND, _located, _fresh, _airborne, _holding)
TO_TAKE_OFF = (
    *TO_COMMAND,
    _located,
    _fresh,
    _parked,
    _takeover_is_safe,
    _senses_work,
    _set_up_safely,
)
