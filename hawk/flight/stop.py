"""A stop: sent at once, then watched until telemetry shows that it took (promises 8 and 9)."""

import asyncio

from hawk.core import calls
from hawk.core.events import Began, Failed
from hawk.core.state import Mode
from hawk.core.steps import Brake, Hold, Step
from hawk.flight import evidence
from hawk.flight.evidence import MAX_SENDS, POLL_S
from hawk.flight.gate import Dispatch, Gate
from hawk.flight.targets import same
from hawk.safety.envelope import is_near
from hawk.safety.rules import Refusal
from hawk.safety.stopping import stop_steps

# Nearer than a hover usually stays, since a creep is as slow as the wander.
_UNMOVED_M = 0.15


class Stop:
    def __init__(self, gate: Gate, text: str, was_moving: bool) -> None:
        self._gate = gate
        self._text = text
        self._was_moving = was_moving
        self._brakes: list[Dispatch] = []
        self._mode_changes: list[Dispatch] = []

    def begin(self) -> Refusal | None:
        steps = stop_steps(self._gate.situation(), self._gate.limits)
        if isinstance(steps, Refusal):
            return steps
        self._send(steps)
        self._gate.bus.emit(Began(call=calls.Hold(), step=steps[0], blind=not self._gate.fresh))
        return None

    async def see_through(self) -> None:
        gate = self._gate
        deadline_s = gate.time_s() + gate.limits.order_age_s
        while not self._took():
            steps = self._needed_now()
            if isinstance(steps, Refusal):
                gate.refuse(steps, calls.Hold(), self._text)
                return
            missed = bool(steps) and self._was_missed(steps[0])
            spent = missed and len(self._history(steps[0])) >= MAX_SENDS
            if spent or gate.time_s() >= deadline_s:
                gate.bus.emit(Failed(fault="stop_not_taken"))
                return
            if missed:
                self._send(steps)
            await asyncio.sleep(POLL_S)

    @property
    def _ends_on_the_ground(self) -> bool:
        return any(not isinstance(sent.step, Hold) for sent in self._mode_changes)

    def _needed_now(self) -> tuple[Step, ...] | Refusal:
        if not self._gate.fresh:
            return ()
        if self._ends_on_the_ground:
            return (self._mode_changes[-1].step,)
        return stop_steps(self._gate.situation(), self._gate.limits)

    def _history(self, step: Step) -> list[Dispatch]:
        return self._brakes if isinstance(step, Brake) else self._mode_changes

    def _send(self, steps: tuple[Step, ...]) -> None:
        for step in steps:
            if len(self._history(step)) < MAX_SENDS:
                sent = self._gate.send(step, calls.Hold(), self._text)
                if isinstance(sent, Dispatch):
                    self._history(step).append(sent)

    def _was_missed(self, step: Step) -> bool:
        """True also of a step that is needed now and was not at first, as after a blind stop."""
        gate, history = self._gate, self._history(step)
        if not history:
            return True
        if not isinstance(step, Brake):
            return evidence.may_repeat(gate, history[-1])
        return self._mode_took() and evidence.made_after(gate.telemetry.echo.made_s, history[-1])

    def _mode_took(self) -> bool:
        return not self._mode_changes or evidence.mode_took(self._gate, self._mode_changes[-1])

    def _took(self) -> bool:
        return self._mode_took() and (self._ends_on_the_ground or self._brake_took(self._brakes[0]))

    def _brake_took(self, first: Dispatch) -> bool:
        gate = self._gate
        now, echo = gate.situation(), gate.echo
        if not (gate.fresh and now.mode is Mode.HOLD and echo and now.position):
            return False
        at_rest = now.speed_m_s <= evidence.SETTLED_M_S and gate.telemetry.heading_is_steady
        if not self._was_moving and at_rest and is_near(now.position, echo):
            return True
        if not evidence.made_after(gate.telemetry.echo.made_s, first):
            return False
        if not same(echo, first.echo) and not gate.targets.was_sent(echo):
            return True
        # The target is unchanged. That is a stop only if the aircraft was there all along.
        places = (first.state.position, now.position)
        return at_rest and all(place and place.distance_m(echo) <= _UNMOVED_M for place in places)
