"""Seeded orders as a pilot words them, each with the calls that it means."""

import random
from dataclasses import dataclass

from hawk.core import spoken
from hawk.core.calls import (
    Call,
    Creep,
    Face,
    Hold,
    Land,
    Move,
    ReturnHome,
    SetHeight,
    Status,
    Takeoff,
    Yaw,
)

_HEADINGS_DEG = {"north": 0, "east": 90, "south": 180, "west": 270}


@dataclass(frozen=True)
class Said:
    text: str
    calls: tuple[Call, ...]


TAKE_OFF = Said("Hawk, take off.", (Takeoff(),))


def orders(count: int, seed: int) -> list[Said]:
    """Every form comes up in turn, with its amounts and directions drawn at random."""
    chance = random.Random(seed)
    found: list[Said] = []
    while len(found) < count:
        forms = _forms(chance)
        chance.shuffle(forms)
        found += forms
    return found[:count]


def _forms(chance: random.Random) -> list[Said]:
    def move(wording: str, *directions: str) -> Said:
        way, distance_m = chance.choice(directions), chance.choice((1, 2, 3, 4, 5, 1.5, 2.5))
        text = wording.format(way=way, far=spoken.counted(distance_m, "metre"))
        return Said(text, (Move.model_validate({"direction": way, "distance_m": distance_m}),))

    def yaw(wording: str) -> Said:
        way, degrees = chance.choice(("left", "right")), chance.choice((15, 20, 30, 45, 60, 90))
        text = wording.format(way=way, far=spoken.counted(degrees, "degree"))
        return Said(text, (Yaw.model_validate({"direction": way, "degrees": degrees}),))

    level = ("forward", "back", "left", "right")
    height_m, point = chance.randint(2, 9), chance.choice(list(_HEADINGS_DEG))
    height, creep = spoken.counted(height_m, "metre"), chance.choice(level)
    first, second = move("Go {way} {far}", "up", "forward"), yaw("turn {way} {far}")
    return [
        TAKE_OFF,
        Said(f"Hawk, take off to {height}.", (Takeoff(height_m=height_m),)),
        move("Go {way} {far}.", *level),
        move("Go {way} {far}.", "up", "down"),
        move("Hawk, go {way} {far}.", *level),
        move("Move {way} {far}.", *level),
        move("Fly {way} {far}.", *_HEADINGS_DEG),
        move("{far} {way}.", "forward", "back", "up", "down"),
        yaw("Turn {way} {far}."),
        yaw("Turn {far} to the {way}."),
        yaw("Yaw {way} {far}."),
        Said(f"Face {point}.", (Face(heading_deg=_HEADINGS_DEG[point]),)),
        Said(f"Climb to {height}.", (SetHeight(height_m=height_m),)),
        Said(f"Creep {creep}.", (Creep.model_validate({"direction": creep}),)),
        Said(f"{first.text}, then {second.text}.", first.calls + second.calls),
        Said("Hawk, land.", (Land(),)),
        Said("Land.", (Land(),)),
        Said("Return home.", (ReturnHome(),)),
        Said(chance.choice(("Hawk, status.", "Status report.")), (Status(),)),
        Said(chance.choice(("Hawk, stop.", "Hold position.")), (Hold(),)),
    ]
