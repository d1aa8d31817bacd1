"""One direction of a radio: a buffer, a byte budget, and what the air does to each packet."""

import heapq
import itertools
import math
import random
from collections import deque

_CAPPED_BUFFER_BYTES = 2048  # About what a SiK radio holds.
_BACKLOG_BYTES = 65536  # An uncapped link queues in a router or in the operating system.
_LONGEST_FRAME_BYTES = 280
_MOST_IN_FLIGHT = 4096
_SLACK_S = 1e-9


class Channel:
    def __init__(self, rng: random.Random) -> None:
        self._rng = rng
        self._now_s = 0.0
        self._buffer: deque[bytes] = deque()
        self._buffered_bytes = 0
        self._credit_bytes = 0.0
        self._in_flight: list[tuple[float, int, bytes]] = []
        self._order = itertools.count()
        self.faded = False
        self.packets_lost = 0
        self.clear()

    def clear(self) -> None:
        """End every fault. Packets that are on their way still arrive."""
        self.loss = 0.0
        self.delay_s = self.jitter_s = 0.0
        self.duplicate_share = self.duplicate_after_s = 0.0
        self.reorder_share = self.reorder_by_s = 0.0
        self.cap_bytes_s: float | None = None
        self._outage_ends_s = self._last_arrival_s = 0.0
        self._keeps_backlog = False

    @property
    def cut(self) -> bool:
        return self._now_s + _SLACK_S < self._outage_ends_s

    @property
    def buffer_free_share(self) -> float:
        return max(0.0, 1 - self._buffered_bytes / self._buffer_bytes)

    @property
    def _buffer_bytes(self) -> int:
        return _BACKLOG_BYTES if self.cap_bytes_s is None else _CAPPED_BUFFER_BYTES

    def cut_for(self, seconds: float, *, backlog: bool) -> None:
        self._outage_ends_s, self._keeps_backlog = self._now_s + seconds, backlog

    def send(self, packet: bytes) -> None:
        """A full buffer drops the newest, so what comes out after an outage is the oldest."""
        if self._buffered_bytes + len(packet) <= self._buffer_bytes:
            self._buffer.append(packet)
            self._buffered_bytes += len(packet)

    def step(self, dt_s: float) -> list[bytes]:
        """Advance, and return the packets that arrive."""
        self._now_s += dt_s
        if not (self.cut and self._keeps_backlog):
            self._drain_buffer(dt_s)
        arrived = []
        while self._in_flight and self._in_flight[0][0] <= self._now_s + _SLACK_S:
            arrived.append(heapq.heappop(self._in_flight)[2])
        return arrived

    def _drain_buffer(self, dt_s: float) -> None:
        credit_bytes = (
            self._credit_bytes + self.cap_bytes_s * dt_s if self.cap_bytes_s else math.inf
        )
        while self._buffer and len(self._buffer[0]) <= credit_bytes:
            packet = self._buffer.popleft()
            self._buffered_bytes -= len(packet)
            credit_bytes -= len(packet)
            self._transmit(packet)
        # Idle air time cannot be saved up.
        self._credit_bytes = (
            credit_bytes if self._buffer else min(credit_bytes, _LONGEST_FRAME_BYTES)
        )

    def _transmit(self, packet: bytes) -> None:
        if self.faded or self.cut or self._happens(self.loss):
            self.packets_lost += 1
            return
        arrival_s = self._now_s + self.delay_s
        if self.jitter_s:
            arrival_s += self._rng.uniform(0, self.jitter_s)
        # Jitter alone keeps the order, as a serial radio does.
        arrival_s = self._last_arrival_s = max(arrival_s, self._last_arrival_s)
        if self._happens(self.reorder_share):
            arrival_s += self.reorder_by_s
        self._launch(packet, arrival_s)
        if self._happens(self.duplicate_share):
            self._launch(packet, arrival_s + self.duplicate_after_s)

    def _launch(self, packet: bytes, arrival_s: float) -> None:
        if len(self._in_flight) < _MOST_IN_FLIGHT:
            heapq.heappush(self._in_flight, (arrival_s, next(self._order), packet))

    def _happens(self, share: float) -> bool:
        return share > 0 and self._rng.random() < share
