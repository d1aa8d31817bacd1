"""Blocks on their way from the audio thread to the loop: the newest MAX_BACKLOG_S of them."""

import threading
from collections import deque
from typing import NamedTuple

from hawk.core.speech import SAMPLE_RATE_HZ
from hawk.hearing.samples import Samples

MAX_BACKLOG_S = 10.0


class Block(NamedTuple):
    samples: Samples
    captured_s: float
    after_gap: bool


class Backlog:
    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._blocks: deque[Block] = deque()
        self._sample_count = 0
        self._overflowed = False
        self._after_gap = False

    def mark_gap(self) -> None:
        with self._lock:
            self._after_gap = True

    def add(self, samples: Samples, captured_s: float) -> bool:
        """True if the backlog was empty, so that the loop needs waking."""
        with self._lock:
            was_empty = not self._blocks
            while self._sample_count > MAX_BACKLOG_S * SAMPLE_RATE_HZ:
                self._sample_count -= len(self._blocks.popleft().samples)
                self._overflowed = True
            self._blocks.append(Block(samples, captured_s, self._after_gap))
            self._after_gap = False
            self._sample_count += len(samples)
            return was_empty

    def take(self) -> tuple[deque[Block], bool]:
        """The blocks, and whether any before them were lost."""
        with self._lock:
            taken = self._blocks, self._overflowed
            self._blocks, self._sample_count, self._overflowed = deque(), 0, False
            return taken
