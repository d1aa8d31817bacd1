"""The push-to-talk switch on the transmitter, read from RC_CHANNELS."""

from collections.abc import Callable

from hawk.flight.link import Message
from hawk.flight.telemetry import Telemetry

# Above a three-way switch's middle, and below the 65535 of a channel that is not in use.
_ON_US = range(1700, 2501)


class TalkSwitch:
    """`on_held` is given the time at which each report of a held switch was made.

    That is not when it arrived, so a backlog on the radio cannot open the microphone now.
    """

    def __init__(self, channel: int, on_held: Callable[[float], None]) -> None:
        self._channel = channel
        self._on_held = on_held
        self._had_receiver = False

    def take(self, message: Message, telemetry: Telemetry, now_s: float) -> None:
        healthy = telemetry.health.receiver_healthy
        self._had_receiver |= healthy
        # A receiver that has lost its transmitter may go on giving the last positions.
        if message.name != "RC_CHANNELS" or (self._had_receiver and not healthy):
            return
        fields = message.fields
        if self._channel <= fields["chancount"] and fields[f"chan{self._channel}_raw"] in _ON_US:
            self._on_held(telemetry.clock.unstamped(now_s))
