"""Wires the parts together, and takes them apart again. It decides nothing."""

import asyncio
import sys
from collections.abc import AsyncIterator, Callable, Iterator
from contextlib import AsyncExitStack, asynccontextmanager, closing, contextmanager
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from hawk.copilot.copilot import Copilot
from hawk.core.bus import Bus
from hawk.core.events import Event, Noted, SenseChanged
from hawk.core.settings import Settings
from hawk.core.spool import Spool
from hawk.flight.aircraft import Aircraft
from hawk.flight.manoeuvres import until
from hawk.flight.mavsdk_link import MavsdkLink
from hawk.flight.wire import Wire
from hawk.flightlog.layout import Entry, Kind
from hawk.flightlog.writer import FlightLog
from hawk.safety.authority import needs_second_decode
from hawk.understanding.grammar import Grammar
from hawk.voice.announcer import Announcer

if TYPE_CHECKING:
    from hawk.hearing.listener import Listener
    from hawk.hearing.whisper import Whisper
    from hawk.voice.output import Output
    from hawk.voice.piper import Piper

DISCOVERY_S = 10.0
# A real aircraft that is not ready may stay so for minutes, and the pilot can ask why meanwhile.
_READY_S = 4.0
_SIMULATOR_READY_S = 30.0


@dataclass(frozen=True)
class Setup:
    kind: Kind
    settings: Settings
    log_dir: Path
    # Called for each event, on a thread of its own.
    show: Callable[[Entry], None]
    # None: start the built-in aircraft.
    url: str | None = None
    whisper: "Whisper | None" = None
    voice: "tuple[Piper, Output] | None" = None


@dataclass(frozen=True)
class Daemon:
    bus: Bus
    wire: Wire
    link: MavsdkLink
    log: FlightLog
    aircraft: Aircraft
    copilot: Copilot
    announcer: Announcer
    listener: "Listener | None"

    async def settle(self) -> None:
        """Waits until Hawk has nothing left to hear, fly or say."""

        def idle() -> bool:
            hearing = self.listener is not None and self.listener.busy
            return not (hearing or self.aircraft.executor.busy or self.announcer.busy)

        await until(self.aircraft.gate, idle, float("inf"))


@asynccontextmanager
async def running(setup: Setup) -> AsyncIterator[Daemon]:
    settings, bus, loop = setup.settings, Bus(), asyncio.get_running_loop()
    async with AsyncExitStack() as stack:
        # Entered first, so that the record is closed last.
        record = await stack.enter_async_context(AsyncExitStack())
        wire = await Wire.open(setup.url or "udpin://127.0.0.1:0")
        stack.callback(wire.close)
        if setup.url is None:
            await stack.enter_async_context(_built_in_aircraft(wire.udp_port))
        link = MavsdkLink(wire)
        stack.push_async_callback(link.close)
        grammar = Grammar(settings.copilot.name, settings.copilot.aliases)
        await link.discover(DISCOVERY_S)

        log = FlightLog(setup.log_dir, setup.kind, setup.url or "built-in", settings, bus)
        record.callback(log.close)
        wire.tap_received = partial(log.record_packets, sent=False)
        wire.tap_sent = partial(log.record_packets, sent=True)
        # A closed or paused terminal is no reason to stop flying.
        console = Spool("console", on_error=lambda _: None)
        record.callback(console.close)

        def show(event: Event, at_s: float) -> None:
            setup.show(log.entry(event, at_s))

        bus.subscribe(lambda event: console.put(partial(show, event, loop.time())))

        announcer = Announcer(settings.limits, bus)
        stack.callback(announcer.close)
        if setup.voice:
            announcer.speak_through(*setup.voice, needed=setup.kind == "fly")
        aircraft = Aircraft(link, settings.limits, bus)
        stack.callback(aircraft.close)
        copilot = Copilot(aircraft, grammar, settings.copilot, bus)
        stack.callback(copilot.close)
        try:
            simulated = setup.url is None or setup.kind != "fly"
            ready = await aircraft.get_ready(_SIMULATOR_READY_S if simulated else _READY_S)
            with _hearing(setup, bus, copilot, announcer) as listener:
                bus.emit(Noted(topic="ready" if ready else "not_ready"))
                yield Daemon(bus, wire, link, log, aircraft, copilot, announcer, listener)
        except BaseException:
            await aircraft.stand_down()
            raise


@contextmanager
def _hearing(
    setup: Setup, bus: Bus, copilot: Copilot, announcer: Announcer
) -> "Iterator[Listener | None]":
    if setup.whisper is None:
        yield None
        return
    # Imported here so that a typed flight loads no speech library.
    from hawk.hearing.listener import Listener
    from hawk.hearing.microphone import Microphone

    listener = Listener(
        setup.whisper,
        setup.settings.hearing,
        needs_check=needs_second_decode,
        on_utterance=copilot.hear,
        on_speech=announcer.pilot_talking,
    )
    microphone = Microphone(
        setup.settings.hearing,
        listener.feed_threadsafe,
        on_health=lambda healthy: bus.emit(SenseChanged(sense="microphone", lost=not healthy)),
    )
    with closing(listener), closing(microphone):
        if setup.kind == "fly":
            microphone.start()
        yield listener


@asynccontextmanager
async def _built_in_aircraft(port: int) -> AsyncIterator[None]:
    process = await asyncio.create_subprocess_exec(
        *(sys.executable, "-P", "-m", "hawk_sitl", f"--to=127.0.0.1:{port}", "--exit-with-stdin"),
        stdin=asyncio.subprocess.PIPE,
        # Out of reach of Ctrl-C, so that it is still there to take Hawk's parting stop.
        start_new_session=True,
    )
    try:
        yield
    finally:
        assert process.stdin
        process.stdin.close()
        await process.wait()
