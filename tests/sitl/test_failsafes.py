"""Failsafe sequences, as measured on PX4 v1.17 SITL."""

import math

import pytest
from pytest import approx

from .station import ACCEPTED, TEMPORARILY_REJECTED, Station, custom_mode

GPS = 32


def reported(station):
    """Actual mode, intended mode and system status."""
    names = {custom_mode(name): name for name in ("hold", "land", "return", "position")}
    report = station.request("CURRENT_MODE")
    return names[report.custom_mode], names[report.intended_custom_mode], station.status()


@pytest.mark.parametrize(("action", "mode"), [(2, "land"), (3, "return")])
def test_a_critical_battery_holds_for_five_seconds_then_acts(action, mode):
    station = Station().hover(8)
    station.set_parameter("COM_LOW_BAT_ACT", action)
    station.vehicle.fail("battery")
    station.run(0.1)
    assert reported(station) == ("hold", "hold", 5)
    assert station.until(lambda truth: truth.mode != "hold") == approx(5, abs=0.15)
    assert reported(station) == (mode, "hold", 5)
    assert station.texts()[-5:].count("Failsafe activated: entering Hold for 5 seconds") == 1
    assert station.last("BATTERY_STATUS").battery_remaining == 6
    station.until(lambda truth: not truth.armed)
    assert (station.truth.mode, station.truth.failsafe) == ("hold", False)
    assert station.arm() == [TEMPORARILY_REJECTED]
    station.vehicle.recover("battery")
    assert station.arm() == [ACCEPTED]


def test_the_hardware_default_only_warns():
    station = Station().hover()
    station.set_parameter("COM_LOW_BAT_ACT", 0)
    station.vehicle.fail("battery")
    assert not any(truth.failsafe for truth in station.run(10))
    assert "Critical battery" in station.texts()


def test_a_move_without_the_flag_is_flown_in_the_delay_and_ignored_after_it():
    station = Station().hover(8)
    station.set_parameter("COM_LOW_BAT_ACT", 2)
    station.vehicle.fail("battery")
    station.run(0.5)
    station.reposition(3, 0, 8)
    assert station.run(5)[-1].north_m > 2
    station.reposition(-3, 0, 8)
    assert station.run(3)[-1].north_m > 2
    assert reported(station) == ("land", "hold", 5)


@pytest.mark.parametrize("after_s", [1, 7])
@pytest.mark.parametrize("cancel", ["hold", "goto"])
def test_a_mode_command_cancels_a_failsafe_until_the_next_level(after_s, cancel):
    station = Station().hover(8)
    station.vehicle.fail("battery")
    station.run(after_s)
    if cancel == "hold":
        station.set_mode("hold")
    else:
        station.reposition(0, 0, 8, flag=1)
    station.run(20)
    assert reported(station) == ("hold", "hold", 4)
    station.set_parameter("SIM_BAT_MIN_PCT", 0.0)
    station.until(lambda truth: truth.failsafe)
    assert station.until(lambda truth: truth.mode == "land") == approx(5, abs=0.15)


def test_sticks_take_over_a_failsafe_only_after_its_delay():
    station = Station().hover(8)
    station.vehicle.fail("battery")
    station.run(1)
    station.vehicle.move_sticks()
    station.run(5)
    assert reported(station) == ("return", "hold", 5)
    station.vehicle.move_sticks()
    assert reported(station) == ("position", "position", 4)


def test_a_landing_is_not_turned_into_a_return():
    station = Station().hover(8)
    station.land()
    station.vehicle.fail("battery")
    assert {truth.mode for truth in station.run(8)} == {"land"}


def test_the_battery_drains_to_half_and_stops():
    station = Station().hover()
    assert station.last("SYS_STATUS").battery_remaining == 99
    station.set_parameter("SIM_BAT_DRAIN", 60.0)
    station.run(60)
    assert station.last("SYS_STATUS").battery_remaining == 50


@pytest.mark.parametrize("transmitter", [True, False])
def test_a_brief_loss_of_rc_still_ends_in_return(transmitter):
    station = Station().hover()
    if transmitter:
        station.vehicle.set_transmitter()
    station.vehicle.fail("rc")
    assert station.until(lambda truth: truth.failsafe) == approx(0.6, abs=0.1)
    assert station.rates_hz(1.5)["RC_CHANNELS"] == 0
    station.vehicle.recover("rc")
    assert station.until(lambda truth: truth.mode == "return") == approx(3.5, abs=0.15)
    assert bool(station.heard["RC_CHANNELS"]) == transmitter


def test_rc_loss_can_be_excused_in_hold():
    station = Station().hover()
    station.set_parameter("COM_RCL_EXCEPT", 2)
    station.vehicle.fail("rc")
    assert not any(truth.failsafe for truth in station.run(10))


def test_without_gps_it_descends_adrift_and_refuses_hold():
    station = Station(wander=True).hover(9)
    station.vehicle.fail("gps")
    assert station.request("GPS_RAW_INT").fix_type == 0
    assert station.until(lambda truth: truth.mode == "land") == approx(5.2, abs=0.1)
    assert (reported(station), station.echo()) == (("land", "hold", 5), None)
    assert station.set_mode("hold") == [ACCEPTED, TEMPORARILY_REJECTED]
    assert station.reposition(0, 0, 9, flag=1) == [TEMPORARILY_REJECTED]
    assert "Switching to Hold is currently not available" in station.texts()
    healthy_s = station.until(
        lambda _: not station.request("SYS_STATUS").onboard_control_sensors_present & GPS
    )
    assert healthy_s == approx(4, abs=0.3)
    end = station.run(4)[-1]
    assert end.height_m == approx(4, abs=0.5)
    assert math.hypot(end.north_m, end.east_m) > 3


def test_when_gps_returns_it_goes_back_to_hold_by_itself():
    station = Station().hover(9)
    station.vehicle.fail("gps")
    station.run(8)
    station.vehicle.recover("gps")
    height_m = station.run(0.1)[-1].height_m
    assert reported(station) == ("hold", "hold", 4)
    assert station.run(10)[-1].height_m == approx(height_m, abs=0.1)


def test_a_silent_station_changes_nothing_by_default():
    station = Station().hover()
    station.reposition(5, 0, 2.5)
    station.beating = False
    assert station.run(30)[-1].north_m == approx(5, abs=0.05)
    assert reported(station) == ("hold", "hold", 4)


def test_a_silent_station_can_be_made_to_start_a_return():
    station = Station().hover(8)
    station.set_parameter("NAV_DLL_ACT", 2)
    station.beating = False
    assert station.until(lambda truth: truth.failsafe) == approx(12.5, abs=1)
    station.beating = True
    assert station.until(lambda truth: truth.mode == "return") == approx(5, abs=0.15)


def test_crossing_the_fence_holds_and_a_reposition_brings_it_back():
    station = Station().hover()
    station.set_parameter("GF_MAX_HOR_DIST", 8.0)
    station.vehicle.fly_sticks(1.5, 0, 0)
    station.until(lambda truth: truth.north_m > 8.1)
    station.vehicle.fly_sticks(0, 0, 0)
    assert reported(station) == ("hold", "position", 5)
    station.reposition(5, 0, 2.5, yaw=0)
    assert station.run(12)[-1].north_m == approx(5, abs=0.1)
    assert station.truth.failsafe
