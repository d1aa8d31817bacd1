"""Blocks on their way from the audio thread to the loop: the newest MAX_BACKLOG_S of them."""

import threading
from collections import deque

from hawk.core.speech import SAMPLE_RATE_HZ
from hawk.hearing.samples import Samples

MAX_BACKLOG_S = 10.0


class Backlog:
    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._blocks: deque[tuple[Samples, float]] = deque()
        self._sample_count = 0
        self._overflowed = False

    def add(self, samples: Samples, captured_s: float) -> bool:
        """True if the backlog was empty, so that the loop needs waking."""
        with self._lock:
            was_empty = not self._blocks
            while self._sample_count > MAX_BACKLOG_S * SAMPLE_RATE_HZ:
                self._sample_count -= len(self._blocks.popleft()[0])
                self._overflowed = True
            self._blocks.append((samples, captured_s))
            self._sample_count += len(samples)
            return was_empty

    def take(self) -> tuple[deque[tuple[Samples, float]], bool]:
        """The blocks with their times, and whether any before them were lost."""
        with self._lock:
            taken = self._blocks, self._overflowed
            self._blocks, self._sample_count, self._overflowed = deque(), 0, False
            return taken
