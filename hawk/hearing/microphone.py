"""The microphone, and whether it is still alive."""

import asyncio
from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from hawk.core.errors import SetupError
from hawk.core.settings import HearingSettings
from hawk.core.speech import SAMPLE_RATE_HZ
from hawk.hearing.samples import Downmix, Samples

BLOCK_S = 0.032
# A microphone is dead after one whole interval with no block, so it is reported within two.
WATCH_INTERVAL_S = 1.0


class Microphone:
    """`on_samples` is called on the audio thread, and `on_health` on the loop, at each change."""

    def __init__(
        self,
        settings: HearingSettings,
        on_samples: Callable[[Samples], None],
        on_health: Callable[[bool], None],
    ) -> None:
        self._name = settings.device
        self._on_samples = on_samples
        self._on_health = on_health
        self._stream: Any = None
        self._watch: asyncio.TimerHandle | None = None
        self._block_arrived = False
        self._healthy = True

    def start(self) -> None:
        """Call this inside the running loop."""
        sounddevice = _import_sounddevice()
        device = _find_device(sounddevice, self._name)
        rate_hz, channels = _capture_format(sounddevice, device)
        downmix = Downmix(rate_hz, channels)

        def capture(block: NDArray[np.float32], *_: object) -> None:
            self._block_arrived = True
            self._on_samples(downmix.convert(block))

        try:
            self._stream = sounddevice.InputStream(
                device=device["index"],
                samplerate=rate_hz,
                channels=channels,
                blocksize=round(rate_hz * BLOCK_S),
                dtype="float32",
                callback=capture,
            )
            self._stream.start()
        except sounddevice.PortAudioError as error:
            self.close()
            raise SetupError(
                f"Cannot open the microphone {device['name']!r} ({error.args[0]}). "
                "Close any program that is using it, or name another in hearing.device."
            ) from error
        self._check_later()

    def close(self) -> None:
        if self._watch:
            self._watch.cancel()
        if self._stream:
            self._stream.close()
            self._stream = None

    def _check_later(self) -> None:
        self._watch = asyncio.get_running_loop().call_later(WATCH_INTERVAL_S, self._check)

    def _check(self) -> None:
        healthy, self._block_arrived = self._block_arrived, False
        self._check_later()
        if healthy != self._healthy:
            self._healthy = healthy
            self._on_health(healthy)


def _import_sounddevice() -> Any:
    # Not at the top: importing it fails without PortAudio, which recordings do not need.
    try:
        import sounddevice
    except OSError as error:
        raise SetupError(
            "The microphone needs PortAudio. Install it (on Debian or Ubuntu, "
            "sudo apt install libportaudio2), or type your orders with --type."
        ) from error
    return sounddevice


def _find_device(sounddevice: Any, name: str) -> Any:
    names = [each["name"] for each in sounddevice.query_devices() if each["max_input_channels"]]
    if not names:
        raise SetupError("There is no microphone. Plug one in, or type your orders with --type.")
    try:
        return sounddevice.query_devices(name or None, "input")
    except (ValueError, sounddevice.PortAudioError) as error:
        fault = f"No single microphone matches {name!r}" if name else "No microphone is the default"
        raise SetupError(
            f"{fault}. Set hearing.device to one of: {', '.join(map(repr, names))}."
        ) from error


def _capture_format(sounddevice: Any, device: Any) -> tuple[float, int]:
    """The rate and channel count to open the device with."""
    try:
        sounddevice.check_input_settings(device["index"], channels=1, samplerate=SAMPLE_RATE_HZ)
    except sounddevice.PortAudioError:
        return device["default_samplerate"], device["max_input_channels"]
    return SAMPLE_RATE_HZ, 1
