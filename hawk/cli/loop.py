"""An event loop whose clock runs on while the laptop sleeps.

Python's own stops on Linux and macOS. On waking, old telemetry and old orders would look new.
"""

import asyncio
import sys
import time


def new_loop() -> asyncio.AbstractEventLoop:
    if sys.platform == "win32":
        return asyncio.new_event_loop()

    clock = getattr(time, "CLOCK_BOOTTIME", time.CLOCK_MONOTONIC)

    class Loop(asyncio.SelectorEventLoop):
        def time(self) -> float:
            return time.clock_gettime(clock)

    return Loop()
