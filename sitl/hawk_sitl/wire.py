"""MAVLink frames, in and out."""

import re
from typing import Any

# CURRENT_MODE is missing from pymavlink's `common` dialect.
from pymavlink.dialects.v20 import development

mavlink: Any = development
Message = Any

COMPONENT_ID = 1

_START = re.compile(b"[\xfd\xfe]")
_V1_START = 0xFE
_V1_OVERHEAD = 8
_V2_OVERHEAD = 12
_SIGNATURE_LENGTH = 13


class Wire:
    def __init__(self, system_id: int, component_id: int = COMPONENT_ID) -> None:
        self._codec = mavlink.MAVLink(None, system_id, component_id)
        self._unfinished = b""

    def encode(self, message: Message) -> bytes:
        frame: bytes = message.pack(self._codec)
        self._codec.seq = (self._codec.seq + 1) % 256
        return frame

    def decode(self, data: bytes) -> list[Message]:
        """Every sound frame, wherever it starts.

        pymavlink's own parser trusts a length byte, so noise would swallow the next command.
        """
        data = self._unfinished + data
        messages = []
        position = 0
        keep_from = len(data)
        while found := _START.search(data, position):
            start = found.start()
            end = start + _frame_length(data[start : start + 3])
            position = start + 1
            if end > len(data):
                keep_from = min(keep_from, start)
            elif (message := self._decode_frame(data[start:end])) is not None:
                messages.append(message)
                position, keep_from = end, len(data)
        self._unfinished = data[keep_from:]
        return messages

    def _decode_frame(self, frame: bytes) -> Message | None:
        try:
            message = self._codec.decode(bytearray(frame))
        except mavlink.MAVError:
            return None
        # An unknown id has no checksum to test, so it cannot be told from noise.
        return None if isinstance(message, mavlink.MAVLink_unknown) else message


def message_id(frame: bytes) -> int:
    return frame[5] if frame[0] == _V1_START else int.from_bytes(frame[7:10], "little")


def _frame_length(head: bytes) -> int:
    start, payload_length, flags = head.ljust(3, b"\0")
    if start == _V1_START:
        return _V1_OVERHEAD + payload_length
    return _V2_OVERHEAD + payload_length + (_SIGNATURE_LENGTH if flags & 1 else 0)
