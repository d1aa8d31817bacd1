"""The parameters that each firmware has. A Python int is an INT32 and a float is a FLOAT."""

import difflib

Firmware = tuple[int, int]
Parameters = dict[str, float]

FIRMWARES = [(1, minor) for minor in range(14, 19)]
CHANNEL_COUNT = 8
LARGEST_VALUE = 1e6

_EVERY_VERSION: Parameters = {
    "BAT_CRIT_THR": 0.07,
    "BAT_EMERGEN_THR": 0.05,
    "BAT_LOW_THR": 0.15,
    "COM_ARM_WO_GPS": 1,
    "COM_DISARM_LAND": 2.0,
    "COM_DISARM_PRFLT": 10.0,
    "COM_DL_LOSS_T": 10,
    "COM_FAIL_ACT_T": 5.0,
    "COM_FLTMODE1": 2,  # Position
    "COM_FLTMODE2": 4,  # Hold
    "COM_FLTMODE3": 11,  # Land
    "COM_FLTMODE4": 5,  # Return
    "COM_FLTMODE5": 1,  # Altitude
    "COM_FLTMODE6": 8,  # Stabilized
    "COM_LOW_BAT_ACT": 3,  # As in PX4's SITL. On hardware it is 0, which only warns.
    "COM_RCL_EXCEPT": 0,
    "COM_RC_IN_MODE": 1,
    "COM_RC_LOSS_T": 0.5,
    "EKF2_BARO_CTRL": 1,
    "EKF2_GPS_CTRL": 7,
    "EKF2_HGT_REF": 1,
    "GF_ACTION": 2,
    "GF_MAX_HOR_DIST": 0.0,
    "GF_MAX_VER_DIST": 0.0,
    "GF_SOURCE": 0,
    "MAV_0_MODE": 0,
    "MAV_0_RATE": 1200,
    "MIS_TAKEOFF_ALT": 2.5,
    "MPC_ACC_HOR": 3.0,
    "MPC_JERK_AUTO": 4.0,
    "MPC_LAND_SPEED": 0.7,
    "MPC_TKO_RAMP_T": 3.0,
    "MPC_TKO_SPEED": 1.5,
    "MPC_XY_CRUISE": 5.0,
    "MPC_YAWRAUTO_MAX": 60.0,
    "MPC_YAW_MODE": 0,
    "MPC_Z_V_AUTO_DN": 1.5,
    "MPC_Z_V_AUTO_UP": 3.0,
    "NAV_ACC_RAD": 2.0,
    "NAV_DLL_ACT": 0,
    "NAV_MC_ALT_RAD": 0.8,
    "NAV_RCL_ACT": 2,
    "RC_CHAN_CNT": CHANNEL_COUNT,
    "RC_MAP_FLTMODE": 5,
    "RC_MAP_KILL_SW": 0,
    "RC_MAP_PITCH": 2,
    "RC_MAP_ROLL": 1,
    "RC_MAP_THROTTLE": 3,
    "RC_MAP_YAW": 4,
    "RTL_CONE_ANG": 45,
    "RTL_DESCEND_ALT": 10.0,
    "RTL_LAND_DELAY": 0.0,
    "RTL_MIN_DIST": 10.0,
    "RTL_RETURN_ALT": 30.0,
    "RTL_TYPE": 0,
    "SIM_BAT_DRAIN": 1200.0,
    "SIM_BAT_MIN_PCT": 50.0,
    "SIM_GPS_USED": 10,
}

# Name, default, and the first and last minor version that has this default.
_SOME_VERSIONS: list[tuple[str, float, int, int]] = [
    ("COM_ARM_BAT_MIN", 0.0, 15, 15),
    ("COM_ARM_BAT_MIN", -1.0, 16, 18),
    ("COM_DLL_EXCEPT", 0, 16, 18),
    ("COM_FLTT_LOW_ACT", 3, 15, 16),
    ("COM_FLTT_LOW_ACT", 0, 17, 18),
    ("COM_KILL_DISARM", 5.0, 14, 17),
    ("COM_POSCTL_NAVL", 0, 14, 16),
    ("COM_RC_OVERRIDE", 1, 14, 17),
    ("COM_RC_STICK_OV", 30.0, 14, 17),
    ("COM_TAKEOFF_ACT", 0, 14, 17),
    ("GF_ALTMODE", 0, 14, 14),
    ("GF_PREDICT", 0, 14, 17),
    ("MAN_OVERRIDE_SPD", 1.0, 18, 18),
    ("MPC_YAWRAUTO_ACC", 60.0, 15, 16),
    ("MPC_YAWRAUTO_ACC", 20.0, 17, 18),
    ("MPC_YAWRAUTO_MAX", 45.0, 14, 16),
]


def defaults(firmware: Firmware) -> Parameters:
    """A fresh set, in the order of their indices."""
    parameters = dict(_EVERY_VERSION)
    for name, default, first, last in _SOME_VERSIONS:
        if (1, first) <= firmware <= (1, last):
            parameters[name] = default
    for channel in range(1, CHANNEL_COUNT + 1):
        for suffix, default in (("MIN", 1000.0), ("TRIM", 1500.0), ("MAX", 2000.0), ("REV", 1.0)):
            parameters[f"RC{channel}_{suffix}"] = default
    return dict(sorted(parameters.items()))


def checked_value(firmware: Firmware | None, name: str, value: float) -> float:
    """The value in the parameter's own type. With no firmware, a name from any version will do."""
    known: Parameters = {}
    for version in [firmware] if firmware else FIRMWARES:
        known |= defaults(version)
    if name not in known:
        where = "firmware {}.{}".format(*firmware) if firmware else "the built-in aircraft"
        nearest = ", ".join(difflib.get_close_matches(name.upper(), known, cutoff=0))
        raise ValueError(f"{where} has no parameter {name!r}. The nearest are {nearest}")
    if not abs(value) < LARGEST_VALUE:
        raise ValueError(f"{name} must be between -1e6 and 1e6, not {value}")
    if isinstance(known[name], float):
        return float(value)
    if value != int(value):
        raise ValueError(f"{name} must be a whole number, not {value:g}")
    return int(value)
