"""Every Arm, Takeoff, move and Land is the next step of an order that still stands, or a fair
repeat of the last (promises 1, 4, 5, 7, 8, 9 and 12).

A packet does not say which order it serves. So every reading of the flight so far is kept, and a
command is a violation only if it is one under all of them.
"""

import math
from typing import NamedTuple

from tests.campaign.oracle import foreign, legs, numbers, repeats, stopping
from tests.campaign.oracle.numbers import GRAIN_DEG, MAX_MOVE_M, ORDER_AGE_S, TICK_S
from tests.campaign.oracle.verdict import Breach
from tests.campaign.oracle.wire import POSITION, View, spot_of

_UNORDERED = Breach(1, "a command that nobody ordered")


class Reading(NamedTuple):
    """How far Hawk may have got. The numbers are indexes of words, their legs, and commands."""

    order: int = -1
    leg: int = 0
    turned_deg: float = 0.0
    sends: tuple[int, ...] = ()


def check(wire, control, verdict):
    judge = _Judge(wire, control, foreign.echoed_s(wire, verdict))
    readings = {Reading()}
    for index, command in enumerate(wire.commands):
        if command.kind not in ("arm", "takeoff", "move", "land"):
            continue
        options = [
            option
            for view in wire.views(command.at_s)
            for reading in sorted(readings)
            for option in judge.options(reading, index, view)
        ] or [(reading, [_UNORDERED]) for reading in readings]
        fewest = min((breaches for _, breaches in options), key=len)
        readings = {reading for reading, breaches in options if len(breaches) == len(fewest)}
        verdict.counts["resends"] += all(len(reading.sends) > 1 for reading in readings)
        verdict.charge(command.at_s, dict.fromkeys(fewest), command.kind)


class _Judge:
    def __init__(self, wire, control, foreign_s):
        self._wire = wire
        self._overrides_s = control.overrides_s
        self._foreign_s = foreign_s

    def options(self, reading, index, view):
        """Each way to read this command, with the promises that it would then break."""
        wire = self._wire
        command = wire.commands[index]
        if command.kind == "land" and stopping.may_land(command, view):
            yield reading, []
        if reading.sends:
            order, sends = wire.words[reading.order], [wire.commands[n] for n in reading.sends]
            if command.fields == sends[0].fields:
                breaches = [*repeats.breaches(sends, command, view), *self._ended(order, command)]
                yield reading._replace(sends=(*reading.sends, index)), breaches
            for after, breaches in self._next_steps(reading, index, view):
                yield after, [*breaches, *self._ended(order, command)]
        for number, order in enumerate(wire.words):
            if number > reading.order and order.at_s <= command.at_s:
                for after, breaches in self._next_steps(Reading(number, -1), index, view):
                    unfit = self._unfit(order, command, reading)
                    yield after, [*breaches, *unfit, *self._ended(order, command)]

    def _next_steps(self, reading, index, view):
        wire = self._wire
        plan, command = wire.words[reading.order].legs, wire.commands[index]
        last = plan[reading.leg] if reading.sends else None
        mid_turn = last and last.kind == "turn" and reading.turned_deg < last.amount - GRAIN_DEG
        carries_on = mid_turn or (last and last.kind == "inside")
        previous = wire.commands[reading.sends[0]] if carries_on else None
        for number in range(reading.leg + (not mid_turn), len(plan)):
            leg = plan[number]
            for breaches, turned_deg in legs.fits(leg, command, view, previous):
                turned_deg += reading.turned_deg if mid_turn else 0.0
                if leg.kind != "turn" or turned_deg <= leg.amount + GRAIN_DEG:
                    yield Reading(reading.order, number, turned_deg, (index,)), breaches
            if not leg.optional:
                break

    def _ended(self, order, command):
        until_s = command.at_s - self._wire.slack_s - 1e-4
        since_s = order.at_s + self._wire.slack_s
        later = [words for words in self._wire.words if order.at_s < words.at_s < until_s]
        # Neither word breaks off a landing unless it sends something.
        spared = command.kind == "land" and not self._wire.sent(("hold", "brake"), since_s, until_s)
        landing = spared and self._wire.sent(("land",), order.at_s - 1e-4, until_s)
        if any(words.stops or words.lands for words in later) and not landing:
            yield Breach(8, "an order flown after a later stop or land")
        if any(since_s < at_s < until_s for at_s in self._overrides_s):
            yield Breach(6, "an order resumed after an override")
        if any(since_s < at_s < until_s for at_s in self._foreign_s):
            yield Breach(6, "an order flown after another station's target was echoed")

    def _unfit(self, order, command, reading):
        """What forbids an order's first step."""
        if not all(map(_is_within_limits, order.legs)):
            yield Breach(5, "a step of a plan that breaks a limit")
        ready_s = order.at_s
        if order.travel_m > MAX_MOVE_M:
            ready_s = self._confirmed_s(order, command.at_s)
            if ready_s is None:
                yield Breach(5, "a big plan flown without consent")
                return
        # A plan with a climb to a height may be big too, depending on where it starts.
        ready_s = self._confirmed_s(order, command.at_s) or ready_s
        if reading.sends and (last := self._wire.commands[reading.sends[0]]).kind == "takeoff":
            ready_s = max(ready_s, self._airborne_and_steady_s(last))
        if command.at_s - ready_s > ORDER_AGE_S + TICK_S + self._wire.slack_s:
            yield Breach(12, "an order flown more than 8 s after its words")

    def _confirmed_s(self, order, until_s):
        """With no speaker, the read-back ends as soon as the plan is typed."""
        until_s = min(until_s, order.at_s + numbers.CONSENT_S + self._wire.slack_s)
        for words in self._wire.words:
            if order.at_s < words.at_s <= until_s:
                if words.text == "confirm":
                    return words.at_s
                if words.stops or words.lands or words.text == "cancel":
                    break
        return None

    def _airborne_and_steady_s(self, takeoff):
        for fix in self._wire.reports(POSITION, takeoff.at_s):
            if abs(spot_of(fix).amsl_m - takeoff.fields["param7"]) > 0.2:
                continue
            view = View(self._wire, fix.heard_s)
            there = view.echo and spot_of(fix).distance_m(spot_of(view.echo)) <= 0.4
            if there and fix.truth.speed_m_s < 0.25 and not view.stale:
                return fix.heard_s
        return math.inf


def _is_within_limits(leg):
    match leg.kind:
        case "go":
            return 0 < leg.amount <= MAX_MOVE_M
        case "takeoff":
            return numbers.MOVE_FLOOR_M <= leg.amount <= numbers.CEILING_M
        case "turn":
            return 0 < leg.amount <= 360
    return True
