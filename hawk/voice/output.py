"""Where the voice goes: a speaker, or nowhere."""

import threading
import time
from typing import NamedTuple, Protocol

import soxr

from hawk.core.settings import VoiceSettings
from hawk.sound.device import Device
from hawk.sound.protocol import REPORT, SOUND, Format
from hawk.sound.stream import Stream
from hawk.voice.cache import Samples

POLL_S = 0.01


class Output(Protocol):
    @property
    def alive(self) -> bool: ...

    def play(self, samples: Samples, cut: threading.Event) -> bool:
        """Block until the last sound has left the speaker. True if all of it was played."""

    def close(self) -> None: ...


class SilentOutput:
    """Takes as long as a speaker would, and makes no sound."""

    alive = True

    def __init__(self, sample_rate_hz: int) -> None:
        self._sample_rate_hz = sample_rate_hz

    def play(self, samples: Samples, cut: threading.Event) -> bool:
        return not cut.wait(len(samples) / self._sample_rate_hz)

    def close(self) -> None:
        """There is no device to release."""


class _Progress(NamedTuple):
    sound_number: int = 0
    unplayed_bytes: int = 0
    # When the last block that the device has taken will have been heard.
    heard_s: float = 0.0


class DeviceOutput:
    """Blocks while the device opens. Its times are the audio thread's, and never leave it."""

    def __init__(self, settings: VoiceSettings, sample_rate_hz: int) -> None:
        self._voice_rate_hz = sample_rate_hz
        self._sound_number = 0
        self._progress = _Progress()
        self._device = Device("speaker", settings.device, self._on_report)
        self._device.open()

    @property
    def alive(self) -> bool:
        return self._device.alive

    @property
    def format(self) -> Format:
        assert self._device.stream
        return self._device.stream.format

    def play(self, samples: Samples, cut: threading.Event) -> bool:
        stream = self._device.stream
        if not (stream and stream.alive) or cut.is_set():
            return False
        sound = soxr.resample(samples, self._voice_rate_hz, stream.format.rate_hz)
        self._send(stream, sound.tobytes())
        whole = self._await_hand_over(stream, cut)
        if not whole:
            # Also to a stalled device, which must not finish an old line when it recovers.
            self._send(stream, b"")
            self._await_hand_over(stream, threading.Event())
        # Even after a cut, what the device already holds is still to be heard.
        time.sleep(max(0.0, self._progress.heard_s - time.monotonic()))
        return whole

    def close(self) -> None:
        self._device.close()

    def _send(self, stream: Stream, sound: bytes) -> None:
        self._sound_number += 1
        stream.send(SOUND.pack(self._sound_number, len(sound)) + sound)

    def _await_hand_over(self, stream: Stream, cut: threading.Event) -> bool:
        """True once the device has taken the whole of the latest sound."""
        while self._progress[:2] != (self._sound_number, 0):
            if cut.wait(POLL_S) or not stream.alive:
                return False
        return True

    def _on_report(self, _: Stream, report: bytes) -> None:
        number, unplayed_bytes, heard_in_s = REPORT.unpack(report)
        # Later reports of a finished sound are of the silence after it.
        if (number, unplayed_bytes) != self._progress[:2]:
            self._progress = _Progress(number, unplayed_bytes, time.monotonic() + heard_in_s)


def open_output(settings: VoiceSettings, sample_rate_hz: int) -> DeviceOutput:
    return DeviceOutput(settings, sample_rate_hz)
