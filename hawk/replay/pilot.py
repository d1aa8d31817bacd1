"""A scenario's pilot: a second station on the link, to a simulated aircraft only."""

import asyncio
import math
from collections.abc import Callable
from typing import Any

from pymavlink.dialects.v20 import common as mavlink

from hawk.core.state import Mode
from hawk.flight.link import AUTOPILOT_COMPONENT_ID
from hawk.flight.modes import main_and_sub

_STICKS_S = 0.05
_CENTRED_THROTTLE = 500


class Pilot:
    def __init__(self, send: Callable[[bytes], None], system_id: int) -> None:
        self._send = send
        self._system_id = system_id
        self._mav = mavlink.MAVLink(None, srcSystem=255, srcComponent=190)

    def select(self, mode: Mode) -> None:
        self._transmit(
            self._mav.command_long_encode(
                self._system_id,
                AUTOPILOT_COMPONENT_ID,
                mavlink.MAV_CMD_DO_SET_MODE,
                0,
                mavlink.MAV_MODE_FLAG_CUSTOM_MODE_ENABLED,
                *main_and_sub(mode),
                *[math.nan] * 4,
            )
        )

    async def hold_sticks(self) -> None:
        """PX4 refuses a manual mode unless it is getting stick input."""
        while True:
            sticks = (0, 0, _CENTRED_THROTTLE, 0)
            self._transmit(self._mav.manual_control_encode(self._system_id, *sticks, 0))
            await asyncio.sleep(_STICKS_S)

    def _transmit(self, message: Any) -> None:
        self._send(message.pack(self._mav))
        self._mav.seq = (self._mav.seq + 1) % 256
