"""Flight modes, and the numbers that stand for them on the wire."""

from enum import StrEnum
from typing import NamedTuple


class Mode(StrEnum):
    MANUAL = "manual"
    STABILIZED = "stabilized"
    ACRO = "acro"
    ALTITUDE = "altitude"
    POSITION = "position"
    ORBIT = "orbit"
    OFFBOARD = "offboard"
    TAKEOFF = "takeoff"
    HOLD = "hold"
    MISSION = "mission"
    RETURN = "return"
    LAND = "land"


class Encoding(NamedTuple):
    main: int
    sub: int
    base_mode: int  # HEARTBEAT.base_mode, less the armed bit
    standard_mode: int  # CURRENT_MODE.standard_mode
    switch_value: int | None  # COM_FLTMODE1 to 6

    @property
    def custom_mode(self) -> int:
        return self.main << 16 | self.sub << 24


ENCODINGS = {
    Mode.MANUAL: Encoding(1, 0, 65, 0, 0),
    Mode.ALTITUDE: Encoding(2, 0, 81, 4, 1),
    Mode.POSITION: Encoding(3, 0, 81, 1, 2),
    Mode.ORBIT: Encoding(3, 1, 17, 2, None),
    Mode.TAKEOFF: Encoding(4, 2, 29, 8, 10),
    Mode.HOLD: Encoding(4, 3, 29, 0, 4),
    Mode.MISSION: Encoding(4, 4, 29, 6, 3),
    Mode.RETURN: Encoding(4, 5, 29, 5, 5),
    Mode.LAND: Encoding(4, 6, 29, 7, 11),
    Mode.ACRO: Encoding(5, 0, 65, 0, 6),
    Mode.OFFBOARD: Encoding(6, 0, 17, 0, 7),
    Mode.STABILIZED: Encoding(7, 0, 81, 0, 8),
}
BY_SWITCH_VALUE = {
    encoding.switch_value: mode
    for mode, encoding in ENCODINGS.items()
    if encoding.switch_value is not None
}

DIRECT_THROTTLE = frozenset({Mode.MANUAL, Mode.STABILIZED, Mode.ACRO})
FLOWN_BY_STICKS = DIRECT_THROTTLE | {Mode.ALTITUDE, Mode.POSITION}
NEED_POSITION = frozenset(Mode) - DIRECT_THROTTLE - {Mode.ALTITUDE}
PREVENT_ARMING = frozenset({Mode.LAND, Mode.RETURN, Mode.ORBIT, Mode.OFFBOARD})

_AUTO = 4


def decode(main: float, sub: float) -> Mode | None:
    """The mode that DO_SET_MODE's numbers select. Only the Auto family reads the sub-mode."""
    if main == _AUTO and not sub > 0:
        return Mode.MISSION
    for mode, encoding in ENCODINGS.items():
        if encoding.main == main and encoding.sub == (sub if main == _AUTO else 0):
            return mode
    return None
