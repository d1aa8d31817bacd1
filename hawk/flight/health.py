"""The slower reports: sensors, battery, radio, firmware and parameters."""

import math

from hawk.flight.link import Message
from hawk.flight.parameters import Parameters
from hawk.flight.status_text import StatusText
from hawk.flight.transmitter import TransmitterReader
from hawk.safety.watch import HeightWitnesses

_GPS_SENSOR = 1 << 5
_RC_RECEIVER = 1 << 16
_ARMABLE = 1 << 28
_ESTIMATOR_HAS_POSITION = 1 << 4
_FIX_3D = 3
_UNKNOWN = 255
# A SiK radio counts signal and noise in steps of about half a decibel.
_RADIO_STEPS_PER_DB = 1.9
_GPS_PAIRS_S = 2.5


class Health:
    def __init__(self) -> None:
        self.parameters = Parameters()
        self.transmitter = TransmitterReader(self.parameters.values)
        self.status_text = StatusText()
        self.witnesses = HeightWitnesses()
        self.firmware: tuple[int, int] | None = None
        self.armable = False
        self.receiver_healthy = False
        self.battery_percent: int | None = None
        self.gps_fix_type: int | None = None
        self.satellites: int | None = None
        self.radio_margin_db: float | None = None
        self._gps_healthy = self._estimator_has_position = True
        self._gps_error_m, self._gps_s = 0.0, -math.inf

    @property
    def trusts_position(self) -> bool:
        has_fix = self.gps_fix_type is None or self.gps_fix_type >= _FIX_3D
        return has_fix and self._gps_healthy and self._estimator_has_position

    def take(self, message: Message, made_s: float, amsl_m: float | None, armed: bool) -> None:
        """`amsl_m` is PX4's latest estimate of its altitude."""
        fields = message.fields
        match message.name:
            case "SYS_STATUS":
                present = fields["onboard_control_sensors_present"]
                healthy = fields["onboard_control_sensors_health"]
                self._gps_healthy = not present & ~healthy & _GPS_SENSOR
                self.receiver_healthy = bool(present & healthy & _RC_RECEIVER)
                self.armable = bool(healthy & _ARMABLE)
                percent = fields["battery_remaining"]
                self.battery_percent = percent if 0 <= percent <= 100 else None
            case "GPS_RAW_INT":
                self.gps_fix_type, count = fields["fix_type"], fields["satellites_visible"]
                self.satellites = None if count == _UNKNOWN else count
                # Each sensor is taken against the estimate of its own moment. They report up to a
                # second apart, and a climb in between would look like a disagreement.
                if amsl_m is not None and fields["fix_type"] >= _FIX_3D:
                    self._gps_error_m, self._gps_s = fields["alt"] / 1e3 - amsl_m, made_s
            case "SCALED_PRESSURE" if amsl_m is not None and (fields["press_abs"] or 0) > 0:
                if made_s - self._gps_s <= _GPS_PAIRS_S:
                    barometer_error_m = _pressure_altitude_m(fields["press_abs"]) - amsl_m
                    self.witnesses.compare(self._gps_error_m, barometer_error_m, armed)
            case "ESTIMATOR_STATUS":
                self._estimator_has_position = bool(fields["flags"] & _ESTIMATOR_HAS_POSITION)
            case "AUTOPILOT_VERSION":
                version = fields["flight_sw_version"]
                self.firmware = (version >> 24, version >> 16 & 0xFF) if version else None
            case "RADIO_STATUS" if _UNKNOWN not in (fields["rssi"], fields["remrssi"]):
                steps = min(
                    fields["rssi"] - fields["noise"], fields["remrssi"] - fields["remnoise"]
                )
                self.radio_margin_db = round(steps / _RADIO_STEPS_PER_DB)
            case "RC_CHANNELS":
                self.transmitter.channels(fields, made_s)
            case "PARAM_VALUE":
                self.parameters.take(fields)


def _pressure_altitude_m(pressure_hpa: float) -> float:
    """In the standard atmosphere, which is near enough for a change of a few metres."""
    return 44330 * (1 - math.pow(pressure_hpa / 1013.25, 0.1903))
