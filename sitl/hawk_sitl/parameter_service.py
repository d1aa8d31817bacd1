"""Reading and writing parameters over MAVLink."""

import math
import struct
from collections import deque

from hawk_sitl.parameters import LARGEST_VALUE, Parameters
from hawk_sitl.wire import Message, mavlink

_LISTED_PER_S = 100


class _IntegerValue(mavlink.MAVLink_param_value_message):  # type: ignore[misc]
    """A PARAM_VALUE whose float field holds an INT32's bytes.

    Packed directly, because some integers are NaNs that a Python float would alter.
    """

    def pack(self, mav: object, force_mavlink1: bool = False) -> bytes:
        payload = struct.pack(
            "<iHH16sB",
            self.param_value,
            self.param_count,
            self.param_index,
            self.param_id.encode(),
            self.param_type,
        )
        frame: bytes = self._pack(mav, self.crc_extra, payload, force_mavlink1=force_mavlink1)
        return frame


class ParameterService:
    def __init__(self, parameters: Parameters) -> None:
        self._parameters = parameters
        self._names = list(parameters)
        self._to_list: deque[str] = deque()

    def read(self, request: Message) -> list[Message]:
        """An unknown name gets no answer, which looks just like a bad link."""
        if 0 <= request.param_index < len(self._names):
            return [self._value(self._names[request.param_index])]
        known = request.param_index < 0 and request.param_id in self._parameters
        return [self._value(request.param_id)] if known else []

    def write(self, request: Message) -> list[Message]:
        name = request.param_id
        if name not in self._parameters or request.param_type != self._type(name):
            return []
        if request.param_type == mavlink.MAV_PARAM_TYPE_INT32:
            frame = request.get_msgbuf()
            header_length = 10 if frame[0] == mavlink.PROTOCOL_MARKER_V2 else 6
            self._parameters[name] = struct.unpack_from("<i", frame, header_length)[0]
        elif abs(request.param_value) < LARGEST_VALUE:  # Or it is answered with the old one.
            self._parameters[name] = request.param_value
        return [self._value(name)]

    def change(self, name: str, value: float) -> list[Message]:
        """PX4 tells every station of a value that has changed."""
        changed, self._parameters[name] = self._parameters[name] != value, value
        return [self._value(name)] if changed else []

    def start_list(self, _: Message) -> list[Message]:
        self._to_list = deque(self._names)
        return []

    def continue_list(self, dt_s: float) -> list[Message]:
        count = min(len(self._to_list), math.ceil(dt_s * _LISTED_PER_S))
        return [self._value(self._to_list.popleft()) for _ in range(count)]

    def _type(self, name: str) -> int:
        is_integer = isinstance(self._parameters[name], int)
        return int(mavlink.MAV_PARAM_TYPE_INT32 if is_integer else mavlink.MAV_PARAM_TYPE_REAL32)

    def _value(self, name: str) -> Message:
        value = self._parameters[name]
        kind = _IntegerValue if isinstance(value, int) else mavlink.MAVLink_param_value_message
        return kind(
            name.encode(), value, self._type(name), len(self._names), self._names.index(name)
        )
