"""A stop: sent at once, then watched until telemetry shows that it took (promises 8 and 9)."""

import asyncio

from hawk.core import calls
from hawk.core.events import Began, Failed
from hawk.core.state import Mode, Phase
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
        if refusal := self._send(*steps):
            return refusal
        self._gate.bus.emit(Began(call=calls.Hold(), step=steps[0], blind=not self._gate.fresh))
        return None

    async def see_through(self) -> None:
        """Only what was first sent is ever sent again. A stop sent blind never becomes a Hold."""
        gate = self._gate
        deadline_s = gate.time_s() + gate.limits.order_age_s
        while not self._took():
            missed = self._missed()
            if gate.time_s() >= deadline_s or (missed and not self._send_again(missed)):
                gate.bus.emit(Failed(fault="stop_not_taken"))
                return
            await asyncio.sleep(POLL_S)

    def _send(self, *steps: Step) -> Refusal | None:
        for step in steps:
            sent = self._gate.send(step, calls.Hold(), self._text)
            if isinstance(sent, Refusal):
                return sent
            (self._brakes if isinstance(step, Brake) else self._mode_changes).append(sent)
        return None

    def _send_again(self, step: Step) -> bool:
        if isinstance(step, Brake):
            # Outside Hold, PX4 ignores a brake however often it is sent.
            futile = self._gate.latch.phase in (Phase.TAKING_OFF, Phase.LANDING)
            return not futile and len(self._brakes) < MAX_SENDS and not self._send(step)
        steps = (step, Brake()) if isinstance(step, Hold) else (step,)
        return len(self._mode_changes) < MAX_SENDS and not self._send(*steps)

    def _missed(self) -> Step | None:
        """The step that fresh reports show never arrived."""
        gate = self._gate
        if not self._mode_took():
            last = self._mode_changes[-1]
            return last.step if evidence.may_repeat(gate, last) else None
        last = self._brakes[-1]
        unmoved = gate.fresh and evidence.made_after(gate.telemetry.echo.made_s, last)
        return last.step if unmoved else None

    def _mode_took(self) -> bool:
        return not self._mode_changes or evidence.mode_took(self._gate, self._mode_changes[-1])

    def _took(self) -> bool:
        return self._mode_took() and (not self._brakes or self._brake_took(self._brakes[0]))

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
