import math
from types import SimpleNamespace

import pytest

from hawk.core import calls, steps
from hawk.core.events import Refused, Said, Sent
from hawk.core.geometry import Point
from hawk.replay.expectations import misses
from hawk.replay.scenario import Expectation

NOW = {
    "control": "hawk",
    "mode": "hold",
    "armed": True,
    "position": Point(north_m=3, east_m=-1, height_m=2.5),
    "heading_deg": 355,
}
EVENTS = [
    *(Sent.model_construct(call=calls.Hold(), step=steps.Brake()) for _ in range(2)),
    Refused.model_construct(rule="max_move"),
    Said.model_construct(text="Holding position."),
]


def missed(expect, **changes):
    return list(misses(Expectation(**expect), EVENTS, SimpleNamespace(**NOW | changes)))


@pytest.mark.parametrize(
    ("key", "true", "false"),
    [
        ("sent", ["brake"], []),
        ("sent", ["brake"], ["brake", "brake"]),
        ("refused", "max_move", "ceiling"),
        ("said", "holding", "landing"),
        ("control", "hawk", "pilot"),
        ("mode", "hold", "land"),
        ("armed", True, False),
        ("north_m", 3.7, 0),
        ("east_m", -1.7, -1.9),
        ("height_m", 3.2, 3.4),
        ("heading_deg", 4, 6),
    ],
)
def test_each_expectation_can_be_met_and_missed(key, true, false):
    assert missed({key: true}) == []
    [miss] = missed({key: false})
    assert miss.startswith(key)


def test_an_unknown_place_or_heading_is_a_miss():
    assert len(missed({"north_m": 0, "heading_deg": 0}, position=None, heading_deg=math.nan)) == 2
