"""DO_REPOSITION's fields, the states that obey it, and its ACKs, as measured on PX4."""

import math

import pytest
from pytest import approx

from .station import (
    ACCEPTED,
    DENIED,
    IN_AIR,
    NAN,
    TEMPORARILY_REJECTED,
    UNSUPPORTED,
    Station,
    turn_deg,
)


def in_state(name, **options):
    station = Station(**options)
    if name == "takeoff":
        station.arm()
        station.take_off(9)
        station.until(lambda truth: truth.height_m > 1)
        return station
    station.hover(9)
    if name == "orbit":
        station.command(34, 2, 1)
    else:
        station.set_mode(name)
    station.run(1)
    return station


def test_in_hold_it_moves_although_the_ack_says_unsupported():
    station = Station().hover()
    assert station.reposition(3, -4, 4, yaw=0) == [UNSUPPORTED]
    assert station.echo() == approx((3, -4, 4), abs=0.02)
    end = station.run(15)[-1]
    assert (end.north_m, end.east_m, end.height_m) == approx((3, -4, 4), abs=0.05)


@pytest.mark.parametrize("state", ["takeoff", "land", "return", "position", "orbit"])
def test_outside_hold_only_the_mode_flag_makes_it_act(state):
    station = in_state(state)
    assert station.reposition(0, 6, 5, yaw=0) == [UNSUPPORTED]
    path = station.run(2)
    assert {truth.mode for truth in path} == {state}
    assert path[-1].east_m < 3
    assert station.reposition(0, 6, 5, yaw=0, flag=1) == [ACCEPTED]
    end = station.run(15)[-1]
    assert end.mode == "hold"
    assert (end.east_m, end.height_m) == approx((6, 5), abs=0.1)


@pytest.mark.parametrize(
    ("firmware", "later_s", "ends_m"), [((1, 17), 0.2, 3), ((1, 17), 1, 0), ((1, 18), 0.2, 0)]
)
def test_an_ignored_target_is_flown_if_hold_follows_soon(firmware, later_s, ends_m):
    station = in_state("land", firmware=firmware)
    station.reposition(3, 0, 9)
    station.run(later_s)
    station.set_mode("hold")
    assert station.run(10)[-1].north_m == approx(ends_m, abs=0.1)


def test_a_target_sent_just_before_takeoff_ends_is_flown():
    station = in_state("takeoff")
    station.until(lambda truth: truth.height_m > 8.1)
    station.reposition(3, 0, 9)
    assert station.truth.mode == "takeoff"
    assert station.run(10)[-1].north_m == approx(3, abs=0.1)


def test_version_1_18_acknowledges_honestly():
    station = Station(firmware=(1, 18)).hover()
    assert station.reposition(3, 0, 2.5) == [ACCEPTED]
    assert station.set_mode("offboard") == [TEMPORARILY_REJECTED]
    assert station.set_mode("land") == [ACCEPTED]
    assert station.reposition(3, 0, 2.5) == [DENIED]


def test_it_lifts_an_armed_aircraft_off_the_ground():
    station = Station()
    station.arm()
    station.run(1.5)
    station.reposition(0, 0, 3)
    assert station.until(lambda _: station.landed_state() == IN_AIR) == approx(0.9, abs=0.2)
    assert station.run(10)[-1].height_m == approx(3, abs=0.2)


def test_disarmed_it_is_accepted_and_forgotten():
    station = Station()
    assert station.reposition(0, 0, 3, flag=1) == [ACCEPTED]
    station.arm()
    assert all(truth.on_ground for truth in station.run(8))


def test_yaw_is_in_radians():
    station = Station().hover()
    station.reposition(yaw=90)
    assert station.run(7)[-1].heading_deg == approx(117, abs=1)


@pytest.mark.parametrize(("east_m", "heading_deg"), [(5, 90), (1, 0)])
def test_without_a_yaw_it_turns_to_face_a_distant_target(east_m, heading_deg):
    station = Station().hover()
    station.reposition(0, east_m, 2.5)
    assert turn_deg(station.run(8)[-1].heading_deg, heading_deg) == approx(0, abs=7)


def test_altitude_is_above_sea_level_whatever_the_frame():
    station = Station().hover(3)
    station.reposition(0, 0, 5 - station.ground_amsl_m, frame=6)
    assert station.run(2)[-1].height_m == approx(1, abs=0.5)


def test_coordinates_cast_from_nan_fly_away():
    station = Station().hover()
    assert station.reposition(xy=(-(2**31), -(2**31)), flag=1) == [ACCEPTED]
    end = station.run(4)[-1]
    assert end.east_m < -8.9
    assert turn_deg(end.heading_deg, -97) == approx(0, abs=5)
    assert station.request("POSITION_TARGET_GLOBAL_INT").lat_int == -(2**31)


def test_yaw_alone_keeps_the_place_and_replaces_the_altitude():
    station = Station().hover()
    station.reposition(5, 0, 6, yaw=0)
    height_m = station.run(1.5)[-1].height_m
    station.reposition(yaw=1)
    assert station.echo() == approx((5, 0, height_m), abs=0.02)
    assert height_m < 4


def test_the_echoed_yaw_is_mid_turn():
    station = Station().hover()
    station.reposition(yaw=math.radians(90))
    station.run(2)
    assert 30 < math.degrees(station.request("POSITION_TARGET_GLOBAL_INT").yaw) < 60


def test_the_echo_is_silent_in_position_and_forgets_the_old_target():
    station = Station().hover()
    station.reposition(15, 0, 2.5, yaw=0, speed=1)
    station.run(2)
    station.set_mode("position")
    assert station.rates_hz(5)["POSITION_TARGET_GLOBAL_INT"] == 0
    station.set_mode("hold")
    assert station.echo()[0] == approx(station.truth.north_m, abs=0.05)


def test_an_empty_one_moves_the_echo_to_the_braking_point():
    station = Station().hover()
    station.reposition(10, 0, 2.5, yaw=0, speed=1)
    north_m = station.run(3)[-1].north_m
    station.reposition()
    assert station.echo() == approx((north_m + 0.77, 0, 2.5), abs=0.03)
    assert station.run(8)[-1].north_m == approx(station.echo()[0], abs=0.03)


@pytest.mark.parametrize(
    ("command", "acks"),
    [((176, 129, 4, 3), [ACCEPTED, ACCEPTED]), ((193, 0), [UNSUPPORTED])],
    ids=["hold", "pause"],
)
def test_neither_hold_nor_pause_stops_a_move(command, acks):
    station = Station().hover()
    station.reposition(5, 0, 2.5, yaw=0)
    station.run(1)
    assert station.command(*command) == acks
    assert station.run(10)[-1].north_m == approx(5, abs=0.1)


def test_a_duplicate_after_the_stop_starts_the_move_again():
    station = Station().hover()
    station.reposition(5, 0, 2.5, yaw=0, speed=1)
    station.run(2)
    station.reposition()
    station.run(2)
    station.reposition(5, 0, 2.5, yaw=0, speed=1)
    assert station.run(10)[-1].north_m == approx(5, abs=0.1)


def test_it_also_works_as_a_command_long():
    station = Station().hover()
    station.command(192, -1, 0, NAN, 0, NAN, NAN, station.ground_amsl_m + 4)
    assert station.echo() == approx((0, 0, 4), abs=0.02)


def test_a_target_outside_the_fence_is_accepted_and_not_flown():
    station = Station().hover()
    station.set_parameter("GF_MAX_HOR_DIST", 8.0)
    assert station.reposition(9, 0, 2.5, flag=1) == [ACCEPTED]
    assert station.run(3)[-1].north_m == approx(0, abs=0.02)
    assert "Reposition is outside geofence" in station.texts()
