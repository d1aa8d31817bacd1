"""Flies one call: sends each of its steps through the gate, and watches for the effect."""

import asyncio
from collections.abc import Callable
from functools import partial

from hawk.core.calls import Call
from hawk.core.events import Began, Fault
from hawk.core.orders import Order
from hawk.core.state import Mode
from hawk.core.steps import Arm, Land, Reposition, Step, Takeoff
from hawk.flight import evidence
from hawk.flight.evidence import MAX_SENDS, POLL_S
from hawk.flight.gate import Dispatch, Gate
from hawk.safety.rules import Refusal

# Keeps commands a full interval apart on the wire too, whatever the jitter in between.
_INTERVAL_MARGIN_S = 0.05
# The next leg of a turn goes once the last is this near done, so that it too is the short way.
_LEG_LEAD_DEG = 45.0
# PX4 creeps up on a target, and a take-off spends its first seconds spooling up.
_SLOW_TAIL_S = 20.0
_SLOWEST_M_S = 0.3
_SAME_HEIGHT_M = 0.05
_JUST_AFTER_S = 0.3


class AbandonedError(Exception):
    """Ends the order: a step was refused, or did not have its effect."""

    def __init__(self, why: Refusal | Fault) -> None:
        self.why = why


async def until(gate: Gate, condition: Callable[[], bool], deadline_s: float) -> bool:
    while not condition():
        if gate.time_s() >= deadline_s:
            return False
        await asyncio.sleep(POLL_S)
    return True


def interval_passed(gate: Gate) -> bool:
    return gate.since_motion_s >= gate.limits.motion_interval_s + _INTERVAL_MARGIN_S


def is_due(gate: Gate, step: Step) -> bool:
    """Whether the step's turn has come. An early one waits: it is not refused."""
    if isinstance(step, Land):
        # Nobody is waiting on a landing that ends a plan, so it goes just after a heartbeat. An
        # older one could hide a takeover, which Land would overrule.
        return gate.telemetry.fix.made_s - gate.telemetry.armed.made_s <= _JUST_AFTER_S
    if not isinstance(step, Takeoff | Reposition):
        return True
    if not interval_passed(gate):
        return False
    if isinstance(step, Reposition) and step.turn_deg:
        return evidence.is_facing(gate, step.heading_deg - step.turn_deg, _LEG_LEAD_DEG)
    return True


class Manoeuvre:
    def __init__(self, gate: Gate, order: Order, call: Call) -> None:
        self._gate = gate
        self._order = order
        self._call = call
        self._announced: set[type] = set()

    async def fly(self, steps: tuple[Step, ...]) -> None:
        for step in steps:
            await self._wait(partial(is_due, self._gate, step), _SLOW_TAIL_S)
            await self.see_through(self.send(step), last=step is steps[-1])

    def send(self, step: Step) -> Dispatch:
        sent = self._gate.send(step, self._call, self._order.words.text)
        if isinstance(sent, Refusal):
            raise AbandonedError(sent)
        # The read-back of a take-off gives its height, which Arm does not carry.
        if type(step) not in self._announced and not isinstance(step, Arm):
            self._announced.add(type(step))
            confirmed = self._order.confirmed_s is not None
            self._gate.bus.emit(Began(call=self._call, step=step, confirmed=confirmed))
        return sent

    async def see_through(self, sent: Dispatch, last: bool = True) -> None:
        step = sent.step
        self._announced.add(type(step))
        if isinstance(step, Reposition):
            try:
                await self._get_echoed(sent, step)
            except AbandonedError:
                # Should it turn up late after all, it is stopped.
                self._gate.targets.let_go()
                raise
            if last or not step.turn_deg:
                await self._arrive(step)
            return
        await self._change_mode(sent)
        if isinstance(step, Takeoff):
            await self._climb(step)
        elif isinstance(step, Land):
            height_m = sent.state.position.height_m if sent.state.position else 0.0
            await self._wait(lambda: not self._gate.telemetry.armed.value, _time_for(height_m))

    async def _change_mode(self, sent: Dispatch) -> None:
        gate, sends = self._gate, 1
        deadline_s = sent.sent_s + gate.limits.order_age_s
        while not evidence.mode_took(gate, sent):
            answered = evidence.made_after(gate.telemetry.armed.made_s, sent)
            if gate.time_s() >= deadline_s or (answered and evidence.was_rejected(gate, sent)):
                raise AbandonedError("not_armed" if isinstance(sent.step, Arm) else "not_taken")
            spaced = not isinstance(sent.step, Takeoff) or interval_passed(gate)
            if sends < MAX_SENDS and spaced and evidence.may_repeat(gate, sent):
                sent, sends = self.send(sent.step), sends + 1
            await asyncio.sleep(POLL_S)

    async def _get_echoed(self, first: Dispatch, step: Reposition) -> None:
        gate, sent, sends = self._gate, first, 1
        deadline_s = first.sent_s + gate.limits.order_age_s
        while not (evidence.is_echoed(gate, first, step) and gate.fresh):
            missed = evidence.was_missed(gate, sent, step)
            due = missed and gate.since_motion_s >= evidence.RESEND_S and interval_passed(gate)
            if gate.time_s() >= deadline_s or (due and sends == MAX_SENDS):
                raise AbandonedError("not_taken")
            if due:
                sent, sends = self.send(step), sends + 1
            await asyncio.sleep(POLL_S)

    async def _arrive(self, step: Reposition) -> None:
        gate = self._gate
        # At first a short move is within the usual tolerance before it has even begun.
        strict_until_s = gate.time_s() + 3.0
        strict_m = min(evidence.ARRIVED_M, step.length_m / 2 or evidence.ARRIVED_M)

        def arrived() -> bool:
            within_m = strict_m if gate.time_s() < strict_until_s else evidence.ARRIVED_M
            facing = evidence.is_facing(gate, step.heading_deg)
            return facing and evidence.rests_on(gate, step.target, within_m)

        await self._wait(arrived, _time_for(step.length_m, step.speed_m_s))

    async def _climb(self, step: Takeoff) -> None:
        """There is no top-up: after changing to Hold, PX4 climbs the rest by itself."""
        gate = self._gate
        gate.climbing = True
        try:
            await self._wait(
                lambda: gate.telemetry.mode.value is Mode.HOLD and gate.targets.held is not None,
                _time_for(step.height_m),
            )
            held = gate.targets.held
            if held is None or abs(held.height_m - step.height_m) > _SAME_HEIGHT_M:
                raise AbandonedError("target_changed")
            target = held.at_height(step.height_m)
            gate.targets.adopt(target)
            await self._wait(lambda: evidence.rests_on(gate, target), _SLOW_TAIL_S)
        finally:
            gate.climbing = False

    async def _wait(self, condition: Callable[[], bool], limit_s: float) -> None:
        if not await until(self._gate, condition, self._gate.time_s() + limit_s):
            raise AbandonedError("not_arrived")


def _time_for(distance_m: float, speed_m_s: float = _SLOWEST_M_S) -> float:
    return _SLOW_TAIL_S + abs(distance_m) / min(speed_m_s / 2, _SLOWEST_M_S)
