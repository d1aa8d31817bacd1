"""A pair of telemetry radios, with no clock and no I/O. "Up" is from station to aircraft."""

import math
import random
from collections.abc import Iterable

from hawk_sitl.channel import Channel
from hawk_sitl.wire import Wire, mavlink, message_id

_SIK_IDS = (ord("3"), ord("D"))
_REPORT_EVERY_S = 1.0
# In SiK's unit, about 1.9 to the decibel.
_NOISE = 45
_STRONG_MARGIN = 115
_FRINGE_MARGIN = 30


class Radio:
    def __init__(self, seed: int = 0) -> None:
        # A generator for each job, so that traffic one way does not change the luck of the other.
        self.up = Channel(random.Random(f"up {seed}"))
        self.down = Channel(random.Random(f"down {seed}"))
        self._rng = random.Random(f"radio {seed}")
        self._wire = Wire(*_SIK_IDS)
        self._report_in_s = 0.0
        self.reports_status = False
        self.clear()

    def clear(self) -> None:
        """End every fault."""
        self.up.clear()
        self.down.clear()
        self.ack_loss = 0.0
        self.set_bursts(0.0, math.inf)

    def set_loss(self, up: float, down: float) -> None:
        self.up.loss, self.down.loss = up, down

    def set_weak(self, loss: float) -> None:
        self.set_loss(loss, loss)
        self.reports_status = True

    def set_bursts(self, lasting_s: float, gap_s: float) -> None:
        """Lose everything for `lasting_s` at a time, after random gaps with a mean of `gap_s`."""
        self._burst_s, self._gap_s = lasting_s, gap_s
        self._fade(False)

    def set_delay(self, delay_s: float, jitter_s: float = 0.0) -> None:
        for channel in (self.up, self.down):
            channel.delay_s, channel.jitter_s = delay_s, jitter_s

    def set_duplicates(self, share: float, after_s: float) -> None:
        for channel in (self.up, self.down):
            channel.duplicate_share, channel.duplicate_after_s = share, after_s

    def set_reordering(self, share: float, by_s: float) -> None:
        for channel in (self.up, self.down):
            channel.reorder_share, channel.reorder_by_s = share, by_s

    def set_cap(self, bytes_s: float | None) -> None:
        self.up.cap_bytes_s = self.down.cap_bytes_s = bytes_s

    def cut(
        self, seconds: float, *, backlog: bool = False, up: bool = True, down: bool = True
    ) -> None:
        for channel, is_cut in ((self.up, up), (self.down, down)):
            if is_cut:
                channel.cut_for(seconds, backlog=backlog)

    def send_up(self, packet: bytes) -> None:
        self.up.send(packet)

    def send_down(self, frames: Iterable[bytes]) -> None:
        for frame in frames:
            is_ack = self.ack_loss and message_id(frame) == mavlink.MAVLINK_MSG_ID_COMMAND_ACK
            if not (is_ack and self._rng.random() < self.ack_loss):
                self.down.send(frame)

    def step(self, dt_s: float) -> tuple[list[bytes], list[bytes]]:
        """Advance, and return what reaches the aircraft and what reaches the station."""
        self._fade_changes_in_s -= dt_s
        if self._fade_changes_in_s <= 0:
            self._fade(not self.down.faded)
        at_aircraft, at_station = self.up.step(dt_s), self.down.step(dt_s)
        self._report_in_s -= dt_s
        if self.reports_status and self._report_in_s < 1e-9:
            self._report_in_s = _REPORT_EVERY_S
            at_station.append(self._status())  # The ground radio's own, so it is never lost.
        return at_aircraft, at_station

    def _fade(self, faded: bool) -> None:
        self.up.faded = self.down.faded = faded
        if faded:
            self._fade_changes_in_s = self._burst_s
        else:
            gap_s = self._gap_s * self._rng.expovariate(1) if self._burst_s else math.inf
            self._fade_changes_in_s = gap_s

    def _status(self) -> bytes:
        report = mavlink.MAVLink_radio_status_message(
            rssi=self._rssi(self.down),
            remrssi=self._rssi(self.up),
            txbuf=round(100 * self.up.buffer_free_share),
            noise=_NOISE + self._rng.randint(-2, 2),
            remnoise=_NOISE + self._rng.randint(-2, 2),
            rxerrors=min(self.down.packets_lost, 65535),
            fixed=0,
        )
        return self._wire.encode(report)

    def _rssi(self, channel: Channel) -> int:
        """A link loses next to nothing until its margin over the noise is almost gone."""
        if channel.cut or channel.faded or channel.loss >= 1:
            return 0
        margin = _STRONG_MARGIN * math.exp(-channel.loss / 0.02)
        margin += _FRINGE_MARGIN * (1 - channel.loss) ** 2
        return round(_NOISE + margin) + self._rng.randint(-2, 2)
