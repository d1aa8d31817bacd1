import pytest

from hawk.core.calls import (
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
from hawk.safety.negation import first_negated


def go(direction):
    return Move(direction=direction, distance_m=2)


def turn(side):
    return Yaw(direction=side, degrees=90)


HEIGHT, FACE = SetHeight(height_m=4), Face(heading_deg=90)


@pytest.mark.parametrize(
    ("text", "call"),
    [
        ("don't land yet", Land()),
        ("DON\N{RIGHT SINGLE QUOTATION MARK}T LAND", Land()),
        ("dont put her down", Land()),
        ("No. Land.", Land()),
        ("I can't see anywhere to land", Land()),
        ("go up instead of landing", Land()),
        ("cancel the landing", Land()),
        ("it's too early to land", Land()),
        ("skip the landing", Land()),
        ("going left is not allowed, go right", go("left")),
        ("left is wrong", go("left")),
        ("don't go up, down, left", go("left")),
        ("don't climb, turn left, or go back", turn("left")),
        ("nobody told you to land", Land()),
        ("don't go, all right, go left", go("left")),
        ("don't go up right now, go left", go("right")),
        ("no need to come home", ReturnHome()),
        ("never take off", Takeoff()),
        ("don't go left", go("left")),
        ("don't go left", go("right")),
        ("don't go left", Creep(direction="left")),
        ("Don't. Go left.", go("left")),
        ("do not, whatever happens,\ngo left", go("left")),
        ("don't go left, right or up", go("right")),
        ("don't go left, or right", go("right")),
        ("don't go left go right", go("right")),
        ("go left two metres, actually don't go left", go("left")),
        ("go left two metres, actually don't", go("left")),
        ("go left two metres but not yet", go("left")),
        ("go left two metres, never mind", go("left")),
        ("left, no, right", go("left")),
        ("left, no, right, scratch that, up", go("right")),
        ("anywhere but forward", go("forward")),
        ("avoid going back", go("back")),
        ("go north, not east", go("north_east")),
        ("not northeast, go south", go("north_east")),
        ("don't come any closer", go("forward")),
        ("don't climb", HEIGHT),
        ("don't go left", HEIGHT),
        ("don't turn, go left", turn("left")),
        ("turn left, not right", turn("right")),
        ("go east without turning", FACE),
    ],
)
def test_negated(text, call):
    assert first_negated([call], text) == call


@pytest.mark.parametrize(
    ("text", "call"),
    [
        ("put her on the ground", Land()),
        ("another notch towards the nose, you know", go("forward")),
        ("don't land", Hold()),
        ("I don't know where we are", Status()),
        ("don't go left, go right", go("right")),
        ("don't go left, creep right", Creep(direction="right")),
        ("left, no, right", go("right")),
        ("left, no, right, scratch that, up", go("up")),
        ("No, go left instead", go("left")),
        ("go left, not right, please.", go("left")),
        ("go left but don't climb", go("left")),
        ("going left is not allowed, go right", go("right")),
        ("go left without turning", go("left")),
        ("not south, go northeast", go("north_east")),
        ("left two metres, no, make it three", go("left")),
        ("left three metres, not 2.", go("left")),
        ("I can't see her, come closer", go("back")),
        ("why don't we back off", go("back")),
        ("don't land, climb to four metres", HEIGHT),
        ("turn left, not right", turn("left")),
        ("don't land, face east", FACE),
    ],
)
def test_not_negated(text, call):
    assert first_negated([call], text) is None


def test_the_first_negated_call_of_a_plan_is_named():
    plan = [Hold(), go("up"), go("left"), Land()]
    assert first_negated(plan, "go up, but not left, and don't land") == go("left")
