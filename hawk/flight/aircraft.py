"""One aircraft on one link: takes in its reports, and ends Hawk's routines when they demand it."""

import asyncio
import math

from hawk.core.bus import Bus
from hawk.core.events import AircraftSaid, ControlChanged, Event, Failed, Noted, SenseChanged
from hawk.core.settings import Limits
from hawk.core.state import Control, Mode, Phase
from hawk.flight.executor import Executor
from hawk.flight.gate import Gate
from hawk.flight.housekeeping import Housekeeping
from hawk.flight.link import Link, Message
from hawk.flight.manoeuvres import until
from hawk.flight.targets import Surprise, Targets

LINK_LOST_S = 2.5
_WATCH_S = 0.25
_MODE_SHOWS_S = 1.2
_STAND_DOWN_S = 3.0


class Aircraft:
    def __init__(self, link: Link, limits: Limits, bus: Bus) -> None:
        self.gate = Gate(link, limits, bus)
        self.executor = Executor(self.gate)
        self._bus = bus
        self._closed = False
        self._housekeeping = Housekeeping(link, self.gate.telemetry)
        self._housekeeping.restart()
        self._watch = asyncio.create_task(self._watch_link())
        bus.subscribe(self._on_event)
        link.subscribe(self._on_message)

    async def get_ready(self, timeout_s: float) -> bool:
        """Waits for the first of each report that a verdict needs, and for PX4's own checks."""

        def known() -> bool:
            now = self.gate.situation()
            return (
                self.gate.fresh
                and now.position_valid
                and now.has_home
                and (now.on_ground or now.airborne)
                and (now.transmitter is None or now.transmitter.readable)
                and (now.armed or self.gate.telemetry.armable)
            )

        return await until(self.gate, known, self.gate.time_s() + timeout_s)

    async def stand_down(self) -> None:
        """Before Hawk exits: stop if it has control, but never interrupt a landing."""
        gate = self.gate
        flying = gate.telemetry.armed.value and gate.telemetry.airborne
        ours = gate.latch.control is Control.HAWK and gate.latch.phase is not Phase.LANDING
        if ours and (flying or gate.latch.phase is not Phase.IDLE):
            self.executor.stop("(Hawk is exiting)", gate.time_s())
            await until(gate, lambda: not self.executor.busy, gate.time_s() + _STAND_DOWN_S)
        self.executor.interrupt(gate.time_s())

    def close(self) -> None:
        self._closed = True
        self._watch.cancel()
        self._housekeeping.close()
        self.executor.interrupt(self.gate.time_s())

    def _on_event(self, event: Event) -> None:
        if isinstance(event, SenseChanged):
            lost = self.gate.lost_senses
            (lost.add if event.lost else lost.discard)(event.sense)

    def _on_message(self, message: Message) -> None:
        if self._closed:
            return
        gate, now_s = self.gate, self.gate.time_s()
        control, was_armed = gate.latch.control, gate.telemetry.armed.value
        self._housekeeping.take(message)
        if report := gate.telemetry.take(message, now_s):
            gate.latch.observe(report)
        if gate.latch.control is not control:
            self._bus.emit(
                ControlChanged(control=gate.latch.control, mode=gate.telemetry.mode.value)
            )
            self.executor.interrupt(now_s)
        if gate.telemetry.armed.value != was_armed:
            self._arming_changed()
        if message.name == "STATUSTEXT":
            self._bus.emit(AircraftSaid(text=message.fields["text"].strip()))
        self._follow_target(message, now_s)

    def _arming_changed(self) -> None:
        telemetry = self.gate.telemetry
        if not telemetry.armed.value:
            self._bus.emit(Noted(topic="disarmed"))
            self.executor.interrupt(telemetry.armed.made_s)
            # The next flight has its own frame, in which these targets mean nothing.
            self.gate.targets = Targets()
        elif not telemetry.saw_arming:
            self._bus.emit(Noted(topic="arming_not_seen"))

    def _follow_target(self, message: Message, now_s: float) -> None:
        gate, telemetry = self.gate, self.gate.telemetry
        holding = telemetry.mode.value is Mode.HOLD and telemetry.armed.value and telemetry.airborne
        if not holding or gate.latch.control is not Control.HAWK:
            gate.targets.out_of_hold(now_s)
            return
        if message.name != "POSITION_TARGET_GLOBAL_INT" or gate.latch.phase is not Phase.IDLE:
            return
        echo = gate.echo
        surprise = gate.targets.see(echo, telemetry.echo.made_s) if echo else None
        if surprise is Surprise.REVIVED and not self.executor.stopping:
            self.executor.stop("(a cancelled target came back)", now_s)
        elif surprise is Surprise.FOREIGN:
            if self.executor.moving:
                asyncio.get_running_loop().call_later(_MODE_SHOWS_S, self._report_foreign_target)
            self.executor.abandon(now_s)
            gate.targets.let_go(now_s)

    def _report_foreign_target(self) -> None:
        # A takeover shows in the echo before the mode, and has its own, better announcement.
        if not self._closed and self.gate.latch.control is Control.HAWK:
            self._bus.emit(Failed(fault="target_changed"))

    async def _watch_link(self) -> None:
        gate = self.gate
        await until(gate, lambda: gate.telemetry.heard_s > -math.inf, gate.time_s() + LINK_LOST_S)
        while True:
            await asyncio.sleep(_WATCH_S)
            lost = gate.telemetry.age_s(gate.time_s()) > LINK_LOST_S
            if lost == ("link" in gate.lost_senses):
                continue
            self._bus.emit(SenseChanged(sense="link", lost=lost))
            if lost:
                # A plan that carried on when the link came back would take the pilot by surprise.
                self.executor.abandon(gate.time_s())
            else:
                self._housekeeping.restart()
