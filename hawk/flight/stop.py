"""A stop: sent at once, then watched until telemetry shows that it took (promises 8 and 9)."""

import asyncio

from hawk.core import calls
from hawk.core.events import Began, Failed
from hawk.core.state import Mode, Phase
from hawk.core.steps import Brake, Land, Step
from hawk.flight import evidence
from hawk.flight.evidence import MAX_SENDS, POLL_S
from hawk.flight.gate import Dispatch, Gate
from hawk.flight.targets import same
from hawk.safety.envelope import is_near
from hawk.safety.rules import Refusal
from hawk.safety.stopping import stop_steps

# A second brake does no harm, so it need not wait as long as other resends.
_REBRAKE_S = 0.4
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
        for step in steps:
            self._send(step)
        self._gate.bus.emit(Began(call=calls.Hold(), step=steps[0], blind=not self._gate.fresh))
        return None

    async def see_through(self) -> None:
        gate = self._gate
        deadline_s = gate.time_s() + gate.limits.order_age_s
        while not self._took():
            if gate.time_s() >= deadline_s:
                gate.bus.emit(Failed(fault="stop_not_taken"))
                return
            await asyncio.sleep(POLL_S)
            if gate.fresh and not self._took():
                steps = stop_steps(gate.situation(), gate.limits)
                if isinstance(steps, Refusal):
                    gate.refuse(steps, calls.Hold(), self._text)
                    return
                if self._is_due(steps[0]):
                    for step in steps:
                        self._send(step)

    def _send(self, step: Step) -> None:
        history = self._brakes if isinstance(step, Brake) else self._mode_changes
        if len(history) < MAX_SENDS:
            sent = self._gate.send(step, calls.Hold(), self._text)
            if isinstance(sent, Dispatch):
                history.append(sent)

    def _is_due(self, step: Step) -> bool:
        gate = self._gate
        if isinstance(step, Brake):
            return not self._brakes or (
                gate.time_s() - self._brakes[-1].sent_s >= _REBRAKE_S
                and evidence.made_after(gate.telemetry.echo.made_s, self._brakes[-1])
            )
        # A stop that began on stale telemetry has sent no change of mode yet.
        return not self._mode_changes or evidence.may_repeat(gate, self._mode_changes[-1])

    def _took(self) -> bool:
        gate = self._gate
        if self._mode_changes and not evidence.mode_took(gate, self._mode_changes[-1]):
            return False
        if not self._brakes or self._landing_instead():
            return True
        now, first, echo = gate.situation(), self._brakes[0], gate.echo
        holding = now.mode is Mode.HOLD and now.phase in (Phase.IDLE, Phase.CLIMBING)
        if not (gate.fresh and holding and echo and now.position):
            return False
        at_rest = now.speed_m_s <= evidence.SETTLED_M_S and gate.telemetry.heading_is_steady
        if not self._was_moving and at_rest and is_near(now.position, echo):
            return True
        if not evidence.made_after(gate.telemetry.echo.made_s, first):
            return False
        if not same(echo, first.echo) and not gate.targets.was_sent(echo):
            return True
        return at_rest and now.position.distance_m(echo) <= _UNMOVED_M

    def _landing_instead(self) -> bool:
        return bool(self._mode_changes) and isinstance(self._mode_changes[-1].step, Land)
