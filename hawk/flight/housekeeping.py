"""Requests that cannot move the aircraft: stream rates, pings and parameter reads.

None waits for an answer, so a link that drops every ACK holds nothing up.
"""

import asyncio
import itertools
from collections import deque

from hawk.flight.link import Link, Message, address, command_long
from hawk.flight.telemetry import Telemetry

_SET_MESSAGE_INTERVAL = 511
_REQUEST_MESSAGE = 512
_HOME_POSITION = 242

# About 950 B/s in all. A stock radio port is capped at 1200 B/s, where PX4 slows every stream.
WANTED_HZ = {
    33: 5,  # GLOBAL_POSITION_INT
    87: 4,  # POSITION_TARGET_GLOBAL_INT
    436: 5,  # CURRENT_MODE
    245: 3,  # EXTENDED_SYS_STATE
    1: 1,  # SYS_STATUS
    24: 1,  # GPS_RAW_INT
    65: 2,  # RC_CHANNELS
    _HOME_POSITION: 0.5,
    230: 0.5,  # ESTIMATOR_STATUS
}
UNWANTED = {
    "LINK_NODE_STATUS": 8,
    "SCALED_PRESSURE": 29,
    "ATTITUDE": 30,
    "ATTITUDE_QUATERNION": 31,
    "LOCAL_POSITION_NED": 32,
    "SERVO_OUTPUT_RAW": 36,
    "GPS_GLOBAL_ORIGIN": 49,
    "NAV_CONTROLLER_OUTPUT": 62,
    "VFR_HUD": 74,
    "ATTITUDE_TARGET": 83,
    "POSITION_TARGET_LOCAL_NED": 85,
    "HIGHRES_IMU": 105,
    "TIMESYNC": 111,
    "DISTANCE_SENSOR": 132,
    "ALTITUDE": 141,
    "WIND_COV": 231,
    "VIBRATION": 241,
    "MOUNT_ORIENTATION": 265,
    "ESC_INFO": 290,
    "ESC_STATUS": 291,
    "ODOMETRY": 331,
    "TIME_ESTIMATE_TO_TARGET": 380,
    "GNSS_INTEGRITY": 441,
    "OPEN_DRONE_ID_LOCATION": 12901,
    "OPEN_DRONE_ID_SYSTEM": 12904,
    "OPEN_DRONE_ID_ARM_STATUS": 12918,
}

# Rates are asked for several times, since any one request may be lost.
_RATE_ROUNDS_S = (0, 2, 5, 10, 20)
# One request at a time, so that a stop never queues behind a burst of them on the radio.
_GAP_S = 0.05


class Housekeeping:
    def __init__(self, link: Link, telemetry: Telemetry) -> None:
        self._link = link
        self._telemetry = telemetry
        self._loop = asyncio.get_running_loop()
        self._unwanted_seen: set[int] = set()
        self._pings_us: deque[int] = deque(maxlen=30)
        self._task: asyncio.Task[None] | None = None

    def restart(self) -> None:
        """Also called when the link returns, since the aircraft may have rebooted meanwhile."""
        self.close()
        self._telemetry.transmitter.forget_parameters()
        self._task = asyncio.create_task(self._run())

    def close(self) -> None:
        if self._task:
            self._task.cancel()

    def take(self, message: Message) -> None:
        fields = message.fields
        if message.name in UNWANTED:
            self._unwanted_seen.add(UNWANTED[message.name])
        elif message.name == "PING" and fields["time_usec"] in self._pings_us:
            self._telemetry.clock.ping_answered(fields["time_usec"] / 1e6)

    async def _run(self) -> None:
        for second in itertools.count():
            next_s = self._loop.time() + 1
            self._pings_us.append(round(self._loop.time() * 1e6))
            # A ping that is addressed to nobody is a request.
            anyone = {"target_system": 0, "target_component": 0}
            self._link.send(Message("PING", {"time_usec": self._pings_us[-1], "seq": 0, **anyone}))
            for request in self._requests(second):
                self._link.send(request)
                await asyncio.sleep(_GAP_S)
            await asyncio.sleep(next_s - self._loop.time())

    def _requests(self, second: int) -> list[Message]:
        requests = []
        if self._telemetry.frame is None:
            requests.append(command_long(self._link, _REQUEST_MESSAGE, param1=_HOME_POSITION))
        for name in self._telemetry.transmitter.missing_parameters():
            fields = {**address(self._link), "param_id": name, "param_index": -1}
            requests.append(Message("PARAM_REQUEST_READ", fields))
        if second in _RATE_ROUNDS_S:
            requests += [self._interval(stream, 1e6 / hz) for stream, hz in WANTED_HZ.items()]
        # After that, a stream that reappears was asked for by another station on the link.
        if second <= _RATE_ROUNDS_S[-1]:
            requests += [self._interval(stream, -1) for stream in sorted(self._unwanted_seen)]
        self._unwanted_seen.clear()
        return requests

    def _interval(self, stream: int, interval_us: float) -> Message:
        unused = {f"param{index}": 0 for index in range(3, 8)}
        return command_long(
            self._link, _SET_MESSAGE_INTERVAL, param1=stream, param2=interval_us, **unused
        )
