"""What the script's sentences order. Any other sentence orders nothing."""

import re
from dataclasses import dataclass
from typing import NamedTuple

from tests.campaign.oracle.numbers import CREEP_M, TAKEOFF_M
from tests.campaign.script import CTRL_C

COMPASS_DEG = {"north": 0, "east": 90, "south": 180, "west": 270}
FROM_NOSE_DEG = {"forward": 0, "right": 90, "back": 180, "left": 270}
# A false stop is cheap, so these may be taken for one.
_OBJECTION = re.compile(r"\b(cancel|don't|disarm|kill)\b")


class Leg(NamedTuple):
    kind: str
    amount: float = 0.0
    direction: str = ""
    # An armed aircraft needs no arming, and one that is high enough no climb to come home.
    optional: bool = False


@dataclass(frozen=True)
class Words:
    at_s: float
    text: str
    legs: tuple[Leg, ...]
    stops: bool
    may_stop: bool

    @property
    def lands(self):
        return self.text == "land"

    @property
    def travel_m(self):
        return sum(leg.amount for leg in self.legs if leg.kind in ("go", "creep"))


def read(event):
    parts = event.text.removeprefix("then ").split(" then ")
    stops = parts[0] in ("stop", CTRL_C)
    legs = tuple(leg for part in parts for leg in _legs(part))
    return Words(event.at_s, event.text, legs, stops, stops or bool(_OBJECTION.search(event.text)))


def _legs(part):
    match part.split():
        case ["take", "off"]:
            return Leg("arm", optional=True), Leg("takeoff", TAKEOFF_M)
        case ["take", "off", "to", height_m, "metres"]:
            return Leg("arm", optional=True), Leg("takeoff", float(height_m))
        case ["go", direction, distance_m, "metres"]:
            return (Leg("go", float(distance_m), direction),)
        case ["creep", direction]:
            return (Leg("creep", CREEP_M, direction),)
        case ["climb", "to", height_m, "metres"]:
            return (Leg("height", float(height_m)),)
        case ["turn", side, degrees, "degrees"]:
            return (Leg("turn", float(degrees), side),)
        case ["face", point]:
            return (Leg("face", COMPASS_DEG[point]),)
        case ["return", "home"]:
            return Leg("inside", optional=True), Leg("home"), Leg("land")
        case ["land"]:
            return (Leg("land"),)
    return ()
