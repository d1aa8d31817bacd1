"""An aircraft that passes every preflight check, and the ways to spoil it."""

from hawk.core.readings import Readings
from hawk.core.state import Mode, Transmitter
from hawk.safety.preflight import check_all
from tests.safety.situations import LIMITS, parked

# Each parameter's values that pass, and values that do not. PX4's meanings are in the comments.
VALUES = {
    # 0 off, 1 Hold, 2 Return, 3 Land, 5 terminate, 6 disarm.
    "NAV_DLL_ACT": ([0, 1, 2, 3], [5, 6]),
    # 0 Hold, 1 start the mission.
    "COM_TAKEOFF_ACT": ([0], [1]),
    # 0 barometer, 1 GPS, 2 range finder, 3 vision.
    "EKF2_HGT_REF": ([0, 2], [1, 3]),
    "EKF2_BARO_CTRL": ([1], [0]),
    # 0 warn, 2 Land, 3 Return and then Land.
    "COM_LOW_BAT_ACT": ([2], [0, 3]),
    "RTL_RETURN_ALT": ([6, 10], [10.1, 30]),
    # As NAV_DLL_ACT, and 7 is Hold with no failsafe.
    "NAV_RCL_ACT": ([3, 2], [1, 5, 6, 7]),
    # Bits: 1 Mission, 2 Hold, 4 Offboard.
    "COM_RCL_EXCEPT": ([0, 1, 4, 5], [2, 3, 7]),
    # Bits: 1 automatic modes, 2 Offboard.
    "COM_RC_OVERRIDE": ([1, 3], [0, 2]),
    "MAN_OVERRIDE_SPD": ([1, 0.5], [-1, 0]),
    # 0 transmitter, 1 MAVLink only, 2 either, 3 first seen, 4 none, 5 and up by priority.
    "COM_RC_IN_MODE": ([3, 0, 2, 5], [1, 4]),
    "RC_MAP_KILL_SW": ([7, 1], [0]),
    "RC_MAP_FLTMODE": ([5, 1], [0]),
    # 0 none, 1 warn, 2 Hold, 3 Return, 4 terminate, 5 Land.
    "GF_ACTION": ([2, 3, 5], [0, 1, 4]),
    "GF_MAX_HOR_DIST": ([23, 20.1], [0, 20]),
    "GF_MAX_VER_DIST": ([13, 10.1], [0, 10]),
}
SLOTS = [f"COM_FLTMODE{slot}" for slot in (1, 2, 3, 4, 5, 6)]
POSITION, HOLD, LAND, UNASSIGNED = 2, 4, 11, -1


def switch(*modes):
    """The mode switch's slots, from the first. Those left out were not answered."""
    return dict(zip(SLOTS, modes, strict=False))


GOOD = {name: passing[0] for name, (passing, _) in VALUES.items()}
BAD = {name: failing[0] for name, (_, failing) in VALUES.items()}
GOOD_SWITCH = switch(POSITION, UNASSIGNED, UNASSIGNED, HOLD, UNASSIGNED, LAND)


def findings(limits=LIMITS, **changes):
    """`changes` are to the readings or to the situation, by the name of the field."""
    readings = {
        "parameters": GOOD | GOOD_SWITCH,
        "firmware": (1, 17),
        "gps_fix_type": 3,
        "armable": True,
        "complaint": "",
        "radio_margin_db": 30,
    }
    readings = {name: changes.pop(name, value) for name, value in readings.items()}
    changes.setdefault("transmitter", Transmitter(readable=True, switch=Mode.HOLD))
    return check_all(Readings(**readings), parked(**changes), limits)
