"""Recorded PX4 flights as text: an event a line, timed by PX4's own clock.

`python -m tests.sitl.traces FOLDER` writes the extracts again from the recordings.
"""

import bisect
import re
import struct
import sys
from itertools import pairwise
from pathlib import Path

from .station import mavlink, parameter_value

EXTRACTS = Path(__file__).parent / "px4_extracts"
MODE_NAMES = {"POSCTL": "position", "RTL": "return"}
LONG_FIELDS = [f"param{n}" for n in range(1, 8)]
INT_FIELDS = [*LONG_FIELDS[:4], "x", "y", "z", "frame"]
# The model's answers to these depend on messages and streams that it does not have.
HOUSEKEEPING = {"REQUEST_MESSAGE", "SET_MESSAGE_INTERVAL", "RUN_PREARM_CHECKS"}
STATION_SILENT_S = 2
STICKS_SILENT_S = 0.5


def command_name(command):
    return mavlink.enums["MAV_CMD"][command].name.removeprefix("MAV_CMD_")


def result_name(result):
    return mavlink.enums["MAV_RESULT"][result].name.removeprefix("MAV_RESULT_")


def parse(text):
    """Each event as its time, its kind and the rest of its words."""
    rows = [line.split() for line in text.splitlines() if not line.startswith("#")]
    return [(float(time_s), kind, words) for time_s, kind, *words in rows]


def extract(tlog, *, whole_path=False):
    """Positions are kept at each command and at the end, or with `whole_path` all of them."""
    heard = list(_read_tlog(tlog))
    timeline = tlog.with_suffix(".txt").read_text().splitlines()
    events = sorted(
        [*_uplink(heard), *_downlink(heard), *_timeline(timeline, heard)], key=lambda e: e[0]
    )
    events = sorted([*_places(heard, events, whole_path), *events], key=lambda e: e[0])
    clock = _px4_clock(heard)
    lines = [f"{clock(wall_s):.2f} {text}" for wall_s, text in events]
    return "\n".join([timeline[0], *lines, ""])


def _read_tlog(path):
    data, codec, start = path.read_bytes(), mavlink.MAVLink(None), 0
    while start < len(data):
        (time_us,) = struct.unpack_from(">Q", data, start)
        end = start + 8 + data[start + 9] + (12 if data[start + 8] == 0xFD else 8)
        yield time_us / 1e6, codec.decode(bytearray(data[start + 8 : end]))
        start = end


def _of(heard, *names):
    return [(wall_s, message) for wall_s, message in heard if message.get_type() in names]


def _px4_clock(heard):
    """The simulator ran up to 2% slower than the wall clock."""
    ticks = [
        (wall_s, message.time_boot_ms / 1e3)
        for wall_s, message in _of(heard, "ATTITUDE", "GLOBAL_POSITION_INT")
    ]
    latest_s = 0.0

    def clock(wall_s):
        nonlocal latest_s
        tick_wall_s, boot_s = ticks[max(bisect.bisect(ticks, (wall_s,)) - 1, 0)]
        latest_s = max(latest_s, boot_s + wall_s - tick_wall_s)
        return latest_s

    return clock


def _uplink(heard):
    for wall_s, message in _of(heard, "COMMAND_LONG", "COMMAND_INT"):
        sender = message.get_srcSystem()
        if sender != 1 and (name := command_name(message.command)) not in HOUSEKEEPING:
            is_long = message.get_type() == "COMMAND_LONG"
            values = [getattr(message, field) for field in (LONG_FIELDS if is_long else INT_FIELDS)]
            numbers = " ".join(f"{round(value, 3):.10g}" for value in values)
            yield wall_s, f"{'long' if is_long else 'int'} {sender} {name} {numbers}"
    for wall_s, message in _of(heard, "PARAM_SET"):
        yield wall_s, f"param {message.param_id} {parameter_value(message):g}"
    for wall_s, circle in _of(heard, "MISSION_ITEM_INT"):
        yield wall_s, f"fence {circle.param1:g}"
    beats = [(at, "on") for at, beat in _of(heard, "HEARTBEAT") if beat.get_srcSystem() == 245]
    yield from _changes("station", beats, STATION_SILENT_S, heard[-1][0])
    sticks = [(at, f"{m.x} {m.y} {m.z} {m.r}") for at, m in _of(heard, "MANUAL_CONTROL")]
    yield from _changes("sticks", sticks, STICKS_SILENT_S, heard[-1][0])


def _changes(kind, stream, silent_s, end_s):
    """A stream that repeats itself, as its changes and its silences."""
    shown = None
    for (wall_s, text), (next_s, _) in pairwise([*stream, (end_s, None)]):
        if text != shown:
            shown = text
            yield wall_s, f"{kind} {text}"
        if next_s - wall_s > silent_s:
            shown = None
            yield wall_s, f"{kind} off"


def _downlink(heard):
    for wall_s, ack in _of(heard, "COMMAND_ACK"):
        if ack.target_system == 245 and command_name(ack.command) not in HOUSEKEEPING:
            yield wall_s, f"ack 245 {command_name(ack.command)} {result_name(ack.result)}"
    shown = None
    for wall_s, beat in _of(heard, "HEARTBEAT"):
        if beat.get_srcSystem() == 1 and (text := heartbeat_words(beat)) != shown:
            shown = text
            yield wall_s, f"heartbeat {text}"


def heartbeat_words(beat):
    return f"{'armed' if beat.base_mode & 128 else 'disarmed'} {beat.system_status}"


def _timeline(lines, heard):
    """Modes and landed states come from a faster link, and the pilot's ACKs from the pilot's."""
    # Two writers shared the file, so a line can hold two entries.
    entries = [entry for line in lines for entry in re.split(r"(?<=c0 )(?= +\d)", line)]
    rows = [found.groups() for entry in entries if (found := re.match(r" *([\d.]+) +(.*)", entry))]
    armed_s = next(float(at) for at, text in rows if text.startswith("HAWK> LONG COMPONENT_ARM"))
    offset_s = next(at for at, m in _of(heard, "COMMAND_LONG") if m.command == 400) - armed_s
    for at, text in rows:
        wall_s = float(at) + offset_s
        if found := re.match(r"mode \('(\w+)', '(\w+)'\)", text):
            actual, intended = (MODE_NAMES.get(name, name.lower()) for name in found.groups())
            yield wall_s, f"mode {actual} {intended}"
        elif found := re.match(r"landed (\w+)", text):
            yield wall_s, f"landed {found[1]}"
        elif found := re.match(r"pilot< ACK (\w+) (\w+) to 255", text):
            yield wall_s, f"ack 255 {found[1]} {found[2]}"


def _places(heard, events, whole_path):
    reports = _of(heard, "GLOBAL_POSITION_INT")
    times_s = [wall_s for wall_s, _ in reports]
    commands_s = [wall_s for wall_s, text in events if text.startswith(("long", "int"))]
    armed_s = next(wall_s for wall_s, text in events if "ARM_DISARM ACCEPTED" in text)
    first = bisect.bisect(times_s, armed_s) - 1
    chosen = {bisect.bisect(times_s, wall_s) - 1 for wall_s in [*commands_s, times_s[-1]]}
    for index, (wall_s, report) in enumerate(reports[first:], first):
        if whole_path or index in chosen or index == first:
            yield wall_s, f"place {report.lat} {report.lon} {report.alt} {report.hdg}"


if __name__ == "__main__":
    for recording in sorted(Path(sys.argv[1]).glob("*.tlog")):
        (EXTRACTS / f"{recording.stem}.txt").write_text(extract(recording))
