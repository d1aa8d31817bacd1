"""Hawk's built-in aircraft: a model of how a PX4 multicopter behaves on a MAVLink link."""

from hawk_sitl.modes import Mode
from hawk_sitl.server import serve
from hawk_sitl.vehicle import Truth, Vehicle

__all__ = ["Mode", "Truth", "Vehicle", "serve"]
