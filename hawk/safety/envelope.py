"""Where a target may be (promises 2 and 10). Hawk refuses: it never clamps or splits."""

import math

from hawk.core.geometry import Point
from hawk.core.settings import Limits
from hawk.core.state import Situation
from hawk.core.steps import Reposition
from hawk.safety.rules import Refusal, Rule

# Limits are inclusive, and 0.1 + 0.2 is not 0.3.
EPSILON_M = 1e-6

# An aircraft this near its target is wandering about it, not travelling.
NEAR_GROUND_M = 0.8
NEAR_HEIGHT_M = 0.5


def is_near(position: Point, target: Point) -> bool:
    return (
        position.ground_distance_m(target) <= NEAR_GROUND_M
        and abs(position.height_m - target.height_m) <= NEAR_HEIGHT_M
    )


def exceeds(value_m: float, limit_m: float) -> bool:
    return value_m > limit_m + EPSILON_M


def check_takeoff(height_m: float, position: Point, limits: Limits) -> Refusal | None:
    if not (math.isfinite(height_m) and height_m > 0):
        return Refusal(Rule.BAD_AMOUNT)
    if exceeds(limits.min_move_height_m, height_m):
        return Refusal(Rule.TAKEOFF_FLOOR, height_m, limits.min_move_height_m)
    if exceeds(height_m, limits.max_height_m):
        return Refusal(Rule.CEILING, height_m, limits.max_height_m)
    if exceeds(position.radius_m, limits.max_radius_m):
        return Refusal(Rule.RADIUS, position.radius_m, limits.max_radius_m)
    return None


def check_reposition(
    step: Reposition, position: Point, now: Situation, limits: Limits
) -> Refusal | None:
    return (
        _numbers(step, limits)
        or _length(step, limits)
        or _height_is_trusted(step, now)
        or _descent(step, now, limits)
        or _level_flight(step, position, limits)
        or _bounds(step, limits)
        or _on_course(step, position, limits)
    )


def _numbers(step: Reposition, limits: Limits) -> Refusal | None:
    # PX4 reads a missing or NaN field as a default, and has flown away on a NaN position.
    points = (step.start, step.target)
    figures = [figure for p in points for figure in (p.north_m, p.east_m, p.height_m)]
    if not all(map(math.isfinite, [*figures, step.heading_deg, step.speed_m_s])):
        return Refusal(Rule.BAD_AMOUNT)
    return None if 0 < step.speed_m_s <= limits.speed_m_s else Refusal(Rule.SPEED)


def _length(step: Reposition, limits: Limits) -> Refusal | None:
    across = step.target == Point(north_m=0, east_m=0, height_m=step.start.height_m)
    up_to_floor = step.target == step.start.at_height(limits.min_move_height_m)
    if step.homeward and (across or (up_to_floor and step.start.height_m < step.target.height_m)):
        # The way home may be any length, so it must begin inside the radius.
        if exceeds(step.start.radius_m, limits.max_radius_m):
            return Refusal(Rule.RADIUS, step.start.radius_m, limits.max_radius_m)
    elif exceeds(step.length_m, limits.max_move_m):
        return Refusal(Rule.MAX_MOVE, step.length_m, limits.max_move_m)
    return None


def _height_is_trusted(step: Reposition, now: Situation) -> Refusal | None:
    vertical = step.target.height_m != step.start.height_m
    return Refusal(Rule.HEIGHT_IN_DOUBT) if vertical and now.height_in_doubt else None


def _descent(step: Reposition, now: Situation, limits: Limits) -> Refusal | None:
    if not exceeds(step.start.height_m, step.target.height_m):
        return None
    if not now.saw_arming:
        return Refusal(Rule.NO_HEIGHT_REFERENCE)
    if exceeds(limits.min_height_m, step.target.height_m):
        return Refusal(Rule.DESCENT_FLOOR, limit_m=limits.min_height_m)
    return None


def _level_flight(step: Reposition, position: Point, limits: Limits) -> Refusal | None:
    lowest_m = min(step.start.height_m, step.target.height_m, position.height_m + NEAR_HEIGHT_M)
    travels = exceeds(step.start.ground_distance_m(step.target), 0)
    if travels and exceeds(limits.min_move_height_m, lowest_m):
        return Refusal(Rule.MOVE_FLOOR, limits.min_move_height_m)
    return None


def _bounds(step: Reposition, limits: Limits) -> Refusal | None:
    """Outside the envelope, a move must reduce an excess and add to none."""
    axes = (
        (Rule.CEILING, step.start.height_m, step.target.height_m, limits.max_height_m),
        (Rule.RADIUS, step.start.radius_m, step.target.radius_m, limits.max_radius_m),
    )
    improves = any(exceeds(start, limit) and exceeds(start, end) for _, start, end, limit in axes)
    for rule, start_m, end_m, limit_m in axes:
        if exceeds(end_m, limit_m) and (exceeds(end_m, start_m) or not improves):
            return Refusal(rule, end_m, limit_m)
    return None


def _on_course(step: Reposition, position: Point, limits: Limits) -> Refusal | None:
    # A resend comes seconds after its target was computed, and the aircraft may have moved away.
    slack_m = math.hypot(NEAR_GROUND_M, NEAR_HEIGHT_M)
    if exceeds(position.distance_m(step.target), max(step.length_m, limits.max_move_m) + slack_m):
        return Refusal(Rule.OFF_COURSE)
    return None
