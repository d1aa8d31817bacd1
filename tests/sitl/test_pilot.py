"""The pilot's switch, sticks and kill switch, by method and over MAVLink."""

import pytest
from pytest import approx

from .station import (
    ACCEPTED,
    MODES,
    NAN,
    TEMPORARILY_REJECTED,
    Station,
    custom_mode,
    mavlink,
    results,
)

RC_RECEIVER = 1 << 16


def push(station, seconds, pitch=0, throttle=500):
    for _ in range(round(seconds * 20)):
        station.send(mavlink.MAVLink_manual_control_message(1, pitch, 0, throttle, 0, 0))
        station.run(0.05)


def override(station, seconds, throttle_us=1500, switch_us=1200):
    pulses_us = [1500, 1500, throttle_us, 1500, switch_us, 0, 0, 0]
    for _ in range(round(seconds * 20)):
        station.send(mavlink.MAVLink_rc_channels_override_message(1, 1, *pulses_us))
        station.run(0.05)


@pytest.mark.parametrize("mode", sorted(MODES.keys() - {"offboard"}))
@pytest.mark.parametrize("how", ["long", "int", "set_mode", "switch"])
def test_any_station_can_select_any_mode(mode, how):
    station = Station()
    station.codec.srcSystem = 255
    if how == "long":
        station.set_mode(mode)
    elif how == "int":
        fields = (1, 1, 0, 176, 0, 0, 1, *MODES[mode], NAN, 0, 0, NAN)
        station.send(mavlink.MAVLink_command_int_message(*fields))
    elif how == "set_mode":
        assert results(station.send(mavlink.MAVLink_set_mode_message(1, 1, custom_mode(mode))))
    else:
        station.vehicle.select_mode(mode)
    assert station.truth.mode == mode
    assert station.next("HEARTBEAT").custom_mode == custom_mode(mode)


@pytest.mark.parametrize("mode", ["hold", "land"])
def test_moving_the_sticks_takes_over(mode):
    station = Station().hover()
    station.set_mode(mode)
    station.vehicle.move_sticks()
    assert station.truth.mode == "position"
    assert "Pilot took over using sticks" in station.texts()
    assert station.next("HEARTBEAT").base_mode == 209
    assert station.run(10)[-1].height_m == approx(2.5, abs=0.1)


@pytest.mark.parametrize(("after_s", "mode"), [(0.2, "position"), (0.5, "hold")])
def test_hold_selected_too_soon_after_the_sticks_bounces_back(after_s, mode):
    station = Station().hover()
    station.vehicle.move_sticks()
    station.run(after_s)
    station.vehicle.select_mode("hold")
    assert station.run(1)[-1].mode == mode


def test_sticks_fly_a_velocity_whatever_the_heading():
    station = Station(heading_deg=120).hover()
    station.vehicle.fly_sticks(1, -2, 0.5)
    station.run(10)
    report = station.next("GLOBAL_POSITION_INT")
    assert (report.vx, report.vy, report.vz) == approx((100, -200, -50), abs=2)
    station.vehicle.fly_sticks(0, 0, 0)
    assert station.run(6)[-1].speed_m_s < 0.02


def test_a_small_step_of_a_stick_takes_over_and_a_slow_ramp_does_not():
    stepped, ramped = Station().hover(), Station().hover()
    push(stepped, 1)
    push(stepped, 0.05, pitch=100)
    for pitch in range(0, 800, 20):
        push(ramped, 0.1, pitch=pitch)
    assert (stepped.truth.mode, ramped.truth.mode) == ("position", "hold")


def test_takeover_can_be_switched_off():
    station = Station().hover()
    station.set_parameter("COM_RC_OVERRIDE", 0)
    station.vehicle.move_sticks()
    assert station.run(1)[-1].mode == "hold"


def test_joystick_input_that_stops_is_a_loss():
    station = Station().hover()
    push(station, 1)
    assert station.until(lambda truth: truth.failsafe) == approx(0.6, abs=0.15)


def test_there_is_no_transmitter_until_one_is_connected():
    station = Station()
    assert station.rates_hz()["RC_CHANNELS"] == 0
    assert not station.last("SYS_STATUS").onboard_control_sensors_present & RC_RECEIVER
    station.vehicle.set_transmitter()
    assert station.rates_hz()["RC_CHANNELS"] == approx(5, abs=0.1)
    assert station.last("RC_CHANNELS").chancount == station.read_parameter("RC_CHAN_CNT") == 8
    status = station.last("SYS_STATUS")
    assert (
        status.onboard_control_sensors_present & status.onboard_control_sensors_health & RC_RECEIVER
    )


@pytest.mark.parametrize(
    ("switch", "value"),
    [("position", 2), ("hold", 4), ("land", 11), ("return", 5), ("altitude", 1), ("stabilized", 8)],
)
def test_channels_decode_by_the_parameters_as_px4_would(switch, value):
    station = Station()
    station.vehicle.set_transmitter(throttle=0.25, switch=switch)
    channels = station.next("RC_CHANNELS")

    def position(mapping):
        channel = station.read_parameter(mapping)
        low, high = (station.read_parameter(f"RC{channel}_{end}") for end in ("MIN", "MAX"))
        return (getattr(channels, f"chan{channel}_raw") - low) / (high - low) * 2 - 1

    slot = int(((position("RC_MAP_FLTMODE") + 1.05) * 6 + 1 / 6) / 2.1 + 1 / 6) + 1
    assert station.read_parameter(f"COM_FLTMODE{slot}") == value
    assert position("RC_MAP_THROTTLE") == -0.5
    assert station.truth.mode == switch


def test_a_takeover_with_the_throttle_low_sinks_to_the_ground():
    station = Station()
    station.vehicle.set_transmitter(throttle=0)
    station.hover()
    station.vehicle.select_mode("position")
    assert station.until(lambda truth: truth.on_ground) < 3


def test_centring_the_throttle_in_flight_is_a_takeover():
    station = Station()
    station.vehicle.set_transmitter(throttle=0)
    station.hover()
    station.vehicle.set_transmitter(throttle=0.5)
    assert station.truth.mode == "position"


def test_the_switch_acts_only_when_it_moves():
    station = Station().hover(6)
    override(station, 1)
    override(station, 0.5, switch_us=1370)
    assert station.truth.mode == "land"
    station.set_mode("hold")
    override(station, 2, switch_us=1370)
    assert station.truth.mode == "hold"


def test_after_a_landing_the_mode_is_hold_and_the_switch_is_not():
    station = Station()
    station.vehicle.set_transmitter()
    station.hover()
    station.vehicle.select_mode("land")
    pulse_us = station.next("RC_CHANNELS").chan5_raw
    station.until(lambda truth: not truth.armed)
    assert (station.truth.mode, station.next("RC_CHANNELS").chan5_raw) == ("hold", pulse_us)


@pytest.mark.parametrize(
    ("throttle", "switch", "reason"),
    [(0.9, "position", "throttle above center"), (0.5, "stabilized", "high throttle")],
)
def test_a_raised_throttle_prevents_arming_in_a_stick_mode(throttle, switch, reason):
    station = Station()
    station.vehicle.set_transmitter(throttle, switch)
    assert station.arm() == [TEMPORARILY_REJECTED]
    assert f"Arming denied: {reason}" in station.texts()


def test_the_kill_switch_drops_it_and_shows_until_released():
    station = Station().hover()
    station.vehicle.kill(True)
    assert station.next("HEARTBEAT").system_status == 8
    assert station.run(1)[-1].on_ground
    assert station.truth.armed
    station.until(lambda truth: not truth.armed, within_s=4)
    assert (station.status(), station.arm()) == (8, [TEMPORARILY_REJECTED])
    station.vehicle.kill(False)
    assert (station.status(), station.arm()) == (3, [ACCEPTED])


def test_a_brief_kill_is_survived():
    station = Station().hover(9)
    station.vehicle.kill(True)
    station.run(0.2)
    station.vehicle.kill(False)
    assert station.run(15)[-1].height_m == approx(9, abs=0.1)


@pytest.mark.parametrize(
    "misuse",
    [
        lambda vehicle: vehicle.select_mode("hover"),
        lambda vehicle: vehicle.set_transmitter(throttle=2),
        lambda vehicle: vehicle.set_transmitter(switch="mission"),
        lambda vehicle: vehicle.fly_sticks(NAN, 0, 0),
        lambda vehicle: vehicle.fail("motor"),
        lambda vehicle: vehicle.step(-1),
        lambda vehicle: type(vehicle)(firmware=(1, 13)),
    ],
)
def test_a_mistake_in_a_test_script_is_an_error(misuse):
    with pytest.raises(ValueError):
        misuse(Station().vehicle)
