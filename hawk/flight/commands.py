"""Every flight command that Hawk can send. Only an approved step can be made into one."""

import math

from hawk.core.geometry import shortest_turn_deg
from hawk.core.steps import Arm, Brake, Disarm, Hold, Land, Reposition, Takeoff
from hawk.flight import modes
from hawk.flight.frame import Frame
from hawk.flight.link import Link, Message, address, command_long
from hawk.safety.validator import Approved

_NAV_LAND = 21
_NAV_TAKEOFF = 22
_DO_SET_MODE = 176
_DO_REPOSITION = 192
_ARM_DISARM = 400

_ARMED_IN_CUSTOM_MODE = 129
_FRAME_GLOBAL_INT = 5
_NO_COORDINATE = 2**31 - 1


def encode(approved: Approved, link: Link, frame: Frame | None) -> Message:
    match approved.step:
        case Arm():
            return command_long(link, _ARM_DISARM, param1=1, param2=0)
        case Disarm():
            # Never forced: with param2 at 0, PX4 refuses to disarm in the air.
            return command_long(link, _ARM_DISARM, param1=0, param2=0)
        case Takeoff(height_m=height_m):
            assert frame
            # With no altitude, a repeated Takeoff would add its height again.
            return command_long(link, _NAV_TAKEOFF, param7=frame.ground_amsl_m + height_m)
        case Land():
            return command_long(link, _NAV_LAND)
        case Hold():
            hold = {"param2": modes.AUTO, "param3": modes.AUTO_HOLD}
            return command_long(link, _DO_SET_MODE, param1=_ARMED_IN_CUSTOM_MODE, **hold)
        case Brake():
            return _reposition(link)
        case Reposition() as step:
            assert frame
            fix = frame.to_fix(step.target)
            return _reposition(
                link,
                param1=step.speed_m_s,
                # With no heading the aircraft would turn to face the target.
                param4=math.radians(shortest_turn_deg(0, step.heading_deg)),
                x=round(fix.latitude_deg * 1e7),
                y=round(fix.longitude_deg * 1e7),
                z=fix.altitude_amsl_m,
            )


def _reposition(link: Link, **target: float) -> Message:
    empty = {"param1": None, "param3": None, "param4": None, "z": None}
    return Message(
        "COMMAND_INT",
        {
            **address(link),
            "command": _DO_REPOSITION,
            "frame": _FRAME_GLOBAL_INT,
            "current": 0,
            "autocontinue": 0,
            "x": _NO_COORDINATE,
            "y": _NO_COORDINATE,
            **empty,
            **target,
            # No change-mode flag. PX4 then ignores this outside Hold, so a late packet cannot
            # undo the pilot's Land.
            "param2": 0,
        },
    )
