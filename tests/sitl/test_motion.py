"""Speeds, stopping distances and wander, against figures measured on PX4 v1.17 SITL."""

import math
import statistics

import pytest
from pytest import approx

from .station import DT_S, Station, turn_deg


def furthest_m(start, path):
    return max(math.hypot(at.north_m - start.north_m, at.east_m - start.east_m) for at in path)


@pytest.mark.parametrize(
    ("distance_m", "speed", "peak_m_s", "each_second_m"),
    [
        (1, -1, 0.6, [0.24, 0.58, 0.67, 0.78, 0.91]),
        (3, -1, 1.4, [0.27, 1.66, 2.32, 2.77]),
        (5, -1, 2.1, [0.4, 2.1, 3.5, 3.9, 4.3, 4.6, 4.8, 5.0]),
        (3, 1, 0.9, [0.29, 1.24, 2.11, 2.70, 2.97]),
    ],
)
def test_move_profiles(distance_m, speed, peak_m_s, each_second_m):
    station = Station().hover()
    station.reposition(distance_m, 0, 2.5, yaw=0, speed=speed)
    path = station.run(len(each_second_m))
    assert [truth.north_m for truth in path[19::20]] == approx(each_second_m, abs=0.4)
    assert max(truth.speed_m_s for truth in path) == approx(peak_m_s, abs=0.2)


def test_a_speed_lasts_for_one_move_and_does_not_slow_a_climb():
    station = Station().hover()
    station.reposition(3, 0, 2.5, yaw=0, speed=0.3)
    assert max(truth.speed_m_s for truth in station.run(20)) == approx(0.3, abs=0.02)
    station.reposition(3, 0, 5.5, yaw=0, speed=0.3)
    assert max(truth.speed_m_s for truth in station.run(12)) == approx(1.2, abs=0.1)
    station.reposition(0, 0, 5.5, yaw=0)
    assert max(truth.speed_m_s for truth in station.run(5)) == approx(1.4, abs=0.15)


@pytest.mark.parametrize(
    ("distance_m", "speed", "after_s", "measured_m"),
    [
        (5, 0.5, 1, 0.46),
        (5, 1, 1, 0.99),
        (5, 1, 2.5, 0.84),
        (5, 1.5, 1, 1.45),
        (5, 1.5, 2, 1.37),
        (5, -1, 1.05, 2.9),
        (5, -1, 2, 2.03),
        (15, 5, 3.5, 4.36),
    ],
)
def test_it_stops_no_better_than_px4(distance_m, speed, after_s, measured_m):
    overruns_m = []
    for seed in range(9):
        station = Station(seed, wander=True).hover()
        station.reposition(distance_m, 0, 2.5, yaw=0, speed=speed)
        start = station.run(after_s)[-1]
        station.reposition()
        overruns_m.append(furthest_m(start, station.run(6)))
    assert 0.85 * measured_m < statistics.median(overruns_m) < 1.15 * measured_m + 0.1


def test_a_stop_while_accelerating_overruns_and_comes_back():
    station = Station().hover()
    station.reposition(5, 0, 2.5, yaw=0)
    station.run(1.05)
    station.reposition()
    path = station.run(10)
    assert max(truth.north_m for truth in path) - path[-1].north_m == approx(2, abs=0.3)


@pytest.mark.parametrize(("limit_m_s", "after_s", "overrun_m"), [(3.0, 0.9, 2.5), (1.0, 1.2, 0.6)])
def test_a_stopped_climb_overruns_and_comes_back(limit_m_s, after_s, overrun_m):
    station = Station().hover()
    station.set_parameter("MPC_Z_V_AUTO_UP", limit_m_s)
    station.reposition(0, 0, 7.5)
    height_m = station.run(after_s)[-1].height_m
    station.reposition()
    path = station.run(12)
    assert max(truth.height_m for truth in path) - height_m == approx(overrun_m, abs=0.15)
    assert path[-1].height_m == approx(height_m, abs=0.05)


@pytest.mark.parametrize(("mode", "overrun_m"), [("land", 2.3), ("position", 2.1)])
def test_a_takeover_at_speed_travels_on(mode, overrun_m):
    station = Station().hover(5)
    station.reposition(5, 0, 5, yaw=0)
    start = station.run(2)[-1]
    station.set_mode(mode)
    assert furthest_m(start, station.run(6)) == approx(overrun_m, abs=0.35)


@pytest.mark.parametrize(
    ("asked_deg", "turned_deg", "takes_s"),
    [
        (90, 90, 3.4),
        (-90, -90, 3.4),
        (179, 179, 5.2),
        (181, -179, 5.2),
        (270, -90, 3.4),
        (360, 0, 0),
    ],
)
def test_turns_go_the_short_way(asked_deg, turned_deg, takes_s):
    station = Station(heading_deg=30).hover()
    station.reposition(yaw=math.radians(30 + asked_deg))
    turned = [turn_deg(30, truth.heading_deg) for truth in station.run(8)]
    assert turned[-1] == approx(turned_deg, abs=0.5)
    assert all(so_far * turned_deg >= 0 for so_far in turned)
    assert sum(abs(so_far - turned_deg) > 5 for so_far in turned) * DT_S == approx(takes_s, abs=0.2)


def test_a_stopped_turn_runs_on_and_stays_there():
    station = Station().hover()
    station.reposition(yaw=2.97)
    heading_deg = station.run(1.3)[-1].heading_deg
    station.reposition()
    assert station.run(5)[-1].heading_deg - heading_deg == approx(22, abs=2)


def test_a_hover_wanders_by_about_half_a_metre():
    path = [at for seed in range(5) for at in Station(seed, wander=True).hover().run(30)]
    errors_m = [math.hypot(truth.north_m, truth.east_m) for truth in path]
    assert statistics.median(errors_m) == approx(0.28, abs=0.05)
    assert 0.5 < max(errors_m) < 0.75
    assert statistics.median(truth.speed_m_s for truth in path) == approx(0.24, abs=0.05)
    assert 0.15 < max(abs(truth.height_m - 2.5) for truth in path) < 0.3


@pytest.mark.parametrize(("firmware", "moves"), [((1, 17), True), ((1, 16), False)])
def test_home_altitude_jumps_in_flight_while_sea_level_altitude_stays_true(firmware, moves):
    station = Station(wander=True, firmware=firmware).hover()
    station.run(100)
    errors_m = [
        (report.relative_alt - report.alt) / 1000 + station.ground_amsl_m
        for report in station.heard["GLOBAL_POSITION_INT"]
    ]
    homes = {home.altitude for home in station.heard["HOME_POSITION"]}
    assert (18 <= len(homes) <= 48) == (max(map(abs, errors_m)) > 1) == moves
    assert all(-1.91 < error_m < 1.51 for error_m in errors_m)
    station.run(15)
    station.rates_hz(30)
    assert len({home.altitude for home in station.heard["HOME_POSITION"]}) == 1


def test_shifting_home_changes_only_the_relative_altitude():
    station = Station().hover()
    station.vehicle.shift_home_altitude(1.5)
    report = station.next("GLOBAL_POSITION_INT")
    assert report.relative_alt / 1000 == approx(1, abs=0.02)
    assert report.alt / 1000 - station.ground_amsl_m == approx(2.5, abs=0.02)
    assert station.next("HOME_POSITION").altitude - station.origin.altitude == 1500


def test_a_seed_fixes_every_byte():
    def flight(seed):
        vehicle = Station(seed, wander=True).hover().vehicle
        return vehicle.step(10)

    assert flight(1) == flight(1) != flight(2)


@pytest.mark.parametrize("dt_s", [0.005, 0.02, 0.3, 3])
def test_the_length_of_a_step_hardly_matters(dt_s):
    coarse, other = Station().hover(), Station().hover()
    for station in (coarse, other):
        station.reposition(5, 0, 4, yaw=2)
    coarse.run(3)
    for _ in range(round(3 / dt_s)):
        other.vehicle.step(dt_s)
    assert other.truth.north_m == approx(coarse.truth.north_m, abs=0.1)
    assert other.truth.heading_deg == approx(coarse.truth.heading_deg, abs=3)
