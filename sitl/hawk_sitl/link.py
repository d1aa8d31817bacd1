"""The aircraft's end of the MAVLink link: messages in, replies and telemetry out."""

from collections.abc import Callable

from hawk_sitl.autopilot import Autopilot
from hawk_sitl.commands import Commands
from hawk_sitl.parameter_service import ParameterService
from hawk_sitl.parameters import CHANNEL_COUNT
from hawk_sitl.pilot import Sticks
from hawk_sitl.status_messages import status_texts
from hawk_sitl.streams import Streams
from hawk_sitl.wire import COMPONENT_ID, Message, Wire, mavlink

_AXIS_UNUSED = 32767


def _is_for(own_id: int, message: Message) -> bool:
    system_id = getattr(message, "target_system", getattr(message, "target", 0))
    component_id = getattr(message, "target_component", 0)
    return system_id in (0, own_id) and component_id in (0, COMPONENT_ID)


class Link:
    def __init__(self, autopilot: Autopilot, system_id: int, cap_bytes_s: float | None) -> None:
        self._autopilot = autopilot
        self._wire = Wire(system_id)
        self._system_id = system_id
        self.streams = Streams(autopilot, cap_bytes_s)
        self._parameters = ParameterService(autopilot.parameters)
        self._replies: list[Message] = []
        self._texts_sent = 0
        commands = Commands(autopilot, self.streams)
        self._handlers: dict[str, Callable[[Message], list[Message] | None]] = {
            "COMMAND_LONG": commands.obey,
            "COMMAND_INT": commands.obey,
            "SET_MODE": commands.obey_set_mode,
            "PARAM_REQUEST_READ": self._parameters.read,
            "PARAM_REQUEST_LIST": self._parameters.start_list,
            "PARAM_SET": self._parameters.write,
            "HEARTBEAT": self._heartbeat,
            "MANUAL_CONTROL": self._manual_control,
            "RC_CHANNELS_OVERRIDE": self._channels_override,
            "TIMESYNC": self._timesync,
            "PING": self._ping,
        }

    def receive(self, data: bytes) -> None:
        for message in self._wire.decode(data):
            handler = self._handlers.get(message.get_type())
            if handler and _is_for(self._system_id, message):
                self._replies += handler(message) or []

    def change_parameter(self, name: str, value: float) -> None:
        self._replies += self._parameters.change(name, value)

    def replies(self) -> list[bytes]:
        messages, self._replies = self._replies, []
        return [self._wire.encode(message) for message in messages]

    def telemetry(self, dt_s: float) -> list[bytes]:
        messages = self.streams.due() + self._parameters.continue_list(dt_s)
        listening = self._autopilot.station_listening
        for notice in self._autopilot.notices.take(dt_s, station_listening=listening):
            messages += status_texts(notice, text_id=self._texts_sent % 65535 + 1)
            self._texts_sent += 1
        return [self._wire.encode(message) for message in messages]

    def _heartbeat(self, message: Message) -> None:
        if message.type == mavlink.MAV_TYPE_GCS:
            self._autopilot.station_heard_at_s = self._autopilot.now_s

    def _manual_control(self, message: Message) -> None:
        def centred(axis: int, middle: int = 0) -> float:
            return 0.0 if axis == _AXIS_UNUSED else (axis - middle) / (1000 - middle)

        self._autopilot.pilot.hear(
            Sticks(
                roll=centred(message.y),
                pitch=centred(message.x),
                throttle=centred(message.z, middle=500),
                yaw=centred(message.r),
            )
        )

    def _channels_override(self, message: Message) -> None:
        pilot = self._autopilot.pilot
        if pilot.failed:
            return
        pulses_us = [getattr(message, f"chan{n}_raw") for n in range(1, CHANNEL_COUNT + 1)]
        sticks, slot, kill_engaged = pilot.read_channels(pulses_us)
        pilot.hear(sticks)
        pilot.hear_spares(pulses_us)
        pilot.has_channels = True
        self._autopilot.move_switch(slot)
        self._autopilot.set_kill_switch(kill_engaged)

    def _timesync(self, message: Message) -> list[Message]:
        if message.tc1 != 0:
            return []
        return [mavlink.MAVLink_timesync_message(round(self._autopilot.now_s * 1e9), message.ts1)]

    def _ping(self, message: Message) -> list[Message]:
        if message.target_system or message.target_component:
            return []  # An addressed ping is the answer to one of ours.
        sender = (message.get_srcSystem(), message.get_srcComponent())
        return [mavlink.MAVLink_ping_message(message.time_usec, message.seq, *sender)]
