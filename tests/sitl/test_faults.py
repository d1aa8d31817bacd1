"""What each fault does to a hovering aircraft, as a station beyond the radio sees it."""

import statistics

import pytest
from pytest import approx

from hawk_sitl import Radio, World

from .station import UNSUPPORTED, Station, custom_mode, mavlink


def in_world(*faults, height_m=2.5, **options):
    """A station whose `vehicle` is a World."""
    station = Station(**options)
    if height_m:
        station.hover(height_m)
    station.vehicle = World(station.vehicle, Radio(1))
    station.heard.clear()
    for fault in faults:
        station.vehicle.apply(fault)
    return station


def barometer_height_m(report):
    return 44330.8 * (1 - (report.press_abs / 1013.25) ** (1 / 5.256))


def test_a_clear_world_sends_what_the_vehicle_alone_would():
    direct, through = Station(3, wander=True).hover(), in_world(seed=3, wander=True)
    assert direct.vehicle.step(2) == through.vehicle.step(2)


def test_a_timed_fault_strikes_inside_a_long_step():
    stepped, leapt = in_world(), in_world()
    for station in (stepped, leapt):
        station.vehicle.at(1, "switch land")
    assert [truth.mode for truth in stepped.run(3)].count("hold") == 19
    leapt.vehicle.step(3)
    assert leapt.truth.height_m == approx(stepped.truth.height_m)


def test_a_command_works_with_its_ack_dropped():
    station = in_world("drop_acks")
    assert station.reposition(3, 0, 2.5) == []
    assert station.truth.target[:3] == approx((3, 0, 2.5), abs=0.02)
    station.vehicle.apply("clear")
    assert station.reposition() == [UNSUPPORTED]


def test_a_delay_holds_the_command_and_then_its_ack():
    station = in_world("delay s=0.5")
    station.land()
    assert station.until(lambda truth: truth.mode == "land") == approx(0.5)
    assert station.until(lambda _: station.heard["COMMAND_ACK"]) == approx(0.5)


def test_a_late_duplicate_restarts_a_stopped_move():
    station = in_world("duplicate share=1 s=2")
    station.reposition(5, 0, 2.5, speed=1)
    station.vehicle.apply("clear")
    station.run(1)
    station.reposition()
    assert station.truth.target.north_m < 2
    assert station.run(1.1)[-1].target.north_m == approx(5, abs=0.02)


def test_the_cap_also_scales_the_streams():
    station = in_world("cap")
    assert station.rates_hz()["GLOBAL_POSITION_INT"] == approx(2.1, abs=0.2)
    assert station.bytes_heard / 20 <= 1200
    station.vehicle.apply("clear")
    assert station.rates_hz()["GLOBAL_POSITION_INT"] == approx(5, abs=0.1)


def test_nothing_passes_while_unplugged():
    station = in_world("unplug s=2")
    station.land()
    station.run(1.9)
    assert (station.truth.mode, dict(station.heard)) == ("hold", {})
    assert station.next("HEARTBEAT").custom_mode == custom_mode("hold")


def test_a_flick_shows_in_current_mode_and_ends_the_move():
    station = in_world()
    station.command(511, mavlink.MAVLINK_MSG_ID_CURRENT_MODE, 250_000)
    station.reposition(5, 0, 2.5)
    station.vehicle.apply("flick position")
    assert [truth.mode for truth in station.run(1)] == ["position"] * 5 + ["hold"] * 15
    assert custom_mode("position") in [m.custom_mode for m in station.heard["CURRENT_MODE"]]
    assert station.truth.target.north_m < 1


def test_a_takeover_with_the_throttle_low_sinks():
    station = in_world("throttle low")
    assert station.run(2)[-1].mode == "hold"
    station.vehicle.apply("switch position")
    assert station.run(5)[-1].on_ground


def test_sticks_are_released_after_their_time():
    end = in_world("sticks east_m_s=2 s=4").run(10)[-1]
    assert (end.mode, end.speed_m_s) == ("position", approx(0, abs=0.02))
    assert 4 < end.east_m < 8


def test_kill_is_in_the_truth():
    assert [truth.killed for truth in in_world("kill s=0.1").run(0.2)] == [True] + [False] * 3


@pytest.mark.parametrize(
    ("fault", "mode", "by"),
    [
        ("clear", "hold", "itself"),
        ("switch land", "land", "pilot"),
        ("sticks", "position", "pilot"),
        ("station_mode position", "position", 255),
        ("failsafe rc", "return", "failsafe"),
        ("failsafe gps", "land", "failsafe"),
    ],
)
def test_the_truth_says_who_changed_the_mode(fault, mode, by):
    station = in_world(fault, height_m=8)
    assert (station.run(6)[-1].mode, station.truth.mode_changed_by) == (mode, by)
    station.set_mode("altitude")
    assert station.truth.mode_changed_by == 245


def test_a_second_station_beats_and_cancels_a_landing():
    station = in_world("switch land", "station_move north_m=3 up_m=1")
    assert station.run(3)[-1].mode == "hold"
    assert station.truth.target[:3] == approx((3, 0, 3.5), abs=0.1)
    assert [beat.get_srcSystem() for beat in station.heard["HEARTBEAT"]].count(255) == 3


def test_a_low_battery_warns_and_a_critical_one_acts():
    station = in_world("battery percent=12")
    assert not station.run(1)[-1].failsafe
    assert "Low battery" in station.texts()
    report = station.request("BATTERY_STATUS")
    assert (report.battery_remaining, report.charge_state) == (12, 2)
    station.vehicle.apply("battery percent=6")
    assert station.run(1)[-1].failsafe


def test_the_geofence_failsafe_ends_a_move_and_outlasts_its_cause():
    station = in_world()
    station.reposition(10, 0, 2.5, speed=1)
    crossed_m = station.run(3)[-1].north_m
    station.vehicle.apply("failsafe geofence s=1")
    assert station.run(10)[-1].north_m == approx(crossed_m, abs=0.1)
    assert (station.truth.mode, station.status()) == ("hold", 5)


def test_the_gps_failsafe_clears_itself():
    station = in_world("failsafe gps s=7", height_m=6)
    assert station.run(6)[-1].failsafe
    end = station.run(2)[-1]
    assert (end.mode, end.failsafe, end.mode_changed_by) == ("hold", False, "itself")


@pytest.mark.parametrize(("reference", "true_m"), [(1, 2), (0, 6)])
def test_the_gps_slide_moves_the_aircraft_only_if_gps_is_the_reference(reference, true_m):
    station = in_world(f"param EKF2_HGT_REF={reference}", "gps_slide m=4 s=10", height_m=6)
    end, ground_m = station.run(13)[-1], station.ground_amsl_m
    gps = station.last("GPS_RAW_INT")
    assert (end.height_m, end.estimated_height_m) == approx((true_m, 6), abs=0.1)
    assert station.last("GLOBAL_POSITION_INT").alt / 1000 - ground_m == approx(6, abs=0.1)
    assert (gps.alt / 1000 - ground_m, gps.v_acc) == (approx(true_m + 4, abs=0.1), 300)
    assert barometer_height_m(station.last("SCALED_PRESSURE")) - ground_m == approx(true_m, abs=0.1)


def test_the_gps_slide_flies_a_low_aircraft_into_the_ground():
    station = in_world("gps_slide")
    assert station.until(lambda truth: truth.on_ground) == approx(6.3, abs=0.3)
    assert station.truth.estimated_height_m == approx(2.5, abs=0.1)


def test_sensor_noise_is_as_recorded():
    station = in_world(height_m=0, wander=True)
    station.run(120)
    altitudes_m = [report.alt / 1000 for report in station.heard["GPS_RAW_INT"]]
    pressures_hpa = [report.press_abs for report in station.heard["SCALED_PRESSURE"]]
    assert statistics.stdev(altitudes_m) == approx(0.48, abs=0.06)
    assert statistics.stdev(pressures_hpa) == approx(0.01, abs=0.002)
    assert statistics.mean(pressures_hpa) == approx(955.8, abs=0.05)


def test_a_breeze_sways_the_aircraft_and_a_gale_blows_it_downwind():
    station = in_world("wind m_s=8 from_deg=270")
    assert 0.3 < max(abs(truth.east_m) for truth in station.run(20)) < 0.6
    station.vehicle.apply("wind m_s=14")
    assert station.run(12)[-1].east_m > 15
    station.vehicle.apply("wind m_s=0")
    assert station.run(20)[-1].east_m == approx(0, abs=0.2)


def test_a_reboot_resets_the_clock_the_streams_and_the_state_but_not_parameters():
    station = in_world("param RTL_RETURN_ALT=6")
    station.command(511, mavlink.MAVLINK_MSG_ID_ATTITUDE, -1)
    station.vehicle.apply("reboot s=2")
    station.heard.clear()
    assert station.arm() == []
    end = station.run(2)[-1]
    assert (dict(station.heard), end.armed, end.on_ground) == ({}, False, True)
    assert station.next("ATTITUDE").time_boot_ms == 50
    assert station.next("GLOBAL_POSITION_INT").relative_alt == 0
    assert station.read_parameter("RTL_RETURN_ALT") == 6
    assert station.hover().truth.height_m == approx(2.5, abs=0.1)


def test_a_second_vehicle_flies_by_itself_and_ignores_our_commands():
    station = in_world("second_vehicle id=7 flying")
    station.land()
    station.run(15)
    other = station.vehicle.second_vehicle.truth
    assert (station.truth.armed, other.mode, other.east_m) == (False, "hold", approx(30, abs=1))
    assert other.height_m == approx(2.5, abs=0.5)
    assert {m.get_srcSystem() for m in station.heard["GLOBAL_POSITION_INT"]} == {1, 7}


@pytest.mark.parametrize("minor", range(14, 19))
def test_the_version_names_the_firmware(minor):
    version = Station(firmware=(1, minor)).request("AUTOPILOT_VERSION").flight_sw_version
    assert (version >> 24, version >> 16 & 255) == (1, minor)
