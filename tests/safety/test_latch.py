"""The latch alone, on sequences of reports that a whole flight seldom produces."""

import pytest

from hawk.core.state import Control, Mode, Phase
from hawk.safety.latch import Latch, Report


class Watched:
    def __init__(self):
        self.latch, self.now_s = Latch(), 0.0

    def see(self, mode, after_s=0.25, late_s=0.0, **changes):
        self.now_s += after_s
        fields = {"heartbeat": True, "armed": True, "killed": False, "failsafe": False}
        fields |= {"on_ground": False, "height_m": 2.5, **changes}
        self.latch.observe(
            Report(mode=mode, made_s=self.now_s - late_s, heard_s=self.now_s, **fields)
        )
        return self.latch.control


@pytest.fixture
def hover():
    watched = Watched()
    assert watched.see(Mode.HOLD) is Control.HAWK
    return watched


@pytest.mark.parametrize(("held_s", "control"), [(0.999, "pilot"), (1, "hawk"), (1.001, "hawk")])
def test_a_handback_takes_one_second(hover, held_s, control):
    hover.see(Mode.POSITION)
    hover.see(Mode.HOLD)

    assert hover.see(Mode.HOLD, held_s) == control


def test_a_handback_needs_a_heartbeat_to_show_that_it_is_no_failsafe(hover):
    hover.see(Mode.POSITION)
    hover.see(Mode.HOLD, heartbeat=False)

    assert hover.see(Mode.HOLD, 2, heartbeat=False) is Control.PILOT
    assert hover.see(Mode.HOLD, failsafe=True) is Control.FAILSAFE
    assert hover.see(Mode.HOLD, 5) is Control.PILOT
    assert hover.see(Mode.HOLD, 5) is Control.PILOT


def test_a_backlog_of_hold_is_no_handback(hover):
    hover.see(Mode.POSITION)
    hover.see(Mode.HOLD, late_s=5)

    assert hover.see(Mode.HOLD, 2, late_s=5) is Control.PILOT


def test_a_failsafe_that_only_current_mode_showed_releases_nothing(hover):
    assert hover.see(Mode.LAND, heartbeat=False, failsafe=True) is Control.FAILSAFE
    hover.see(Mode.HOLD, heartbeat=False)

    assert hover.see(Mode.HOLD, 5) is Control.PILOT


def test_a_take_off_that_resumes_after_a_failsafe_releases_nothing(hover):
    hover.latch.sent_takeoff(2.5, hover.now_s)
    hover.see(Mode.TAKEOFF)
    hover.see(Mode.HOLD, failsafe=True)
    hover.see(Mode.TAKEOFF)
    hover.see(Mode.HOLD)

    assert hover.see(Mode.HOLD, 5) is Control.PILOT


def test_a_land_that_never_took_does_not_explain_a_later_one(hover):
    hover.latch.sent_mode(Mode.LAND, hover.now_s)
    hover.see(Mode.HOLD, 2.1)

    assert hover.see(Mode.LAND) is Control.PILOT


def test_a_land_first_seen_after_an_outage_is_still_hawks(hover):
    hover.latch.sent_mode(Mode.LAND, hover.now_s)

    assert hover.see(Mode.LAND, 10) is Control.HAWK
    assert hover.latch.phase is Phase.LANDING


def test_leaving_land_on_disarming_is_no_takeover(hover):
    hover.latch.sent_mode(Mode.LAND, hover.now_s)
    hover.see(Mode.LAND)

    assert hover.see(Mode.HOLD, heartbeat=False, on_ground=True) is Control.HAWK


@pytest.mark.parametrize(
    ("hawk_armed_in", "seen", "control"),
    [
        (Mode.POSITION, Mode.POSITION, "hawk"),
        (Mode.HOLD, Mode.POSITION, "pilot"),
        (Mode.POSITION, Mode.HOLD, "pilot"),
        (None, Mode.POSITION, "pilot"),
        (None, Mode.HOLD, "hawk"),
    ],
)
def test_the_mode_in_which_hawk_armed_is_no_change(hawk_armed_in, seen, control):
    watched = Watched()
    watched.see(hawk_armed_in or seen, armed=False, on_ground=True)
    if hawk_armed_in:
        watched.latch.sent_arm(hawk_armed_in, watched.now_s)
        watched.see(hawk_armed_in, armed=False, on_ground=True)

    assert watched.see(seen, on_ground=True) == control
