"""The pilot's controls: sticks and switches, from a transmitter or over MAVLink."""

import cmath
import math
from collections.abc import Sequence
from typing import NamedTuple

from hawk_sitl.airframe import Demand
from hawk_sitl.modes import BY_SWITCH_VALUE, Mode
from hawk_sitl.parameters import CHANNEL_COUNT, Parameters

_SLOTS = 6
_SLOT_REACH = 1.05  # The slots divide a range slightly wider than the switch's travel.
_STICK_MAPS = ("RC_MAP_ROLL", "RC_MAP_PITCH", "RC_MAP_THROTTLE", "RC_MAP_YAW")
_CHANNEL_UNCHANGED = (0, 65535)

_FULL_SPEED_M_S = 10.0
_FULL_CLIMB_M_S = 3.0
_FULL_DESCENT_M_S = 1.5
_FULL_TURN_RAD_S = math.radians(150)
_DEAD_ZONE = 0.1
_EXPO = 0.6
_STICK_SMOOTHING_S = 0.2


class Sticks(NamedTuple):
    """Each from -1 to 1. A throttle of 0 is centred."""

    roll: float = 0.0
    pitch: float = 0.0
    throttle: float = 0.0
    yaw: float = 0.0


def _within_travel(position: float) -> float:
    return max(-1.0, min(position, 1.0))


def _share_for(stick: float) -> float:
    """The share of full speed that a stick asks for. It is gentle near the centre."""
    travel = max(abs(stick) - _DEAD_ZONE, 0.0) / (1 - _DEAD_ZONE)
    return math.copysign((1 - _EXPO) * travel + _EXPO * travel**3, stick)


def _stick_for(share: float) -> float:
    if share == 0:
        return 0.0
    # The one real root of the cubic above.
    p, q = (1 - _EXPO) / _EXPO / 3, abs(share) / _EXPO / 2
    root = math.cbrt(q + math.sqrt(q**2 + p**3))
    travel = root - p / root
    return _within_travel(math.copysign(_DEAD_ZONE + travel * (1 - _DEAD_ZONE), share))


def _slot_at(position: float) -> int:
    scaled = ((position + _SLOT_REACH) * _SLOTS + 1 / _SLOTS) / (2 * _SLOT_REACH)
    return min(int(scaled + 1 / _SLOTS) + 1, _SLOTS)


def _middle_of(slot: int) -> float:
    scaled = slot - 0.5 - 1 / _SLOTS
    return (scaled * 2 * _SLOT_REACH - 1 / _SLOTS) / _SLOTS - _SLOT_REACH


class Pilot:
    def __init__(self, parameters: Parameters) -> None:
        self._parameters = parameters
        self._smoothed = Sticks()
        self._silent_s = 0.0
        self.sticks = Sticks()
        self.slot: int | None = None
        self.kill_engaged = False
        self.spare_us: dict[int, int] = {}  # By channel. PX4 only passes these on.
        self.has_transmitter = False  # A transmitter never falls silent unless it has failed.
        self.has_channels = False
        self.ever_heard = False
        self.failed = False

    @property
    def lost(self) -> bool:
        return self._silent_s > self._parameters["COM_RC_LOSS_T"]

    @property
    def connected(self) -> bool:
        return self.ever_heard and not self.lost

    @property
    def sticks_moving(self) -> bool:
        """A takeover goes by the speed of a stick, so a slow push is none."""
        if "MAN_OVERRIDE_SPD" in self._parameters:
            threshold_hz = self._parameters["MAN_OVERRIDE_SPD"]
        elif int(self._parameters["COM_RC_OVERRIDE"]) & 1:
            threshold_hz = self._parameters["COM_RC_STICK_OV"] / 100
        else:
            return False
        if self.sticks == self._smoothed or self.failed:
            return False
        gap = max(abs(now - was) for now, was in zip(self.sticks, self._smoothed, strict=True))
        return 0 <= threshold_hz < gap / _STICK_SMOOTHING_S

    def step(self, dt_s: float) -> None:
        if self.failed or (self.ever_heard and not self.has_transmitter):
            self._silent_s += dt_s
        else:
            self._silent_s = 0.0
        if self.sticks != self._smoothed:
            keep = math.exp(-dt_s / _STICK_SMOOTHING_S)
            pairs = zip(self.sticks, self._smoothed, strict=True)
            self._smoothed = Sticks(*(now + (was - now) * keep for now, was in pairs))

    def hear(self, sticks: Sticks) -> None:
        if self.failed:
            return
        self.sticks = Sticks(*map(_within_travel, sticks))
        if not self.connected:
            # A throttle that is found low has not been moved.
            self._smoothed = self._smoothed._replace(throttle=self.sticks.throttle)
        self.ever_heard, self._silent_s = True, 0.0

    def jog(self) -> None:
        """A stick has just sprung back from half travel."""
        self._smoothed = self._smoothed._replace(pitch=self.sticks.pitch + 0.5)

    def push_for(self, velocity_ne_m_s: complex, climb_m_s: float, heading_rad: float) -> None:
        from_nose = velocity_ne_m_s * cmath.rect(1 / _FULL_SPEED_M_S, -heading_rad)
        full_m_s = _FULL_CLIMB_M_S if climb_m_s > 0 else _FULL_DESCENT_M_S
        self.sticks = Sticks(
            _stick_for(from_nose.imag), _stick_for(from_nose.real), _stick_for(climb_m_s / full_m_s)
        )

    def demand(self, heading_rad: float) -> Demand:
        roll, pitch, throttle, yaw = map(_share_for, Sticks() if self.lost else self.sticks)
        return Demand(
            complex(pitch, roll) * cmath.rect(_FULL_SPEED_M_S, heading_rad),
            throttle * (_FULL_CLIMB_M_S if throttle > 0 else _FULL_DESCENT_M_S),
            turn_rad_s=yaw * _FULL_TURN_RAD_S,
            by_sticks=True,
        )

    def mode_in(self, slot: int) -> Mode | None:
        return BY_SWITCH_VALUE.get(int(self._parameters[f"COM_FLTMODE{slot}"]))

    def slot_for(self, mode: Mode) -> int | None:
        return next((slot for slot in range(1, _SLOTS + 1) if self.mode_in(slot) is mode), None)

    def channels_us(self) -> list[int]:
        positions = dict(zip(_STICK_MAPS, self.sticks, strict=True))
        positions["RC_MAP_FLTMODE"] = _middle_of(self.slot) if self.slot else 0.0
        positions["RC_MAP_KILL_SW"] = 1.0 if self.kill_engaged else -1.0
        by_channel = {self._parameters[name]: position for name, position in positions.items()}
        pulses_us = []
        for channel in range(1, CHANNEL_COUNT + 1):
            low_us, trim_us, high_us, sign = self._calibration(channel)
            position = by_channel.get(channel, -1.0) * sign
            pulse_us = trim_us + position * (
                high_us - trim_us if position > 0 else trim_us - low_us
            )
            if channel not in by_channel:
                pulse_us = self.spare_us.get(channel, pulse_us)
            pulses_us.append(round(max(0.0, min(pulse_us, 65534))))
        return pulses_us

    def hear_spares(self, pulses_us: Sequence[int]) -> None:
        for channel, pulse_us in enumerate(pulses_us, 1):
            if pulse_us not in _CHANNEL_UNCHANGED:
                self.spare_us[channel] = pulse_us

    def read_channels(self, pulses_us: Sequence[int]) -> tuple[Sticks, int | None, bool]:
        """The sticks, mode slot and kill switch that these pulses leave in force."""

        def position(mapping: str) -> float | None:
            channel = int(self._parameters[mapping])
            if not 1 <= channel <= CHANNEL_COUNT or pulses_us[channel - 1] in _CHANNEL_UNCHANGED:
                return None
            low_us, trim_us, high_us, sign = self._calibration(channel)
            from_trim_us = pulses_us[channel - 1] - trim_us
            travel_us = high_us - trim_us if from_trim_us > 0 else trim_us - low_us
            return _within_travel(sign * from_trim_us / max(travel_us, 1.0))

        pairs = zip(map(position, _STICK_MAPS), self.sticks, strict=True)
        switch, kill = position("RC_MAP_FLTMODE"), position("RC_MAP_KILL_SW")
        return (
            Sticks(*(was if now is None else now for now, was in pairs)),
            self.slot if switch is None else _slot_at(switch),
            self.kill_engaged if kill is None else kill > 0.5,
        )

    def _calibration(self, channel: int) -> list[float]:
        return [self._parameters[f"RC{channel}_{part}"] for part in ("MIN", "TRIM", "MAX", "REV")]
