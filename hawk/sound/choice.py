"""Which device a setting names, and what to tell a user who has none."""

import re
from typing import Any, NamedTuple

from hawk.core.errors import SetupError
from hawk.sound.protocol import Kind


class Role(NamedTuple):
    direction: str
    setting: str
    without: str


ROLES: dict[Kind, Role] = {
    "microphone": Role("input", "hearing.device", "type your orders with --type"),
    "speaker": Role("output", "voice.device", "fly without the voice with --mute"),
}


def import_sounddevice(kind: Kind) -> Any:
    try:
        import sounddevice
    except OSError as error:
        raise SetupError(
            f"The {kind} needs PortAudio. Install it (on Debian or Ubuntu, "
            f"sudo apt install libportaudio2), or {ROLES[kind].without}."
        ) from error
    return sounddevice


def find_device(sounddevice: Any, kind: Kind, name: str) -> Any:
    """`name` is part of the device's, or empty for the system's default."""
    direction, setting, without = ROLES[kind]
    names = [
        each["name"] for each in sounddevice.query_devices() if each[f"max_{direction}_channels"]
    ]
    if not names:
        raise SetupError(f"There is no {kind}. Plug one in, or {without}.")
    try:
        return sounddevice.query_devices(name or None, direction)
    except (ValueError, sounddevice.PortAudioError) as error:
        fault = f"No single {kind} matches {name!r}" if name else f"No {kind} is the default"
        raise SetupError(
            f"{fault}. Set {setting} to one of: {', '.join(map(repr, names))}."
        ) from error


def is_same_device(name: str, other: str) -> bool:
    # ALSA ends a name with the card's number, which can change when it is plugged in again.
    card = re.compile(r"\(hw:\d+,")
    return card.sub("", name) == card.sub("", other)
