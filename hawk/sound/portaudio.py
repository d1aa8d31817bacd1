"""The process that holds one device: `python -m hawk.sound.portaudio KIND NAME [EARLIER_NAME]`.

PortAudio lists devices only as it starts, cannot restart without closing every stream, and can
hang or abort when a device is unplugged. In a process of its own, none of that reaches Hawk.
"""

import json
import os
import queue
import signal
import sys
import threading
import time
from collections.abc import Callable
from typing import Any, cast

from hawk.core.errors import SetupError
from hawk.core.speech import SAMPLE_RATE_HZ
from hawk.sound.choice import ROLES, find_device, import_sounddevice, is_same_device
from hawk.sound.protocol import BLOCK, REPORT, SAMPLE_BYTES, SOUND, Format, Kind

CAPTURE_BLOCK_S = 0.032
PLAYBACK_BLOCK_S = 0.02
# Enough buffer to ride out a busy processor, and little enough for a prompt read-back.
PLAYBACK_LATENCY_S = 0.1
# Some drivers give nonsense for the time at which a block will sound.
LONGEST_LATENCY_S = 1.0
WATCH_INTERVAL_S = 0.25

Write = Callable[[bytes], None]
Sounds = queue.SimpleQueue[tuple[int, bytes]]


def main(kind: Kind, name: str, earlier_name: str = "") -> None:
    # Ctrl-C reaches this process too, and Hawk may still have something to say.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    # Drivers print, and none of that may pass for sound.
    pipe = os.fdopen(os.dup(sys.stdout.fileno()), "wb")
    os.dup2(sys.stderr.fileno(), sys.stdout.fileno())
    sounds = Sounds()
    threading.Thread(target=_follow_hawk, args=(sounds,)).start()
    described = threading.Event()

    def write(message: bytes) -> None:
        pipe.write(message)
        pipe.flush()

    def write_block(message: bytes) -> None:
        if described.is_set():
            write(message)

    try:
        stream, form = _start(kind, name, earlier_name, sounds, write_block)
    except SetupError as error:
        write(json.dumps({"error": str(error)}).encode() + b"\n")
        os._exit(1)
    write(json.dumps(form._asdict()).encode() + b"\n")
    described.set()
    while stream.active:
        time.sleep(WATCH_INTERVAL_S)
    os._exit(0)


def _follow_hawk(sounds: Sounds) -> None:
    """Takes sounds until Hawk has gone, however it went."""
    while len(header := sys.stdin.buffer.read(SOUND.size)) == SOUND.size:
        number, size = SOUND.unpack(header)
        sounds.put((number, sys.stdin.buffer.read(size)))
    # An orderly exit would close the stream, which hangs on a frozen sound server.
    os._exit(0)


def _start(
    kind: Kind, name: str, earlier_name: str, sounds: Sounds, write: Write
) -> tuple[Any, Format]:
    sounddevice = import_sounddevice(kind)
    device = find_device(sounddevice, kind, name)
    if earlier_name and not is_same_device(device["name"], earlier_name):
        raise SetupError(f"The {kind} {earlier_name!r} has gone. Plug it in again.")
    try:
        if kind == "microphone":
            stream, form = _capture(sounddevice, device, write)
        else:
            stream, form = _playback(sounddevice, device, sounds, write)
        stream.start()
    except sounddevice.PortAudioError as error:
        raise SetupError(
            f"Cannot open the {kind} {device['name']!r} ({error.args[0]}). "
            f"Close any program that is using it, or name another in {ROLES[kind].setting}."
        ) from error
    return stream, form


def _capture(sounddevice: Any, device: Any, write: Write) -> tuple[Any, Format]:
    # Asked for one channel, a stereo interface gives its left, wherever the microphone is.
    channels, rate_hz = min(device["max_input_channels"], 2), SAMPLE_RATE_HZ
    try:
        sounddevice.check_input_settings(device["index"], channels, samplerate=rate_hz)
    except sounddevice.PortAudioError:
        rate_hz = device["default_samplerate"]
    frames = round(rate_hz * CAPTURE_BLOCK_S)

    def take(block: Any, _frames: int, _times: object, status: Any) -> None:
        write(BLOCK.pack(status.input_overflow) + bytes(block))

    stream = sounddevice.RawInputStream(
        device=device["index"],
        samplerate=rate_hz,
        channels=channels,
        blocksize=frames,
        dtype="float32",
        callback=take,
    )
    message_bytes = BLOCK.size + frames * channels * SAMPLE_BYTES
    return stream, Format(device["name"], rate_hz, channels, message_bytes)


def _playback(sounddevice: Any, device: Any, sounds: Sounds, write: Write) -> tuple[Any, Format]:
    """Runs all the time, playing silence between sounds, so that a dead device shows at once."""
    number, unplayed = 0, memoryview(b"")

    def fill(block: Any, _frames: int, times: Any, _status: object) -> None:
        nonlocal number, unplayed
        while not sounds.empty():
            number, sound = sounds.get()
            unplayed = memoryview(sound)
        taken, unplayed = unplayed[: len(block)], unplayed[len(block) :]
        block[:] = bytes(taken).ljust(len(block), b"\0")
        reported_s = min(times.outputBufferDacTime - times.currentTime, LONGEST_LATENCY_S)
        heard_in_s = max(reported_s, stream.latency) + PLAYBACK_BLOCK_S
        write(REPORT.pack(number, len(unplayed), heard_in_s))

    rate_hz = device["default_samplerate"]
    stream = sounddevice.RawOutputStream(
        device=device["index"],
        samplerate=rate_hz,
        channels=1,
        blocksize=round(rate_hz * PLAYBACK_BLOCK_S),
        latency=PLAYBACK_LATENCY_S,
        dtype="float32",
        callback=fill,
    )
    return stream, Format(device["name"], rate_hz, 1, REPORT.size)


if __name__ == "__main__":
    main(cast(Kind, sys.argv[1]), *sys.argv[2:])
