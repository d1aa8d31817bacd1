"""Reads the throttle stick and the mode switch from RC_CHANNELS, as PX4 itself does."""

import math
from collections.abc import Mapping
from typing import Any

from hawk.core.state import Mode, Transmitter

_STALE_S = 3.0
_SLOTS = 6
_SLOT_MODES = {2: Mode.POSITION, 4: Mode.HOLD}
_INPUT_MODE = "COM_RC_IN_MODE"
_JOYSTICK_ONLY = 1
_MAPS = ("RC_MAP_THROTTLE", "RC_MAP_FLTMODE")
_CALIBRATION = ("MIN", "TRIM", "MAX", "REV")


class TransmitterReader:
    def __init__(self, parameters: Mapping[str, float]) -> None:
        self._channels: dict[str, Any] | None = None
        self._channels_s = -math.inf
        self._parameters = parameters

    def channels(self, fields: dict[str, Any], made_s: float) -> None:
        self._channels = fields if fields["chancount"] else None
        self._channels_s = made_s

    def needed_parameters(self) -> list[str]:
        if self._channels is None:
            return []
        mapped = [int(self._parameters.get(name, 0)) for name in _MAPS]
        return [
            *_MAPS,
            *(f"RC{channel}_{part}" for channel in mapped if channel > 0 for part in _CALIBRATION),
            *(f"COM_FLTMODE{slot}" for slot in range(1, _SLOTS + 1) if mapped[1] > 0),
        ]

    def read(self, now_s: float, receiver_healthy: bool) -> Transmitter | None:
        stale = now_s - self._channels_s > _STALE_S
        # PX4 calls a joystick on the link a receiver too, and that has no channels to read.
        joystick = self._parameters.get(_INPUT_MODE) == _JOYSTICK_ONLY
        if (stale or self._channels is None) and (joystick or not receiver_healthy):
            return None
        if stale or self._channels is None:
            return Transmitter(readable=False)
        if any(name not in self._parameters for name in self.needed_parameters()):
            return Transmitter(readable=False)
        throttle_channel, switch_channel = (int(self._parameters[name]) for name in _MAPS)
        throttle = self._deflection(throttle_channel, is_throttle=True)
        switch = self._deflection(switch_channel) if switch_channel > 0 else 0.0
        if throttle is None or switch is None:
            return Transmitter(readable=False)
        mode = self._slot_mode(switch) if switch_channel > 0 else None
        return Transmitter(readable=True, throttle=throttle, switch=mode)

    def _deflection(self, channel: int, is_throttle: bool = False) -> float | None:
        assert self._channels
        if not 0 < channel <= min(self._channels["chancount"], 18):
            return None
        low, trim, high, sign = (self._parameters[f"RC{channel}_{part}"] for part in _CALIBRATION)
        # QGroundControl calibrates a throttle's trim at the end of its travel, and PX4 centres it.
        if is_throttle and trim in (low, high):
            trim = (low + high) / 2
        pulse_us = min(max(self._channels[f"chan{channel}_raw"], low), high)
        span_us = high - trim if pulse_us > trim else trim - low
        return float((pulse_us - trim) / span_us * math.copysign(1, sign)) if span_us > 0 else None

    def _slot_mode(self, deflection: float) -> Mode:
        half_slot = 1 / _SLOTS
        slot = int(((deflection + 1.05) * _SLOTS + half_slot) / 2.1 + half_slot) + 1
        return _SLOT_MODES.get(int(self._parameters[f"COM_FLTMODE{min(slot, _SLOTS)}"]), Mode.OTHER)
