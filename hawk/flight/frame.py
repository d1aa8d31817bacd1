"""Between latitude, longitude and altitude above sea level, and Hawk's frame."""

from dataclasses import dataclass
from functools import lru_cache

import pymap3d

from hawk.core.geometry import Point

# The latest position and echo are asked for many times between reports.
_to_ned = lru_cache(maxsize=16)(pymap3d.geodetic2ned)


@dataclass(frozen=True)
class Fix:
    latitude_deg: float
    longitude_deg: float
    altitude_amsl_m: float


@dataclass(frozen=True)
class Frame:
    home: Fix
    ground_amsl_m: float

    def to_point(self, fix: Fix) -> Point:
        north_m, east_m, _ = _to_ned(
            fix.latitude_deg, fix.longitude_deg, self.ground_amsl_m, *self._origin
        )
        height_m = fix.altitude_amsl_m - self.ground_amsl_m
        return Point(north_m=north_m, east_m=east_m, height_m=height_m)

    def to_fix(self, point: Point) -> Fix:
        latitude_deg, longitude_deg, _ = pymap3d.ned2geodetic(
            point.north_m, point.east_m, 0, *self._origin
        )
        return Fix(float(latitude_deg), float(longitude_deg), self.ground_amsl_m + point.height_m)

    @property
    def _origin(self) -> tuple[float, float, float]:
        return self.home.latitude_deg, self.home.longitude_deg, self.ground_amsl_m
