"""The home position, and the fence that the parameters draw around it."""

from dataclasses import dataclass

from hawk_sitl.airframe import Motion
from hawk_sitl.parameters import Parameters


@dataclass(slots=True)
class Home:
    position_ne_m: complex = 0j
    heading_rad: float = 0.0
    marked_height_m: float = 0.0
    noise_m: float = 0.0

    @property
    def height_m(self) -> float:
        """Where the aircraft believes home is, above the true ground."""
        return self.marked_height_m + self.noise_m

    def mark(self, body: Motion) -> None:
        self.position_ne_m, self.heading_rad = body.position_ne_m, body.heading_rad
        self.marked_height_m, self.noise_m = body.height_m, 0.0

    def outside_fence(
        self, position_ne_m: complex, height_m: float, parameters: Parameters
    ) -> bool:
        """A limit of zero is no limit, and a fence that only warns is no fence."""
        return parameters["GF_ACTION"] > 1 and (
            0 < parameters["GF_MAX_HOR_DIST"] < abs(position_ne_m - self.position_ne_m)
            or 0 < parameters["GF_MAX_VER_DIST"] < height_m - self.height_m
        )
