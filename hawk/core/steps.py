"""Steps: each is one packet's worth of intent, in absolute terms."""

from typing import Annotated, Literal

from pydantic import Field

from hawk.core.calls import Record
from hawk.core.geometry import Point


class Arm(Record):
    step: Literal["arm"] = "arm"


class Disarm(Record):
    step: Literal["disarm"] = "disarm"


class Takeoff(Record):
    step: Literal["takeoff"] = "takeoff"
    height_m: float


class Land(Record):
    step: Literal["land"] = "land"


class Hold(Record):
    """A change to Hold mode. It ends a take-off or a landing, but does not stop a move."""

    step: Literal["hold"] = "hold"


class Brake(Record):
    """The empty reposition, which stops a move or a turn."""

    step: Literal["brake"] = "brake"


class Reposition(Record):
    step: Literal["reposition"] = "reposition"
    start: Point
    target: Point
    heading_deg: float
    speed_m_s: float
    # This leg's share of an ordered turn, positive to the right.
    turn_deg: float = 0.0
    homeward: bool = False

    @property
    def length_m(self) -> float:
        return self.start.distance_m(self.target)


Step = Annotated[
    Arm | Disarm | Takeoff | Land | Hold | Brake | Reposition, Field(discriminator="step")
]
