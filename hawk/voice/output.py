"""Where the voice goes: a speaker, or nowhere."""

import threading
import time
from dataclasses import dataclass, field
from typing import Any, Protocol

import numpy as np
import soxr
from numpy.typing import NDArray

from hawk.core.errors import SetupError
from hawk.core.settings import VoiceSettings
from hawk.voice.cache import Samples

# Enough buffer to ride out a busy processor, and little enough for a prompt read-back.
LATENCY_S = 0.1
BLOCK_S = 0.02
DEAD_AFTER_S = 1.5
# Some drivers give nonsense for the time at which a block will sound.
LONGEST_LATENCY_S = 1.0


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


@dataclass
class _Sound:
    unplayed: Samples
    cut: threading.Event
    handed_over: threading.Event = field(default_factory=threading.Event)
    # When the last block that the device has taken will have been heard.
    heard_s: float = 0.0


class DeviceOutput:
    """Runs all the time, playing silence between lines, so that a dead device shows at once.

    Its times are the audio thread's, and never leave this class.
    """

    def __init__(self, sounddevice: Any, device: Any, sample_rate_hz: int) -> None:
        self._voice_rate_hz = sample_rate_hz
        self._device_rate_hz = device["default_samplerate"]
        self._sound: _Sound | None = None
        self._closed = False
        self._stream = sounddevice.OutputStream(
            device=device["index"],
            samplerate=self._device_rate_hz,
            channels=1,
            blocksize=round(self._device_rate_hz * BLOCK_S),
            latency=LATENCY_S,
            dtype="float32",
            callback=self._fill,
        )
        self._latency_s = self._stream.latency
        self._filled_s = time.monotonic()
        self._stream.start()

    @property
    def alive(self) -> bool:
        return not self._closed and time.monotonic() - self._filled_s < DEAD_AFTER_S

    def play(self, samples: Samples, cut: threading.Event) -> bool:
        sound = _Sound(soxr.resample(samples, self._voice_rate_hz, self._device_rate_hz), cut)
        self._sound = sound
        while self.alive and not sound.handed_over.wait(BLOCK_S):
            continue
        self._sound = None
        # Even after a cut, what the device already holds is still to be heard.
        time.sleep(max(0.0, sound.heard_s - time.monotonic()))
        return sound.handed_over.is_set() and not len(sound.unplayed)

    def close(self) -> None:
        if not self._closed:
            self._closed = True
            self._stream.close()

    def _fill(self, block: NDArray[np.float32], count: int, times: Any, _status: object) -> None:
        self._filled_s = time.monotonic()
        block.fill(0)
        sound = self._sound
        if sound is None:
            return
        if len(sound.unplayed) and not sound.cut.is_set():
            taken, sound.unplayed = sound.unplayed[:count], sound.unplayed[count:]
            block[: len(taken), 0] = taken
            reported_s = min(times.outputBufferDacTime - times.currentTime, LONGEST_LATENCY_S)
            sound.heard_s = self._filled_s + max(reported_s, self._latency_s) + BLOCK_S
        else:
            sound.handed_over.set()


def open_output(settings: VoiceSettings, sample_rate_hz: int) -> Output:
    # Not at the top: importing it fails without PortAudio, which SilentOutput does not need.
    try:
        import sounddevice
    except OSError as error:
        raise SetupError(
            "The speaker needs PortAudio. Install it (on Debian or Ubuntu, "
            "sudo apt install libportaudio2), or fly without the voice with --mute."
        ) from error
    device = _find_device(sounddevice, settings.device)
    try:
        return DeviceOutput(sounddevice, device, sample_rate_hz)
    except sounddevice.PortAudioError as error:
        raise SetupError(
            f"Cannot open the speaker {device['name']!r} ({error.args[0]}). "
            "Close any program that is using it, or name another in voice.device."
        ) from error


def _find_device(sounddevice: Any, name: str) -> Any:
    names = [each["name"] for each in sounddevice.query_devices() if each["max_output_channels"]]
    if not names:
        raise SetupError("There is no speaker. Plug one in, or fly without the voice with --mute.")
    try:
        return sounddevice.query_devices(name or None, "output")
    except (ValueError, sounddevice.PortAudioError) as error:
        fault = f"No single speaker matches {name!r}" if name else "No speaker is the default"
        raise SetupError(
            f"{fault}. Set voice.device to one of: {', '.join(map(repr, names))}."
        ) from error
