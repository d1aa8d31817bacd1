"""`python -m hawk_sitl`: the built-in aircraft as a process."""

import argparse
import asyncio
import contextlib
import math
import os
import sys
import threading
from collections.abc import Callable

from hawk_sitl import Vehicle, serve


def _address(text: str) -> tuple[str, int]:
    host, _, port = text.rpartition(":")
    if not (host and port.isdecimal() and 0 < int(port) < 65536):
        raise argparse.ArgumentTypeError(f"{text!r} is not HOST:PORT, such as 127.0.0.1:14540")
    return host.strip("[]"), int(port)


def _speed(text: str) -> float:
    with contextlib.suppress(ValueError):
        if 0 < float(text) < math.inf:
            return float(text)
    raise argparse.ArgumentTypeError(f"{text!r} is not a number above zero")


def _when_stdin_closes(then: Callable[[], object]) -> None:
    # Unbuffered, because a thread blocked inside sys.stdin aborts the interpreter's exit.
    with contextlib.suppress(OSError):
        while os.read(0, 4096):
            pass
    then()


async def _run(options: argparse.Namespace) -> None:
    loop = asyncio.get_running_loop()
    flying = asyncio.create_task(serve(Vehicle(options.seed), options.to, speed=options.speed))
    if options.exit_with_stdin:
        threading.Thread(
            target=_when_stdin_closes,
            args=[lambda: loop.call_soon_threadsafe(flying.cancel)],
            daemon=True,
        ).start()
    await flying


def main() -> int:
    parser = argparse.ArgumentParser(
        prog="python -m hawk_sitl", description="Run Hawk's built-in aircraft over UDP."
    )
    parser.add_argument(
        "--to",
        type=_address,
        default="127.0.0.1:14540",
        metavar="HOST:PORT",
        help="where to send MAVLink (default: %(default)s)",
    )
    parser.add_argument("--speed", type=_speed, default=1.0, help="times real time (default: 1)")
    parser.add_argument("--seed", type=int, default=0, help="chooses the wander (default: 0)")
    parser.add_argument(
        "--exit-with-stdin", action="store_true", help="end when standard input closes"
    )
    options = parser.parse_args()
    try:
        with contextlib.suppress(KeyboardInterrupt, asyncio.CancelledError):
            asyncio.run(_run(options))
    except (OSError, UnicodeError) as error:
        print(f"Cannot send to {options.to[0]}: {error}. Check --to.", file=sys.stderr)
        return 2
    return 0


if __name__ == "__main__":
    sys.exit(main())
