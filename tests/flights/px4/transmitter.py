"""The pilot's transmitter. PX4 takes RC_CHANNELS_OVERRIDE as it would a receiver's frames."""

import asyncio

from hawk_sitl.modes import ENCODINGS, Mode

SLOTS = (Mode.POSITION, Mode.HOLD, Mode.LAND, Mode.RETURN, Mode.ALTITUDE, Mode.STABILIZED)
_CHANNELS = ("ROLL", "PITCH", "THROTTLE", "YAW", "FLTMODE", "KILL_SW")
PARAMETERS = {
    "COM_RC_IN_MODE": 0,
    # So that frames held up by a busy machine are no failsafe. An "rc" fault restores PX4's 0.5 s.
    "COM_RC_LOSS_T": 5.0,
    "RC_CHAN_CNT": 8,
    **{f"RC_MAP_{name}": channel for channel, name in enumerate(_CHANNELS, 1)},
    **{f"COM_FLTMODE{slot}": ENCODINGS[mode].switch_value for slot, mode in enumerate(SLOTS, 1)},
}
_FRAME_S = 0.04
# PX4 ignores a receiver's first frames.
_FRAMES_TO_LOCK = 12


class Transmitter:
    """Sticks run from -1 to 1."""

    def __init__(self, port):
        self._port = port
        self.roll = self.pitch = self.throttle = 0.0
        self.switch = Mode.HOLD
        self.on = self.killed = self.silent = False
        self._frames_sent = 0

    @property
    def heard(self):
        return self._frames_sent > _FRAMES_TO_LOCK

    async def run(self):
        while True:
            self.send()
            await asyncio.sleep(_FRAME_S)

    def send(self):
        if self.silent or not self.on:
            return
        self._frames_sent += 1
        switch = (2 * SLOTS.index(self.switch) + 1) / len(SLOTS) - 1
        positions = (
            self.roll,
            self.pitch,
            self.throttle,
            0,
            switch,
            1 if self.killed else -1,
            0,
            0,
        )
        pulses_us = [round(1500 + 500 * position) for position in positions]
        self._port.station.rc_channels_override_send(1, 1, *pulses_us)
