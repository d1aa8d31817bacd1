"""`hawk sim`."""

from typing import Annotated

import typer

from hawk.cli.options import Config
from hawk.cli.signals import run_until_signalled
from hawk.cli.terminal import warn
from hawk.core.config import load_settings
from hawk.core.errors import SetupError

MAX_SPEED = 100


def sim(
    to: Annotated[
        str, typer.Option(metavar="HOST:PORT", help="Where to send MAVLink.")
    ] = "127.0.0.1:14540",
    speed: Annotated[float, typer.Option(metavar="N", help="Times real time.")] = 1.0,
    config: Config = None,
) -> None:
    """Run the built-in aircraft alone, sending MAVLink as PX4 SITL does."""
    from hawk_sitl import Vehicle, serve

    load_settings(config)
    host, _, port = to.rpartition(":")
    if not (host and port.isdecimal() and 0 < int(port) < 2**16):
        raise SetupError(f"--to takes HOST:PORT, such as 127.0.0.1:14540, not {to}.")
    if not 0 < speed <= MAX_SPEED:
        raise SetupError(f"--speed must be above 0 and at most {MAX_SPEED}, not {speed:g}.")
    warn(f"The built-in aircraft is sending to {to}. Ctrl-C ends it.")
    try:
        run_until_signalled(serve(Vehicle(), (host.strip("[]"), int(port)), speed=speed))
    except (OSError, UnicodeError) as error:
        raise SetupError(f"Cannot send to {host}: {error}. Check --to.") from error
