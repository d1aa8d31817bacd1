"""The vocabulary of faults. One table gives the parser, the effects and the manual's list."""

import math
from typing import TYPE_CHECKING

from hawk_sitl.fault_syntax import Fault, Kind, Number, listed
from hawk_sitl.modes import Mode
from hawk_sitl.parameters import CHANNEL_COUNT, checked_value
from hawk_sitl.vehicle import FAILURES

if TYPE_CHECKING:
    from hawk_sitl.world import World

_MODES = tuple(mode.value for mode in Mode if mode is not Mode.ORBIT)
_SWITCH_POSITIONS = ("position", "hold", "land", "return", "altitude", "stabilized")
_HOUR_S = 3600
_LASTING = {"s": Number(0.05, _HOUR_S, math.inf)}


def _outage(world: "World", fault: Fault) -> None:
    ways = fault.flags - {"backlog"} or {"up", "down"}
    world.radio.cut(
        fault["s"], backlog="backlog" in fault.flags, up="up" in ways, down="down" in ways
    )


def _cap(world: "World", fault: Fault) -> None:
    world.radio.set_cap(fault["bytes_s"])
    world.vehicle.set_rate_cap(fault["bytes_s"])


def _clear(world: "World", _: Fault) -> None:
    if world.radio.down.cap_bytes_s:
        world.vehicle.set_rate_cap(None)
    world.radio.clear()


def _unplug(world: "World", fault: Fault) -> None:
    world.unplug()
    world.after(fault["s"], world.plug)


def _sticks(world: "World", fault: Fault) -> None:
    velocity_m_s = fault["north_m_s"], fault["east_m_s"], fault["up_m_s"]
    if any(velocity_m_s):
        world.vehicle.fly_sticks(*velocity_m_s)
        world.after(fault["s"], lambda: world.vehicle.fly_sticks(0, 0, 0))
    else:
        world.vehicle.move_sticks()


def _kill(world: "World", fault: Fault) -> None:
    world.vehicle.kill(True)
    world.after(fault["s"], lambda: world.vehicle.kill(False))


def _failsafe(world: "World", fault: Fault) -> None:
    world.vehicle.fail(fault.word)
    world.after(fault["s"], lambda: world.vehicle.recover(fault.word))


_TABLE = (
    Kind(
        "loss up=0.3 down=0.3",
        "Loses this share of packets. Up is towards the aircraft.",
        lambda world, fault: world.radio.set_loss(fault["up"], fault["down"]),
        {"up": Number(0, 1, 0), "down": Number(0, 1, 0)},
    ),
    Kind(
        "bursts s=0.5 gap_s=3",
        "Loses everything for `s` at a time, after random gaps with this mean.",
        lambda world, fault: world.radio.set_bursts(fault["s"], fault["gap_s"]),
        {"s": Number(0.05, 60, 0.5), "gap_s": Number(0.05, _HOUR_S, 3)},
    ),
    Kind(
        "drop_acks",
        "Loses `COMMAND_ACK` and nothing else.",
        lambda world, fault: setattr(world.radio, "ack_loss", fault["share"]),
        {"share": Number(0, 1, 1)},
    ),
    Kind(
        "delay s=0.5",
        "Delays each way by `s`, and by up to `jitter_s` more. The order is kept.",
        lambda world, fault: world.radio.set_delay(fault["s"], fault["jitter_s"]),
        {"s": Number(0, 30), "jitter_s": Number(0, 30, 0)},
    ),
    Kind(
        "duplicate share=0.2 s=1",
        "Delivers this share of packets again, `s` later.",
        lambda world, fault: world.radio.set_duplicates(fault["share"], fault["s"]),
        {"share": Number(0, 1, 0.2), "s": Number(0, 30, 0.1)},
    ),
    Kind(
        "reorder share=0.2 s=0.3",
        "Holds this share of packets back for `s`, so that others overtake them.",
        lambda world, fault: world.radio.set_reordering(fault["share"], fault["s"]),
        {"share": Number(0, 1, 0.2), "s": Number(0, 30, 0.3)},
    ),
    Kind(
        "outage s=3 backlog",
        "Cuts the link, or only the way named. With `backlog`, up to 64 KB of old packets "
        "(2 KB under a cap) arrive afterwards.",
        _outage,
        {"s": Number(0.05, _HOUR_S)},
        flags=("backlog", "up", "down"),
    ),
    Kind(
        "cap",
        "A byte budget each way, with a 2 KB buffer. The aircraft scales its streams to fit.",
        _cap,
        {"bytes_s": Number(100, 100_000, 1200)},
    ),
    Kind(
        "radio_status",
        "The ground radio sends SiK's `RADIO_STATUS` each second. Its signal follows the loss.",
        lambda world, _: setattr(world.radio, "reports_status", True),
    ),
    Kind(
        "weak",
        "A weak signal: `radio_status`, and this loss each way.",
        lambda world, fault: world.radio.set_weak(fault["loss"]),
        {"loss": Number(0.05, 1, 0.2)},
    ),
    Kind("clear", "Ends all of the above, except that `RADIO_STATUS` goes on.", _clear),
    Kind("unplug s=3", "Closes the serial port. Over UDP, nothing passes.", _unplug, _LASTING),
    Kind("plug", "Makes a new serial port at the same path.", lambda world, _: world.plug()),
    Kind(
        "transmitter hold",
        "Connects a transmitter with its switch here, or moves its controls.",
        lambda world, fault: world.vehicle.set_transmitter(fault["throttle"], fault.word),
        {"throttle": Number(0, 1, 0.5)},
        words=_SWITCH_POSITIONS,
    ),
    Kind(
        "switch land",
        "The pilot selects a mode.",
        lambda world, fault: world.vehicle.select_mode(fault.word),
        words=_MODES,
    ),
    Kind(
        "flick position",
        "The pilot selects a mode, and switches back after `s`.",
        lambda world, fault: world.vehicle.flick(fault.word, fault["s"]),
        {"s": Number(0.05, 60, 0.3)},
        words=_MODES,
    ),
    Kind(
        "sticks north_m_s=1 s=2",
        "The pilot flies at this velocity for `s`. With no velocity, a stick is jogged.",
        _sticks,
        {
            "north_m_s": Number(-10, 10, 0),
            "east_m_s": Number(-10, 10, 0),
            "up_m_s": Number(-1.5, 3, 0),
            "s": Number(0.05, _HOUR_S, 1),
        },
    ),
    Kind(
        "throttle low",
        "Moves the throttle stick, connecting a transmitter if there is none.",
        lambda world, fault: world.vehicle.set_throttle(0.0 if fault.word == "low" else 0.5),
        words=("low", "centre"),
    ),
    Kind(
        "channel number=7 us=2000",
        "Moves a spare switch to this pulse width, connecting a transmitter if there is none.",
        lambda world, fault: world.vehicle.set_channel(int(fault["number"]), int(fault["us"])),
        {"number": Number(6, CHANNEL_COUNT, whole=True), "us": Number(800, 2200, 2000, whole=True)},
    ),
    Kind("kill", "Engages the kill switch.", _kill, _LASTING),
    Kind("unkill", "Releases the kill switch.", lambda world, _: world.vehicle.kill(False)),
    Kind(
        "station",
        "A second ground station, system 255, starts its heartbeats.",
        lambda world, _: world.second_station(),
    ),
    Kind(
        "station_mode land",
        "The second station selects a mode.",
        lambda world, fault: world.second_station().select_mode(fault.word),
        words=_MODES,
    ),
    Kind(
        "station_move north_m=3",
        "The second station sends a reposition, with the change-mode flag.",
        lambda world, fault: world.second_station().move(**fault.numbers),
        dict.fromkeys(("north_m", "east_m", "up_m"), Number(-100, 100, 0)),
    ),
    Kind(
        "failsafe battery",
        "Raises the cause, and ends it after `s`. Only the GPS failsafe then clears itself: "
        "it begins 5.2 s after the loss, so `failsafe gps s=8` shows that.",
        _failsafe,
        _LASTING,
        words=FAILURES,
    ),
    Kind(
        "recover gps",
        "Ends the cause of a failsafe.",
        lambda world, fault: world.vehicle.recover(fault.word),
        words=FAILURES,
    ),
    Kind(
        "battery percent=12",
        "Sets the charge. PX4 warns below 15%, and acts below 7% and again below 5%.",
        lambda world, fault: world.vehicle.set_battery(fault["percent"]),
        {"percent": Number(0, 100)},
    ),
    Kind(
        "home_jump m=1.5",
        "Raises home's altitude until the next arming, so `relative_alt` reads lower.",
        lambda world, fault: world.vehicle.shift_home_altitude(fault["m"]),
        {"m": Number(-50, 50, 1.5)},
    ),
    Kind(
        "gps_slide m=4 s=10",
        "GPS altitude rises by `m` and claims 0.3 m accuracy. With `EKF2_HGT_REF` = 1 the "
        "estimate follows it, so the aircraft sinks by as much.",
        lambda world, fault: world.vehicle.slide_gps_altitude(fault["m"], fault["s"]),
        {"m": Number(-50, 50, 4), "s": Number(0.5, _HOUR_S, 10)},
    ),
    Kind(
        "wind m_s=8 from_deg=270",
        "Gusts sway the aircraft by 6 cm for each m/s. Above 12 m/s it is blown away.",
        lambda world, fault: world.vehicle.set_wind(fault["m_s"], fault["from_deg"]),
        {"m_s": Number(0, 30), "from_deg": Number(0, 360, 270)},
    ),
    Kind(
        "reboot",
        "Silent for `s`, then a new clock, the default streams, and disarmed in Hold. "
        "In the air, it falls. Parameters are kept.",
        lambda world, fault: world.vehicle.reboot(fault["s"]),
        {"s": Number(0, 60, 2)},
    ),
    Kind(
        "second_vehicle",
        "Another aircraft, 30 m east, shares the radio. With `flying` it takes off.",
        lambda world, fault: world.add_second_vehicle(
            int(fault["id"]), flying="flying" in fault.flags
        ),
        {"id": Number(2, 244, 2, whole=True)},
        flags=("flying",),
    ),
    Kind(
        "param EKF2_HGT_REF=0",
        "Sets a parameter that this firmware has.",
        lambda world, fault: world.vehicle.set_parameter(fault.word, fault["value"]),
    ),
)
VOCABULARY = {kind.name: kind for kind in _TABLE}


def parse_fault(text: str) -> Fault:
    """Read a fault such as "outage s=3 backlog". A ValueError names the cause and the choices."""
    name, *parts = text.split() or [""]
    if name not in VOCABULARY:
        raise ValueError(f"{name!r} is not a fault. The faults are {listed(VOCABULARY)}")
    return _read_param(parts) if name == "param" else VOCABULARY[name].read(parts)


def _read_param(parts: list[str]) -> Fault:
    kind = VOCABULARY["param"]
    if len(parts) != 1 or "=" not in parts[0]:
        raise ValueError(f"param takes one NAME=VALUE, as in {kind.example!r}")
    name, _, text = parts[0].partition("=")
    value = checked_value(None, name, Number(-100_000, 100_000).read(name, text))
    return Fault(f"param {parts[0]}", "param", name, {"value": value}, frozenset(), kind.effect)


def fault_manual() -> str:
    """The vocabulary as a Markdown table."""
    rows = [f"| `{kind.example}` | {kind.describe_options()} | {kind.meaning} |" for kind in _TABLE]
    return "\n".join(["| Example | Options (default) | Effect |", "|---|---|---|", *rows])
