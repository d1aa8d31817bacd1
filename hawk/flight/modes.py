"""PX4's mode numbers."""

from hawk.core.state import Mode

AUTO = 4
AUTO_HOLD = 3

_BY_MAIN_AND_SUB = {
    (1, 0): Mode.MANUAL,
    (2, 0): Mode.ALTITUDE,
    (3, 0): Mode.POSITION,
    (7, 0): Mode.STABILIZED,
    (AUTO, 2): Mode.TAKEOFF,
    (AUTO, AUTO_HOLD): Mode.HOLD,
    (AUTO, 4): Mode.MISSION,
    (AUTO, 5): Mode.RETURN,
    (AUTO, 6): Mode.LAND,
}


def from_custom_mode(custom_mode: int) -> Mode:
    return _BY_MAIN_AND_SUB.get((custom_mode >> 16 & 0xFF, custom_mode >> 24), Mode.OTHER)


def main_and_sub(mode: Mode) -> tuple[int, int]:
    return next(numbers for numbers, named in _BY_MAIN_AND_SUB.items() if named is mode)
