"""What sensor noise does to a flight, drawn from a seed."""

import cmath
import math
import random

# Period (s) and amplitude (m) of each sway, sized to PX4's recorded hovers.
_HORIZONTAL_SWAYS = ((19.0, 0.21), (8.0, 0.22), (4.0, 0.08))
_VERTICAL_SWAYS = ((17.0, 0.12), (7.0, 0.09), (3.0, 0.03))
_HEADING_SWAYS_RAD = ((11.0, 0.006), (3.0, 0.004))

_DRIFT_M_S = 0.6
_HOME_ERROR_M = (-1.5, 1.9)
_HOME_JUMP_EVERY_S = (1.0, 6.0)


class _Sway:
    """A sum of sines: smooth, bounded, and the same whatever the time step."""

    def __init__(self, rng: random.Random, sways: tuple[tuple[float, float], ...]) -> None:
        self._waves = [
            (math.tau / (period_s * rng.uniform(0.8, 1.25)), rng.uniform(0, math.tau), amplitude)
            for period_s, amplitude in sways
        ]

    def at(self, now_s: float) -> float:
        return sum([size * math.sin(rate * now_s + phase) for rate, phase, size in self._waves])


class Wander:
    def __init__(self, seed: int) -> None:
        self._rng = random.Random(seed)
        self._north = _Sway(self._rng, _HORIZONTAL_SWAYS)
        self._east = _Sway(self._rng, _HORIZONTAL_SWAYS)
        self._up = _Sway(self._rng, _VERTICAL_SWAYS)
        self._heading = _Sway(self._rng, _HEADING_SWAYS_RAD)
        self.drift_ne_m_s = cmath.rect(_DRIFT_M_S, self._rng.uniform(0, math.tau))
        self._home_error_m = 0.0
        self._home_jumped_at_s = self._home_jumps_at_s = 0.0

    def offset_ne_m(self, now_s: float) -> complex:
        return complex(self._north.at(now_s), self._east.at(now_s))

    def offset_up_m(self, now_s: float) -> float:
        return self._up.at(now_s)

    def offset_heading_rad(self, now_s: float) -> float:
        return self._heading.at(now_s)

    def home_error_m(self, now_s: float) -> float:
        """How far GPS noise has moved home's altitude. It changes in jumps."""
        if not self._home_jumped_at_s <= now_s < self._home_jumps_at_s:  # A reboot turns time back.
            self._home_jumped_at_s = now_s
            self._home_jumps_at_s = now_s + self._rng.uniform(*_HOME_JUMP_EVERY_S)
            self._home_error_m = self._rng.triangular(*_HOME_ERROR_M, 0.0)
        return self._home_error_m
