"""Which telemetry goes out when: PX4's Normal set, scaled down to fit a capped link."""

from collections.abc import Callable
from dataclasses import dataclass

from hawk_sitl import motion_messages as motion
from hawk_sitl import status_messages as status
from hawk_sitl.autopilot import Autopilot
from hawk_sitl.wire import Message, mavlink

Builder = Callable[[Autopilot], Message | None]

_NORMAL_HZ: dict[Builder, float] = {
    status.heartbeat: 1,
    status.current_mode: 0.5,
    status.extended_sys_state: 1,
    status.sys_status: 1,
    status.battery_status: 0.5,
    status.estimator_status: 0.5,
    status.rc_channels: 5,
    status.servo_output_raw: 1,
    status.mission_current: 1,
    status.vibration: 0.1,
    status.ping: 0.1,
    status.autopilot_version: 0,
    motion.global_position_int: 5,
    motion.position_target_global_int: 1,
    motion.position_target_local_ned: 1.5,
    motion.local_position_ned: 1,
    motion.home_position: 0.5,
    motion.gps_global_origin: 0,
    motion.gps_raw_int: 5,
    motion.altitude: 1,
    motion.attitude: 15,
    motion.attitude_quaternion: 10,
    motion.attitude_target: 2,
    motion.vfr_hud: 4,
    motion.scaled_pressure: 1,
}
_NEVER_SCALED = (status.heartbeat, status.mission_current, status.ping)

# Streams that this model does not send, with the bytes a second that they cost a PX4 link.
# They count against the cap until they are turned off, so a client must budget as it would there.
_UNSENT_BYTES_S = {8: 40, 132: 26, 380: 16, 441: 29, 12901: 71, 12904: 66}

_FRAME_OVERHEAD = 12
_LEAST_SCALE = 0.05
_STATUS_REFRESH_S = 0.5
_SLACK_S = 1e-6


@dataclass(slots=True)
class _Stream:
    build: Builder
    size_bytes: int
    rate_hz: float
    due_s: float = 0.0


class Streams:
    def __init__(self, autopilot: Autopilot, cap_bytes_s: float | None) -> None:
        self._autopilot = autopilot
        self.cap_bytes_s = cap_bytes_s
        self._unsent_bytes_s = dict(_UNSENT_BYTES_S)
        self._last_mode_report: tuple[object, ...] = ()
        self._streams: dict[int, _Stream] = {}
        for build, rate_hz in _NORMAL_HZ.items():
            kind = getattr(mavlink, f"MAVLink_{build.__name__}_message")
            self._streams[kind.id] = _Stream(build, kind.unpacker.size + _FRAME_OVERHEAD, rate_hz)
        if autopilot.firmware < (1, 16):
            del self._streams[mavlink.MAVLINK_MSG_ID_CURRENT_MODE]

    def due(self) -> list[Message]:
        now_s, messages = self._autopilot.now_s, []
        scale = self._scale()
        for stream in self._streams.values():
            if not stream.rate_hz or stream.due_s > now_s + _SLACK_S:
                continue
            if stream.build is status.current_mode and not self._mode_report_is_new():
                continue
            # A silent stream stays due, so it speaks as soon as it has something to say.
            if (message := stream.build(self._autopilot)) is not None:
                messages.append(message)
                interval_s = 1 / stream.rate_hz / (1 if stream.build in _NEVER_SCALED else scale)
                on_time = now_s - stream.due_s < min(interval_s, 0.1)
                stream.due_s = (stream.due_s if on_time else now_s) + interval_s
        return messages

    def request(self, message_id: int) -> Message | None:
        stream = self._streams.get(message_id)
        return stream.build(self._autopilot) if stream else None

    def set_interval(self, message_id: int, interval_us: float) -> bool:
        """A negative interval turns the stream off, and zero restores its default."""
        if message_id == mavlink.MAVLINK_MSG_ID_HEARTBEAT:
            return False
        stream = self._streams.get(message_id)
        if stream is None:
            if message_id in _UNSENT_BYTES_S:
                self._unsent_bytes_s[message_id] = _UNSENT_BYTES_S[message_id] * (interval_us >= 0)
            return interval_us < 0 or message_id in _UNSENT_BYTES_S
        if interval_us > 0:
            stream.rate_hz = 1e6 / max(interval_us, 1000)
        else:
            stream.rate_hz = 0 if interval_us < 0 else _NORMAL_HZ[stream.build]
        stream.due_s = self._autopilot.now_s
        return True

    def _scale(self) -> float:
        if self.cap_bytes_s is None:
            return 1.0
        fixed_bytes_s, scalable_bytes_s = 0.0, float(sum(self._unsent_bytes_s.values()))
        for stream in self._streams.values():
            if stream.build in _NEVER_SCALED:
                fixed_bytes_s += stream.size_bytes * stream.rate_hz
            elif stream.build is not status.rc_channels or self._autopilot.pilot.has_channels:
                scalable_bytes_s += stream.size_bytes * stream.rate_hz
        scale = (self.cap_bytes_s - fixed_bytes_s) / max(scalable_bytes_s, 1.0)
        return max(_LEAST_SCALE, min(scale, 1.0))

    def _mode_report_is_new(self) -> bool:
        """PX4 refreshes its status twice a second and on a change, and repeats nothing."""
        autopilot = self._autopilot
        report = (
            (autopilot.now_s + _SLACK_S) // _STATUS_REFRESH_S,
            autopilot.mode,
            autopilot.intended,
            autopilot.armed,
            autopilot.in_failsafe,
        )
        is_new, self._last_mode_report = report != self._last_mode_report, report
        return is_new
