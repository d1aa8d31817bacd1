"""Streams, requests, parameters and bad input."""

import math
import random

import pytest
from pymavlink.dialects.v10 import common as mavlink1
from pytest import approx

from .station import (
    ACCEPTED,
    DENIED,
    FAILED,
    KEEP,
    NAN,
    TEMPORARILY_REJECTED,
    UNSUPPORTED,
    Station,
    custom_mode,
    mavlink,
    parameter_value,
)

NORMAL_HZ = {
    "GLOBAL_POSITION_INT": 5,
    "GPS_RAW_INT": 5,
    "EXTENDED_SYS_STATE": 1,
    "SYS_STATUS": 1,
    "POSITION_TARGET_GLOBAL_INT": 1,
    "LOCAL_POSITION_NED": 1,
    "ALTITUDE": 1,
    "CURRENT_MODE": 0.5,
    "BATTERY_STATUS": 0.5,
    "HOME_POSITION": 0.5,
    "ESTIMATOR_STATUS": 0.5,
    "ATTITUDE": 15,
    "ATTITUDE_QUATERNION": 10,
    "VFR_HUD": 4,
}
UNUSED = (29, 30, 31, 32, 36, 49, 62, 65, 74, 83, 85, 141, 231, 241, 265, 290, 291, 380, 12901)
ARM = mavlink.MAVLink_command_long_message(1, 1, 400, 0, 1, *[0] * 6)


@pytest.mark.parametrize(("cap_bytes_s", "scale"), [(None, 1), (1200, 0.42)])
def test_stock_rates(cap_bytes_s, scale):
    rates_hz = Station(rate_cap_bytes_s=cap_bytes_s).hover().rates_hz(100)
    assert rates_hz["HEARTBEAT"] == 1
    for name, rate_hz in NORMAL_HZ.items():
        assert rates_hz[name] == approx(rate_hz * scale, rel=0.08), name


def test_under_the_cap_a_rate_arrives_only_once_other_streams_are_off():
    station = Station(rate_cap_bytes_s=1200).hover()
    assert station.command(511, 33, 200_000) == [ACCEPTED]
    assert station.rates_hz()["GLOBAL_POSITION_INT"] == approx(2.1, abs=0.15)
    for message_id in UNUSED:
        assert station.command(511, message_id, -1) == [ACCEPTED]
    rates_hz = station.rates_hz()
    assert (rates_hz["GLOBAL_POSITION_INT"], rates_hz["ATTITUDE"]) == approx((5, 0), abs=0.1)
    assert station.bytes_heard / 20 < 1200


def test_an_interval_of_zero_restores_the_default():
    station = Station()
    station.command(511, 245, 200_000)
    assert station.rates_hz()["EXTENDED_SYS_STATE"] == approx(5, abs=0.1)
    station.command(511, 245, 0)
    assert station.rates_hz()["EXTENDED_SYS_STATE"] == approx(1, abs=0.1)


def test_a_brief_mode_shows_in_current_mode_and_not_in_the_heartbeat():
    station = Station().hover()
    assert station.command(511, 0, 250_000) == [FAILED]
    station.command(511, 436, 250_000)
    assert station.rates_hz()["CURRENT_MODE"] == approx(2, abs=0.1)
    assert station.next("HEARTBEAT").base_mode == 157
    station.set_mode("position")
    station.run(0.3)
    station.set_mode("hold")
    station.run(2)
    assert custom_mode("position") in {m.custom_mode for m in station.heard["CURRENT_MODE"]}
    assert {beat.custom_mode for beat in station.heard["HEARTBEAT"]} == {custom_mode("hold")}


def test_version_1_14_has_no_current_mode():
    station = Station(firmware=(1, 14))
    assert station.request("AUTOPILOT_VERSION").flight_sw_version == 0x010E00FF
    assert station.command(511, 436, 250_000) == [FAILED]
    assert station.command(512, 436) == [DENIED]
    assert station.rates_hz()["CURRENT_MODE"] == 0


def test_health_appears_at_the_end_of_booting():
    station = Station(boot_s=5)
    assert not station.last("SYS_STATUS").onboard_control_sensors_health & 1 << 28
    assert station.request("HOME_POSITION") is None
    station.run(5)
    status = station.last("SYS_STATUS")
    assert status.onboard_control_sensors_present == 0x0200402F
    assert status.onboard_control_sensors_enabled == 0x0201402F
    assert status.onboard_control_sensors_health == 0x1320C83F
    assert station.request("HOME_POSITION").latitude == approx(47.39774e7, abs=100)


def test_acks_go_to_the_sender_and_a_refused_mode_is_first_accepted():
    station = Station().hover()
    station.codec.srcSystem, station.codec.srcComponent = 42, 7
    assert station.set_mode("offboard") == [ACCEPTED, TEMPORARILY_REJECTED]
    assert station.command(31010) == [UNSUPPORTED]
    ack = station.last("COMMAND_ACK")
    assert (ack.command, ack.target_system, ack.target_component) == (31010, 42, 7)


def test_a_command_for_another_aircraft_is_ignored():
    station = Station()
    assert station.send(mavlink.MAVLink_command_long_message(2, 1, 400, 0, 1, *[0] * 6)) == []
    assert not station.truth.armed


def test_text_waits_for_a_ground_station_and_comes_in_chunks():
    station = Station()
    station.beating = False
    station.run(3)
    station.set_mode("land")
    station.arm()
    station.run(2)
    assert station.heard["STATUSTEXT"] == []
    station.beating = True
    station.run(1)
    assert [
        (chunk.severity, chunk.chunk_seq, chunk.text) for chunk in station.heard["STATUSTEXT"]
    ] == [
        (2, 0, "Arming denied: Resolve system health failures firs"),
        (2, 1, "t\t"),
    ]


def test_timesync_answers_on_the_clock_of_the_telemetry():
    station = Station(wait_s=7)
    (reply,) = station.send(mavlink.MAVLink_timesync_message(0, 123456789))
    assert (reply.tc1, reply.ts1) == (7_000_000_000, 123456789)
    assert station.request("GLOBAL_POSITION_INT").time_boot_ms == 7000
    assert station.send(mavlink.MAVLink_timesync_message(5, 6)) == []


def test_a_ping_is_answered_and_an_answer_is_not():
    station = Station()
    (reply,) = station.send(mavlink.MAVLink_ping_message(99, 3, 0, 0))
    assert (reply.time_usec, reply.seq, reply.target_system) == (99, 3, 245)
    assert station.send(mavlink.MAVLink_ping_message(99, 3, 1, 1)) == []


@pytest.mark.parametrize(
    ("firmware", "name", "value"),
    [
        ((1, 17), "RTL_RETURN_ALT", 30.0),
        ((1, 17), "NAV_RCL_ACT", 2),
        ((1, 17), "COM_POSCTL_NAVL", None),
        ((1, 17), "NO_SUCH_NAME", None),
        ((1, 16), "COM_FLTT_LOW_ACT", 3),
        ((1, 16), "MPC_YAWRAUTO_MAX", 45.0),
        ((1, 14), "COM_ARM_BAT_MIN", None),
        ((1, 18), "COM_RC_OVERRIDE", None),
        ((1, 18), "MAN_OVERRIDE_SPD", 1.0),
    ],
)
def test_parameters_by_firmware(firmware, name, value):
    read = Station(firmware=firmware).read_parameter(name)
    assert (read, type(read)) == (value, type(value))


def test_an_integer_travels_as_its_bytes():
    station = Station()
    assert station.set_parameter("COM_FLTMODE6", -1) == station.read_parameter("COM_FLTMODE6") == -1
    station.set_parameter("COM_LOW_BAT_ACT", 2)
    assert 0 < station.last("PARAM_VALUE").param_value < 1e-44


def test_a_wrong_type_or_a_nan_changes_nothing():
    station = Station()
    assert station.set_parameter("RTL_RETURN_ALT", 6) is None
    assert station.set_parameter("RTL_RETURN_ALT", NAN) == 30


def test_the_whole_list_can_be_downloaded_and_reread_by_index():
    station = Station()
    station.send(mavlink.MAVLink_param_request_list_message(1, 1))
    station.run(2)
    listed = list(station.heard["PARAM_VALUE"])
    assert [value.param_index for value in listed] == list(range(listed[0].param_count))
    (again,) = station.send(mavlink.MAVLink_param_request_read_message(1, 1, b"", 9))
    assert (again.param_id, parameter_value(again)) == (
        listed[9].param_id,
        parameter_value(listed[9]),
    )


@pytest.mark.parametrize("seed", range(20))
def test_a_command_gets_through_straight_after_noise(seed):
    station = Station()
    station.vehicle.receive(random.Random(seed).randbytes(2000) + b"\xfd\xff\0")
    station.send(ARM)
    assert station.truth.armed


def test_a_frame_may_arrive_in_pieces_or_as_mavlink_1():
    station = Station()
    for byte in ARM.pack(station.codec):
        station.vehicle.receive(bytes([byte]))
    assert station.truth.armed
    disarm = mavlink1.MAVLink_command_long_message(1, 1, 400, 0, *[0] * 7)
    station.vehicle.receive(disarm.pack(mavlink1.MAVLink(None, 255, 0)))
    assert not station.truth.armed


@pytest.mark.parametrize("seed", range(10))
def test_absurd_values_never_break_the_model(seed):
    rng = random.Random(seed)
    station = Station(seed, wander=True).hover()
    station.send(mavlink.MAVLink_param_request_list_message(1, 1))
    station.run(2)
    parameters = {value.param_id: parameter_value(value) for value in station.heard["PARAM_VALUE"]}
    floats = [NAN, math.inf, -3e38, 3e38, 9e5, -1.0, 0.0, 1e-30, 1.0, 3.0, 4.0, 33.0, 495.0]
    integers = [-(2**31), -1, 0, 1, 2, 3, 5, 473977430, KEEP]
    for _ in range(300):
        command = rng.choice([20, 21, 22, 34, 176, 178, 192, 192, 400, 511, 512])
        station.command(command, *rng.choices(floats, k=7))
        fields = (*rng.choices(floats, k=4), *rng.choices(integers, k=2), rng.choice(floats))
        station.send(mavlink.MAVLink_command_int_message(1, 1, 0, command, 0, 0, *fields))
        name = rng.choice(list(parameters))
        station.set_parameter(
            name, rng.choice(integers if type(parameters[name]) is int else floats)
        )
        pulses_us = rng.choices([0, 1, 1500, 2000, 65534], k=8)
        station.send(mavlink.MAVLink_rc_channels_override_message(1, 1, *pulses_us))
        station.arm()
        station.run(0.2)
    assert math.isfinite(station.truth.speed_m_s)
    assert station.next("HEARTBEAT").autopilot == mavlink.MAV_AUTOPILOT_PX4
