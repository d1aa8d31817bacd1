"""Watchkeeping: each concern is called out once, and again only after it has clearly passed."""

import pytest

from hawk.core.state import Control
from hawk.safety.watch import HeightWitnesses, LinkQuality, Watch
from tests.safety.situations import LIMITS, hovering

GOOD_LINK = LinkQuality(radio_margin_db=30, answered=1)
QUIET, RAISED, PASSED = None, True, False


def follow(concern, story):
    """Each line of the story is a situation, a link, and what is then said of the concern."""
    watch = Watch()
    for now, link, said in story:
        expected = [] if said is QUIET else [(concern, said)]
        assert watch.changes(now, link, LIMITS) == expected, (now, link)


def test_the_battery_is_low_at_25_percent_and_until_it_reads_35():
    story = [
        (None, QUIET),
        (26, QUIET),
        (25, RAISED),
        (24, QUIET),
        (None, QUIET),
        (34, QUIET),
        (20, QUIET),
        (35, PASSED),
        (26, QUIET),
        (10, RAISED),
    ]

    follow("low_battery", [(hovering(battery_percent=p), GOOD_LINK, said) for p, said in story])


@pytest.mark.parametrize(
    "story",
    [
        [(10, None, QUIET), (9.9, None, RAISED), (13.9, None, QUIET), (14, None, PASSED)],
        [(None, 0.55, QUIET), (None, 0.54, RAISED), (None, 0.84, QUIET), (None, 0.85, PASSED)],
        [(5, 1, RAISED), (30, 0.3, QUIET), (5, 1, QUIET), (30, 1, PASSED), (30, 0.3, RAISED)],
        [(None, None, QUIET)],
    ],
    ids=["radio", "pings", "both must recover", "neither is known"],
)
def test_the_link_is_weak_by_the_radios_margin_or_by_lost_pings(story):
    follow("weak_link", [(hovering(), LinkQuality(db, pings), said) for db, pings, said in story])


def test_doubt_about_the_height_is_called_out_and_so_is_its_end():
    story = [(False, QUIET), (True, RAISED), (True, QUIET), (False, PASSED), (False, QUIET)]

    follow("height_in_doubt", [(hovering(height_in_doubt=d), GOOD_LINK, s) for d, s in story])


DRIFTS = {
    "radius": [
        (hovering(21), QUIET),
        (hovering(21.01), RAISED),
        (hovering(20.01), QUIET),
        (hovering(23), QUIET),
        (hovering(20), PASSED),
    ],
    "ceiling": [
        (hovering(height_m=11), QUIET),
        (hovering(height_m=11.01), RAISED),
        (hovering(height_m=10.01), QUIET),
        (hovering(height_m=10), PASSED),
    ],
    "flown there by the pilot": [
        (hovering(50, control=Control.PILOT), QUIET),
        (hovering(50), RAISED),
    ],
    "landed outside": [
        (hovering(25), RAISED),
        (hovering(25, airborne=False), PASSED),
        (hovering(25, airborne=False), QUIET),
    ],
    "no position": [(hovering(position=None), QUIET)],
}


@pytest.mark.parametrize("name", DRIFTS)
def test_drift_is_called_out_a_metre_outside_the_envelope(name):
    follow("outside_envelope", [(now, GOOD_LINK, said) for now, said in DRIFTS[name]])


def test_one_concern_does_not_hide_or_repeat_another():
    watch, flat, weak = Watch(), hovering(battery_percent=20), LinkQuality(5, 1)

    assert watch.changes(flat, weak, LIMITS) == [("low_battery", True), ("weak_link", True)]
    assert watch.changes(flat, GOOD_LINK, LIMITS) == [("weak_link", False)]
    assert watch.changes(flat, GOOD_LINK, LIMITS) == []


def doubts(witnesses, slides_m, armed=True, climb_m=0):
    """Whether the height is in doubt after each reading. GPS reads 30 m high to begin with."""
    found = []
    for slide_m in slides_m:
        witnesses.compare(130 + climb_m + slide_m, 100 + climb_m, armed)
        found.append(witnesses.in_doubt)
    return found


@pytest.fixture
def witnesses():
    on_the_ground = HeightWitnesses()
    assert doubts(on_the_ground, [0] * 5, armed=False) == [False] * 5
    return on_the_ground


def test_a_climb_that_both_sensors_see_raises_no_doubt(witnesses):
    assert doubts(witnesses, [0] * 5, climb_m=8) == [False] * 5


@pytest.mark.parametrize("sign", [1, -1])
def test_doubt_begins_beyond_two_metres_and_ends_at_one(witnesses, sign):
    settled = [doubts(witnesses, [sign * m] * 5)[-1] for m in (2, 2.01, 1.01, 1, 2)]

    assert settled == [False, True, True, False, False]


def test_it_takes_three_readings_in_five_to_raise_a_doubt(witnesses):
    assert doubts(witnesses, [50, 50, 0, 0, 0]) == [False] * 5
    assert doubts(witnesses, [0, 0, 4, 4, 4]) == [False, False, False, False, True]


def test_disarming_ends_the_doubt_and_the_next_flight_starts_afresh(witnesses):
    assert doubts(witnesses, [4] * 5)[-1] is True
    assert doubts(witnesses, [4], armed=False) == [False]
    assert doubts(witnesses, [4] * 5) == [False] * 5


def test_started_in_flight_the_first_five_readings_are_the_baseline():
    late = HeightWitnesses()

    assert doubts(late, [9, 9, 0, 0, 0]) == [False] * 5
    assert doubts(late, [4, 4, 4]) == [False, False, True]


def test_started_in_flight_a_slide_straight_after_the_baseline_is_seen():
    assert doubts(HeightWitnesses(), [0, 0, 0, 4, 4, 4]) == [False] * 5 + [True]
