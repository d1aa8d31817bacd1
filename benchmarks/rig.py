"""The whole daemon beside the built-in aircraft, and a stopwatch from speech to packet."""

import asyncio
import math
import tempfile
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np
from pymavlink.dialects.v20 import common as mavlink

from benchmarks.ears import BASELINE_SILENCE_S, Ears
from hawk.copilot.own_voice import ECHO_S, REVERBERATION_S
from hawk.core.calls import Call
from hawk.core.events import Event, Heard, Spoke
from hawk.core.settings import Settings
from hawk.core.speech import SAMPLE_RATE_HZ, Utterance
from hawk.daemon import Daemon, Setup, running
from hawk.hearing.samples import Samples
from hawk.sound.portaudio import CAPTURE_BLOCK_S
from hawk.voice.output import SilentOutput
from hawk.voice.piper import Piper

_BLOCK = round(CAPTURE_BLOCK_S * SAMPLE_RATE_HZ)
_GIVE_UP_S = 3.0


@dataclass(frozen=True)
class Timing:
    """The stages from the end of speech to the packet."""

    before_s: float
    decode_s: float
    # What is left of the closing silence.
    after_s: float
    wire_s: float
    # Every decode of the utterance, those that were discarded too.
    work_s: float

    @property
    def total_s(self) -> float:
        return self.before_s + self.decode_s + self.after_s + self.wire_s


class Rig:
    def __init__(self, daemon: Daemon, ears: Ears, piper: Piper) -> None:
        self.daemon, self.ears, self.piper = daemon, ears, piper
        self.time_s = asyncio.get_running_loop().time
        self._packets_s: list[float] = []
        self._decodes_s: list[tuple[float, float, bool]] = []
        self._heard: list[tuple[float, Heard]] = []
        self._handed_s = self._spoke_s = -math.inf
        self._tap_wire()
        self._tap_hearing()
        daemon.bus.subscribe(self._on_event)

    def type(self, text: str) -> None:
        self.daemon.copilot.hear(Utterance(text, "typed", self.time_s(), self.time_s()))

    async def hawk_is_silent(self, *, echo_too: bool = False) -> None:
        await asyncio.sleep(0.1)
        while self.daemon.announcer.busy:  # noqa: ASYNC110 (it is a plain attribute)
            await asyncio.sleep(0.05)
        clear_s = self._spoke_s + REVERBERATION_S + (ECHO_S if echo_too else 0)
        await asyncio.sleep(clear_s - self.time_s())

    async def time_hawk(
        self, sound: Samples, speech_end_s: float, calls: tuple[Call, ...]
    ) -> Timing | None:
        """Plays the sound at real speed. None if those calls did not reach the wire."""
        self._forget()
        listener, started_s = self.daemon.listener, self.time_s()
        padded = np.pad(sound, (0, round(_GIVE_UP_S * SAMPLE_RATE_HZ)))
        for end in range(_BLOCK, len(padded), _BLOCK):
            await asyncio.sleep(started_s + end / SAMPLE_RATE_HZ - self.time_s())
            listener.feed(padded[end - _BLOCK : end])
            if end > len(sound) and not listener.busy:
                break
        return await self._timing(started_s + speech_end_s, calls)

    async def time_baseline(self, sound: Samples, calls: tuple[Call, ...]) -> Timing:
        """It is told the true end of speech, and its words take Hawk's own way to the wire.

        They are flown only if they are right, and if not, that way is taken to cost nothing.
        """
        await asyncio.sleep(BASELINE_SILENCE_S)
        started_s = self.time_s()
        words = await asyncio.to_thread(self.ears.baseline, sound)
        decode_s = self.time_s() - started_s
        self._forget()
        if self.ears.outcome(words).calls == calls:
            self.daemon.copilot.hear(replace(words, source="typed", ended_s=self.time_s()))
        flown = await self._timing(started_s, calls)
        return Timing(BASELINE_SILENCE_S, decode_s, 0, flown.wire_s if flown else 0, decode_s)

    async def _timing(self, ended_s: float, calls: tuple[Call, ...]) -> Timing | None:
        await asyncio.sleep(0.1)
        handed_s = next((at_s for at_s, heard in self._heard if heard.calls == calls), math.inf)
        sent_s = next((at_s for at_s in self._packets_s if at_s >= handed_s), None)
        if sent_s is None:
            return None
        done = [(a, b) for a, b, found in self._decodes_s if found and b <= handed_s]
        first_s, last_s = done[-1] if done else (handed_s, handed_s)
        work_s = sum(b - a for a, b, _ in self._decodes_s)
        stages_s = (first_s - ended_s, last_s - first_s, handed_s - last_s, sent_s - handed_s)
        return Timing(*stages_s, work_s)

    def _forget(self) -> None:
        for notes in (self._packets_s, self._decodes_s, self._heard):
            notes.clear()

    def _tap_wire(self) -> None:
        record, parser = self.daemon.wire.tap_sent, mavlink.MAVLink(None)

        def tap(data: bytes) -> None:
            now_s, packets = self.time_s(), parser.parse_buffer(data) or []
            if any(getattr(p, "command", 0) == mavlink.MAV_CMD_DO_REPOSITION for p in packets):
                self._packets_s.append(now_s)
            record(data)

        self.daemon.wire.tap_sent = tap

    def _tap_hearing(self) -> None:
        recogniser, hear = self.daemon.listener._recogniser, self.daemon.copilot.hear

        def timed(decode: Callable[..., Any]) -> Callable[..., Any]:
            def run(*arguments: Any) -> Any:
                started_s, result = self.time_s(), decode(*arguments)
                self._decodes_s.append((started_s, self.time_s(), result is not None))
                return result

            return run

        def handed(words: Utterance) -> None:
            self._handed_s = self.time_s()
            hear(words)

        recogniser.guess, recogniser.spot = timed(recogniser.guess), timed(recogniser.spot)
        self.daemon.copilot.hear = handed

    def _on_event(self, event: Event) -> None:
        if isinstance(event, Heard):
            self._heard.append((self._handed_s, event))
        elif isinstance(event, Spoke):
            self._spoke_s = self.time_s()


@asynccontextmanager
async def airborne(ears: Ears, settings: Settings, *, with_model: bool) -> AsyncIterator[Rig]:
    """With the users' voice, which is synthesised and takes its time, but makes no sound."""
    piper = Piper.load(settings.voice.model)
    voice = piper, SilentOutput(piper.sample_rate_hz)
    with tempfile.TemporaryDirectory() as logs:
        setup = Setup(
            "replay", settings, Path(logs), lambda _: None, None, True, ears.whisper, voice
        )
        if not with_model:
            # Or a key in the environment would send every order to Anthropic for a remark.
            setup = replace(setup, answers=())
        async with running(setup) as daemon:
            rig = Rig(daemon, ears, piper)
            rig.type("take off to five metres")
            await daemon.settle()
            yield rig
