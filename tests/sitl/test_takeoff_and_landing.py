"""Arming, take-off, landing and Return. Expected figures were measured on PX4 v1.17 SITL."""

import pytest
from pytest import approx

from .station import (
    ACCEPTED,
    IN_AIR,
    LANDING,
    ON_GROUND,
    TAKING_OFF,
    TEMPORARILY_REJECTED,
    Station,
    turn_deg,
)


def launching(height_m=2.5):
    station = Station()
    station.arm()
    station.take_off(height_m)
    return station


def test_arming_is_refused_with_a_reason_until_booted():
    station = Station(boot_s=6)
    assert station.status() == 0
    assert station.arm() == [TEMPORARILY_REJECTED]
    assert "Arming denied: Resolve system health failures first" in station.texts()
    station.run(5)
    assert (station.truth.mode, station.status()) == ("hold", 3)
    assert station.arm() == station.arm() == [ACCEPTED]
    assert station.status() == 4


def test_an_idle_aircraft_disarms_itself():
    station = Station()
    station.arm()
    assert station.echo() is None
    assert station.until(lambda truth: not truth.armed) == approx(11.1, abs=0.2)
    assert "Disarmed by auto preflight disarming" in station.texts()


def test_default_takeoff_reaches_hold_short_and_climbs_on():
    station = Station()
    station.arm()
    assert station.command(22) == [ACCEPTED]
    began_s, target = station.now_s, station.echo()
    assert station.truth.mode == "takeoff"
    assert target == approx((0, 0, 2.5), abs=0.02)
    assert station.until(lambda _: station.landed_state() == TAKING_OFF) == approx(1.8, abs=0.1)
    assert station.truth.on_ground
    station.until(lambda truth: truth.mode == "hold")
    assert station.now_s - began_s == approx(7, abs=0.3)
    assert station.truth.height_m == approx(1.7, abs=0.05)
    assert station.landed_state() == IN_AIR
    assert station.echo() == target
    assert station.run(6)[-1].height_m == approx(2.5, abs=0.1)


@pytest.mark.parametrize(("height_m", "hold_s"), [(1, 4.8), (4, 8), (5, 8.6), (8, 10.6), (9, 12)])
def test_hold_begins_short_of_any_height(height_m, hold_s):
    station = launching(height_m)
    assert station.until(lambda truth: truth.mode == "hold") == approx(hold_s, abs=0.6)
    assert station.truth.height_m == approx(height_m - 0.8, abs=0.06)


def test_a_half_metre_takeoff_reports_in_air_from_the_ground():
    station = launching(0.5)
    station.until(lambda _: station.landed_state() == IN_AIR)
    assert station.truth.on_ground


def test_takeoff_altitude_is_above_sea_level():
    station = launching(2.5 - 489.4)
    assert all(truth.on_ground for truth in station.run(12))
    assert "Already higher than takeoff altitude" in station.texts()
    assert (station.truth.armed, station.truth.mode) == (False, "hold")


@pytest.mark.parametrize(("height_m", "ends_m"), [(float("nan"), 3.7), (2.5, 2.5)])
def test_a_repeated_takeoff_adds_height_unless_it_names_one(height_m, ends_m):
    station = launching(height_m)
    station.until(lambda truth: truth.height_m >= 1.2)
    station.take_off(height_m)
    assert station.landed_state() == IN_AIR
    assert station.run(12)[-1].height_m == approx(ends_m, abs=0.1)


def test_takeoff_from_a_hover_climbs_again():
    station = Station().hover()
    station.take_off()
    assert station.until(lambda truth: truth.mode == "hold") == approx(3.1, abs=0.3)
    assert station.run(8)[-1].height_m == approx(5, abs=0.1)


@pytest.mark.parametrize("mode", ["takeoff", "mission"])
def test_a_mode_chosen_while_disarmed_sticks_and_arming_launches(mode):
    station = Station()
    assert station.take_off() == [ACCEPTED]
    station.set_mode(mode)
    assert (station.run(5)[-1].mode, station.echo()) == (mode, None)
    station.arm()
    assert station.run(12)[-1].height_m > 2


def test_land_chosen_while_disarmed_blocks_arming():
    station = Station()
    assert station.land() == [ACCEPTED]
    assert (station.status(), station.arm()) == (0, [TEMPORARILY_REJECTED])
    station.set_mode("hold")
    assert station.arm() == [ACCEPTED]


@pytest.mark.parametrize("after_s", [0.1, 1, 2, 3.5])
def test_hold_on_the_ground_still_launches(after_s):
    station = launching()
    assert station.run(after_s)[-1].on_ground
    station.set_mode("hold")
    assert station.run(10)[-1].height_m > 2


@pytest.mark.parametrize("after_s", [0.1, 1, 2, 3.5])
def test_land_on_the_ground_calls_the_launch_off(after_s):
    station = launching()
    station.run(after_s)
    station.land()
    assert all(truth.on_ground for truth in station.run(12))
    assert not station.truth.armed


def test_hold_in_the_climb_stops_at_that_height():
    station = launching(5)
    station.until(lambda truth: truth.height_m >= 1.06)
    height_m = station.truth.height_m
    station.set_mode("hold")
    path = station.run(10)
    assert max(truth.height_m for truth in path) - height_m == approx(0.9, abs=0.3)
    assert path[-1].height_m == approx(height_m, abs=0.05)


def test_disarming_is_refused_from_a_second_after_takeoff():
    early, late = launching(), launching()
    early.run(0.8)
    assert (early.disarm(), early.truth.mode) == ([ACCEPTED], "hold")
    late.run(1.2)
    assert (late.disarm(), late.truth.on_ground) == ([TEMPORARILY_REJECTED], True)
    assert "Disarming denied: not landed" in late.texts()


def test_landing_touches_then_notices_then_disarms_into_hold():
    station = Station().hover(2.7)
    assert station.land() == [ACCEPTED]
    assert station.landed_state() == LANDING
    assert station.request("POSITION_TARGET_GLOBAL_INT").alt == 0
    touched_s = station.until(lambda truth: truth.on_ground)
    assert touched_s == approx(5, abs=0.5)
    noticed_s = touched_s + station.until(lambda _: station.landed_state() == ON_GROUND)
    assert noticed_s == approx(8.5, abs=0.3)
    assert station.truth.mode == "land"
    assert station.until(lambda truth: not truth.armed) == approx(2, abs=0.1)
    assert (station.truth.mode, station.echo()) == ("hold", None)


def test_the_mode_after_landing_is_the_last_that_allows_arming():
    station = Station().hover()
    station.set_mode("position")
    station.set_mode("land")
    station.until(lambda truth: not truth.armed)
    assert station.truth.mode == "position"


def test_a_second_flight_has_its_own_home():
    station = Station().hover()
    station.reposition(4, 0, 2.5, yaw=0)
    station.run(12)
    station.land()
    station.until(lambda truth: not truth.armed)
    station.hover()
    station.command(20)
    station.until(lambda truth: not truth.armed)
    assert station.truth.north_m == approx(4, abs=0.1)


def test_forced_disarm_falls_and_reads_on_ground_in_mid_air():
    station = Station().hover(3.5)
    assert station.disarm(force=True) == [ACCEPTED]
    station.until(lambda _: station.landed_state() == ON_GROUND)
    assert station.truth.height_m > 2.5
    assert station.run(1)[-1].on_ground


@pytest.mark.parametrize(
    ("out_m", "return_alt_m", "peak_m"),
    [(1, 30, 2.4), (3, 30, 3.6), (8, 30, 8), (12, 30, 29.8), (12, 6, 5.5)],
)
def test_return_climbs_by_distance_and_lands_at_home(out_m, return_alt_m, peak_m):
    station = Station().hover(2.4)
    station.set_parameter("RTL_RETURN_ALT", float(return_alt_m))
    station.reposition(out_m, 0, 2.4, yaw=0)
    station.run(15)
    assert station.command(20) == [ACCEPTED]
    path = station.run(70)
    assert max(truth.height_m for truth in path) == approx(peak_m, abs=0.4)
    assert {truth.mode for truth in path if truth.armed} == {"return"}
    assert (path[-1].armed, path[-1].mode) == (False, "hold")
    assert path[-1].north_m == approx(0, abs=0.2)
    assert turn_deg(path[-1].heading_deg, 0) == approx(0, abs=2)


def test_the_echo_follows_each_leg_of_return():
    station = Station().hover()
    station.reposition(8, 0, 2.5, yaw=0)
    station.run(20)
    station.command(20)
    assert station.echo() == approx((8, 0, 8), abs=0.05)
    station.until(lambda truth: truth.north_m < 7)
    assert station.echo() == approx((0, 0, 8), abs=0.05)
    station.until(lambda _: station.landed_state() == LANDING)
    assert station.echo() == approx((0, 0, 0), abs=0.05)
