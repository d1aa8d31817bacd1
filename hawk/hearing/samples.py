"""The one audio format that hearing works in, and the way into it."""

import numpy as np
import soxr
from numpy.typing import NDArray

from hawk.core.speech import SAMPLE_RATE_HZ

# Mono, from -1 to 1, at SAMPLE_RATE_HZ.
Samples = NDArray[np.float32]

# Channels that correlate below this carry one sound, wired the opposite way round.
INVERTED_CORRELATION = -0.5


def in_range(audio: NDArray[np.float32]) -> NDArray[np.float32]:
    """One NaN would stay in the VAD's state, and deafen it for good."""
    return np.asarray(np.clip(np.nan_to_num(audio), -1, 1), np.float32)


def to_pcm(samples: Samples) -> bytes:
    return (samples * 32767).round().astype("<i2").tobytes()


class Downmix:
    """Turns a stream of any rate and channel count into Samples, a block at a time."""

    def __init__(self, rate_hz: float, channels: int) -> None:
        self._covariance = np.zeros((channels, channels))
        self._resampler = soxr.ResampleStream(rate_hz, SAMPLE_RATE_HZ, 1)

    def convert(self, block: NDArray[np.float32]) -> Samples:
        """`block` has a row for each instant and a column for each channel."""
        block = in_range(block)
        self._covariance += block.T @ block
        mono = (block @ self._weights()).astype(np.float32)
        return np.asarray(self._resampler.resample_chunk(mono))

    def flush(self) -> Samples:
        return np.asarray(self._resampler.resample_chunk(np.zeros(0, np.float32), last=True))

    def _weights(self) -> NDArray[np.float64]:
        # A plain mean would bury one live channel among silent ones, and cancel an inverted pair.
        levels = np.sqrt(self._covariance.diagonal()) + 1e-9
        loudest = levels.argmax()
        correlations = self._covariance[loudest] / (levels * levels[loudest])
        signs = np.where(correlations < INVERTED_CORRELATION, -1.0, 1.0)
        return np.asarray(signs * levels[loudest] / levels.sum())
