"""The sounds that are not words."""

import numpy as np

from hawk.voice.cache import Samples

# Longer than the half second that a Bluetooth speaker swallows as it wakes.
LEAD_IN_NOTES_HZ = (523, 392)
LEAD_IN_NOTE_S = 0.3
SAY_AGAIN_HZ = 660
SAY_AGAIN_S = 0.15


def lead_in(rate_hz: int) -> Samples:
    """Two falling notes. Silence would not do, since only sound wakes such a speaker."""
    return np.concatenate([_note(each, LEAD_IN_NOTE_S, 0.25, rate_hz) for each in LEAD_IN_NOTES_HZ])


def say_again(rate_hz: int) -> Samples:
    return _note(SAY_AGAIN_HZ, SAY_AGAIN_S, 0.5, rate_hz)


def _note(pitch_hz: float, length_s: float, peak: float, rate_hz: int) -> Samples:
    times_s = np.arange(round(length_s * rate_hz)) / rate_hz
    # Faded in and out, since a bare edge clicks.
    fade = np.minimum(np.minimum(times_s, length_s - times_s) / 0.03, 1)
    return np.asarray(peak * np.sin(2 * np.pi * pitch_hz * times_s) * fade, np.float32)
