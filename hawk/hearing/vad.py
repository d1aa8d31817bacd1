"""Silero's voice activity detector, run as a stream."""

import numpy as np
from faster_whisper.vad import get_vad_model

from hawk.core.speech import SAMPLE_RATE_HZ
from hawk.hearing.samples import Samples

FRAME_SAMPLES = 512
FRAME_S = FRAME_SAMPLES / SAMPLE_RATE_HZ
CONTEXT_SAMPLES = 64


class Vad:
    """faster-whisper's own wrapper forgets its state on every call, so this one keeps it."""

    def __init__(self) -> None:
        self._session = get_vad_model().session
        self._hidden = self._cell = np.zeros((1, 1, 128), np.float32)
        self._context = np.zeros(CONTEXT_SAMPLES, np.float32)

    def speech_probability(self, frame: Samples) -> float:
        window = np.concatenate([self._context, frame])
        probability, self._hidden, self._cell = self._session.run(
            None, {"input": window[None], "h": self._hidden, "c": self._cell}
        )
        self._context = window[-CONTEXT_SAMPLES:]
        return float(probability.item())
