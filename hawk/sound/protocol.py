"""What passes between Hawk and the process that holds a device.

The process first writes a line of JSON: a `Format`, or {"error": message}. A microphone's then
writes blocks: a header, and float32 frames. A speaker's reads sounds, and writes a report for each
block.
"""

import struct
from typing import Literal, NamedTuple

Kind = Literal["microphone", "speaker"]

SAMPLE_BYTES = 4
# Whether the device lost sound before this block. Padded, to keep the frames aligned.
BLOCK = struct.Struct("=?3x")
# A sound's number, and the bytes of it that follow. It replaces whatever is still unplayed.
SOUND = struct.Struct("=II")
# The latest sound's number, its bytes still unplayed, and the seconds until this block is heard.
REPORT = struct.Struct("=IIf")


class Format(NamedTuple):
    name: str
    rate_hz: float
    channels: int
    # Of each block or report that the process writes.
    message_bytes: int
