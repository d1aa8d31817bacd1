"""The way to the aircraft. Nothing is ever sent on it."""

import errno

from serial.tools.list_ports import comports

from hawk.core.errors import SetupError
from hawk.doctor.result import Result, failure
from hawk.flight.wire import Wire


async def check_port(url: str | None) -> Result:
    """Raises if `url` is not one that Hawk takes."""
    if url is None:
        if candidates := _candidates():
            return Result("port", "pass", f"Serial ports: {candidates}.")
        remedy = "Plug the telemetry radio in. A simulator or a UDP link needs none."
        return Result("port", "warn", "There is no serial port.", remedy)
    try:
        (await Wire.open(url)).close()
    except SetupError as error:
        # The system gave no cause, so the URL itself is at fault.
        if error.__cause__ is None:
            raise
        return _explain(url, error)
    return Result("port", "pass", f"{url} opens, and is free.")


def _explain(url: str, error: SetupError) -> Result:
    code = getattr(error.__cause__, "errno", None) if url.startswith("serial:") else None
    if code == errno.ENOENT:
        others = f", or use one of: {candidates}" if (candidates := _candidates()) else ""
        return Result("port", "fail", f"{url} does not exist.", f"Plug the radio in{others}.")
    if code == errno.EACCES:
        remedy = "On Linux, run `sudo usermod -aG dialout $USER`, then log in again."
        return Result("port", "fail", f"You have no permission to use {url}.", remedy)
    return failure("port", error)


def _candidates() -> str:
    # Linux lists dozens of legacy ports with nothing behind them.
    ports = [port for port in sorted(comports()) if port.hwid != "n/a"]
    return ", ".join(f"{port.device} ({port.description})" for port in ports)
