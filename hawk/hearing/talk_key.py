"""The push-to-talk key: Enter, on a terminal or a pipe."""

import asyncio
import os
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress

from hawk.hearing.keyboard import read_input

_STDIN = 0
_LOCAL_MODES = 3


async def follow_talk_key(on_press: Callable[[float], None]) -> None:
    """Returns when there is no input left to read."""
    if _in_background():
        return
    with _without_echo():
        while chunk := await read_input():
            if b"\n" in chunk or b"\r" in chunk:
                on_press(asyncio.get_running_loop().time())


def _in_background() -> bool:
    """The system suspends a background job that touches its terminal, in flight or not."""
    if sys.platform != "win32":
        with suppress(OSError):
            return os.tcgetpgrp(_STDIN) != os.getpgrp()
    return False


@contextmanager
def _without_echo() -> Iterator[None]:
    """A held Enter would otherwise scroll the flight off the screen."""
    if sys.platform == "win32" or not os.isatty(_STDIN):
        yield
        return
    import termios

    def set_modes(modes: int) -> None:
        # The terminal may have been closed.
        with suppress(termios.error):
            attributes = termios.tcgetattr(_STDIN)
            attributes[_LOCAL_MODES] = modes
            termios.tcsetattr(_STDIN, termios.TCSANOW, attributes)
            # Presses from before this are not for Hawk, and those left over are not for the shell.
            termios.tcflush(_STDIN, termios.TCIFLUSH)

    found = termios.tcgetattr(_STDIN)[_LOCAL_MODES]
    set_modes(found & ~termios.ECHO)
    try:
        yield
    finally:
        if not _in_background():
            set_modes(found)
