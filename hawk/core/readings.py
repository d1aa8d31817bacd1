"""What the preflight checks look at, and what they find."""

from typing import Literal

from hawk.core.calls import Record


class Readings(Record):
    # A parameter that is absent was not answered.
    parameters: dict[str, float]
    # Major and minor version.
    firmware: tuple[int, int] | None
    gps_fix_type: int | None
    # PX4's own checks pass.
    armable: bool
    complaint: str
    # How far the signal is above the noise, at the worse end of a telemetry radio.
    radio_margin_db: float | None


class Finding(Record):
    check: str
    # Only "fail" blocks take-off.
    result: Literal["pass", "warn", "fail", "unknown"]
    detail: str
    parameter: str | None = None
    value: float | None = None
    # What to set the parameter to.
    wanted: str | None = None
