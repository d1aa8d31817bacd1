"""Between the globe and the field.

A horizontal vector is a complex number, north + east * 1j, and has `ne` in its name. Its `abs`
is its length and its phase is its compass bearing. The origin is where the aircraft booted.
"""

import cmath
import math

ORIGIN_LATITUDE_DEG = 47.397743
ORIGIN_LONGITUDE_DEG = 8.545594
GROUND_AMSL_M = 489.4

_EARTH_RADIUS_M = 6_371_000.0
_SIN_ORIGIN = math.sin(math.radians(ORIGIN_LATITUDE_DEG))
_COS_ORIGIN = math.cos(math.radians(ORIGIN_LATITUDE_DEG))


def to_field(latitude_deg: float, longitude_deg: float) -> complex:
    """Great-circle range and bearing. Like PX4, it does not check that the latitude exists."""
    latitude = math.radians(latitude_deg)
    longitude = math.radians(longitude_deg - ORIGIN_LONGITUDE_DEG)
    along = math.cos(latitude) * math.cos(longitude)
    direction_ne = complex(
        _COS_ORIGIN * math.sin(latitude) - _SIN_ORIGIN * along,
        math.cos(latitude) * math.sin(longitude),
    )
    arc = math.atan2(abs(direction_ne), _SIN_ORIGIN * math.sin(latitude) + _COS_ORIGIN * along)
    return cmath.rect(arc * _EARTH_RADIUS_M, cmath.phase(direction_ne))


def to_globe_e7(position_ne_m: complex) -> tuple[int, int]:
    """Latitude and longitude in MAVLink's unit, degrees times 1e7."""
    arc = abs(position_ne_m) / _EARTH_RADIUS_M
    direction_ne = cmath.rect(math.sin(arc), cmath.phase(position_ne_m))
    polar = _SIN_ORIGIN * math.cos(arc) + _COS_ORIGIN * direction_ne.real
    along = _COS_ORIGIN * math.cos(arc) - _SIN_ORIGIN * direction_ne.real
    latitude_deg = math.degrees(math.atan2(polar, math.hypot(along, direction_ne.imag)))
    longitude_deg = ORIGIN_LONGITUDE_DEG + math.degrees(math.atan2(direction_ne.imag, along))
    return round(latitude_deg * 1e7), round(math.remainder(longitude_deg, 360) * 1e7)


def short_way_rad(angle_rad: float) -> float:
    return math.remainder(angle_rad, math.tau)
