"""Telemetry about the aircraft's condition. A builder returns None when it has nothing to say."""

import math

from hawk_sitl.autopilot import Autopilot
from hawk_sitl.modes import ENCODINGS
from hawk_sitl.navigator import Leg
from hawk_sitl.notices import Notice
from hawk_sitl.wire import Message, mavlink

# SYS_STATUS bits that never change, as recorded: inertial sensors, compass, barometer, battery.
_PRESENT = 0x0200400F
_HEALTHY = 0x0320883F
_GPS = 1 << 5
_POSITION_CONTROL = 1 << 14
_RC_RECEIVER = 1 << 16
_LOGGING = 1 << 24
_ARMABLE = 1 << 28

# ESTIMATOR_STATUS flags, as recorded.
_ESTIMATOR_BOOTING = 229
_ESTIMATOR_AT_REST = 1023
_ESTIMATOR_FLYING = 895
_ESTIMATOR_DEAD_RECKONING = 869
_ESTIMATOR_NO_POSITION = 101

_CAPABILITIES = 59647
_OFFICIAL_RELEASE = 255
_TEXT_CHUNK = 50
_UNKNOWN_U16 = 65535


def boot_ms(autopilot: Autopilot) -> int:
    return round(autopilot.now_s * 1e3) % 2**32


def boot_us(autopilot: Autopilot) -> int:
    return round(autopilot.now_s * 1e6)


def heartbeat(autopilot: Autopilot) -> Message:
    if autopilot.pilot.kill_engaged:
        status = mavlink.MAV_STATE_FLIGHT_TERMINATION
    elif autopilot.armed:
        status = mavlink.MAV_STATE_CRITICAL if autopilot.in_failsafe else mavlink.MAV_STATE_ACTIVE
    else:
        status = mavlink.MAV_STATE_STANDBY if autopilot.armable else mavlink.MAV_STATE_UNINIT
    encoding = ENCODINGS[autopilot.mode]
    return mavlink.MAVLink_heartbeat_message(
        type=mavlink.MAV_TYPE_QUADROTOR,
        autopilot=mavlink.MAV_AUTOPILOT_PX4,
        base_mode=encoding.base_mode | (mavlink.MAV_MODE_FLAG_SAFETY_ARMED * autopilot.armed),
        custom_mode=encoding.custom_mode,
        system_status=status,
        mavlink_version=3,
    )


def current_mode(autopilot: Autopilot) -> Message:
    actual, intended = ENCODINGS[autopilot.mode], ENCODINGS[autopilot.intended]
    return mavlink.MAVLink_current_mode_message(
        actual.standard_mode, actual.custom_mode, intended.custom_mode
    )


def extended_sys_state(autopilot: Autopilot) -> Message:
    leg = autopilot.navigator.target.leg if autopilot.navigator.target else None
    if autopilot.ground.landed:
        state = mavlink.MAV_LANDED_STATE_ON_GROUND
    elif leg is Leg.LAUNCH:
        state = mavlink.MAV_LANDED_STATE_TAKEOFF
    elif leg is Leg.TOUCH_DOWN:
        state = mavlink.MAV_LANDED_STATE_LANDING
    else:
        state = mavlink.MAV_LANDED_STATE_IN_AIR
    return mavlink.MAVLink_extended_sys_state_message(vtol_state=0, landed_state=state)


def sys_status(autopilot: Autopilot) -> Message:
    gps, pilot, battery = autopilot.gps, autopilot.pilot, autopilot.battery
    present = (
        _PRESENT | _GPS * (autopilot.booted and gps.reported_healthy) | _LOGGING * autopilot.armed
    )
    healthy = (
        _HEALTHY
        | _POSITION_CONTROL * (autopilot.booted and gps.position_valid)
        | _RC_RECEIVER * pilot.connected
        | _ARMABLE * autopilot.armable
    )
    return mavlink.MAVLink_sys_status_message(
        onboard_control_sensors_present=present | _RC_RECEIVER * pilot.ever_heard,
        onboard_control_sensors_enabled=present | _RC_RECEIVER,
        onboard_control_sensors_health=healthy,
        load=140,
        voltage_battery=round(battery.voltage_v * 1000),
        current_battery=round(battery.current_a * 100),
        battery_remaining=round(battery.remaining * 100),
        drop_rate_comm=0,
        errors_comm=0,
        errors_count1=0,
        errors_count2=0,
        errors_count3=0,
        errors_count4=0,
    )


def battery_status(autopilot: Autopilot) -> Message:
    battery = autopilot.battery
    return mavlink.MAVLink_battery_status_message(
        id=0,
        battery_function=mavlink.MAV_BATTERY_FUNCTION_ALL,
        type=mavlink.MAV_BATTERY_TYPE_LIPO,
        temperature=32767,  # unknown
        voltages=[round(battery.voltage_v * 1000), *[_UNKNOWN_U16] * 9],
        current_battery=round(battery.current_a * 100),
        current_consumed=round(battery.consumed_mah),
        energy_consumed=-1,
        battery_remaining=round(battery.remaining * 100),
        charge_state=battery.charge,
    )


def estimator_status(autopilot: Autopilot) -> Message:
    gps = autopilot.gps
    if not autopilot.booted:
        flags = _ESTIMATOR_BOOTING
    elif gps.position_valid:
        flags = _ESTIMATOR_FLYING if autopilot.armed else _ESTIMATOR_AT_REST
    else:
        flags = _ESTIMATOR_DEAD_RECKONING if gps.reported_healthy else _ESTIMATOR_NO_POSITION
    return mavlink.MAVLink_estimator_status_message(
        time_usec=boot_us(autopilot),
        flags=flags,
        vel_ratio=0.08,
        pos_horiz_ratio=0.02,
        pos_vert_ratio=0.04,
        mag_ratio=0.08,
        hagl_ratio=0.04,
        tas_ratio=math.nan,
        pos_horiz_accuracy=0.29 if gps.position_valid else 5.0,
        pos_vert_accuracy=0.3,
    )


def rc_channels(autopilot: Autopilot) -> Message | None:
    pilot = autopilot.pilot
    if not (pilot.has_channels and pilot.connected) or pilot.failed:
        return None
    pulses_us = pilot.channels_us()
    unused = [_UNKNOWN_U16] * (18 - len(pulses_us))
    return mavlink.MAVLink_rc_channels_message(
        boot_ms(autopilot), len(pulses_us), *pulses_us, *unused, rssi=254
    )


def servo_output_raw(autopilot: Autopilot) -> Message:
    running = autopilot.armed and not autopilot.pilot.kill_engaged
    motor_us = (1490 if autopilot.ground.has_lift else 1000) if running else 900
    return mavlink.MAVLink_servo_output_raw_message(
        boot_us(autopilot) % 2**32, 0, *[motor_us] * 4, *[900] * 12
    )


def mission_current(_: Autopilot) -> Message:
    return mavlink.MAVLink_mission_current_message(0, _UNKNOWN_U16, 1, 2)


def vibration(autopilot: Autopilot) -> Message:
    level = 1.4 * autopilot.armed
    return mavlink.MAVLink_vibration_message(boot_us(autopilot), 0, 0.1, level, 0, 0, 0)


def ping(autopilot: Autopilot) -> Message:
    return mavlink.MAVLink_ping_message(boot_us(autopilot), int(autopilot.now_s // 10), 0, 0)


def autopilot_version(autopilot: Autopilot) -> Message:
    major, minor = autopilot.firmware
    version = major << 24 | minor << 16 | _OFFICIAL_RELEASE
    return mavlink.MAVLink_autopilot_version_message(
        capabilities=_CAPABILITIES,
        flight_sw_version=version,
        middleware_sw_version=version,
        os_sw_version=0,
        board_version=1,
        flight_custom_version=[0] * 8,
        middleware_custom_version=[0] * 8,
        os_custom_version=[0] * 8,
        vendor_id=0,
        product_id=0,
        uid=int.from_bytes(b"HAWKSITL"),
    )


def status_texts(notice: Notice, text_id: int) -> list[Message]:
    """In chunks, with PX4's closing tab. A chunk that is not full marks the end."""
    text = f"{notice.text}\t".encode()
    return [
        mavlink.MAVLink_statustext_message(
            notice.severity, text[start : start + _TEXT_CHUNK], text_id, start // _TEXT_CHUNK
        )
        for start in range(0, len(text) + 1, _TEXT_CHUNK)
    ]
