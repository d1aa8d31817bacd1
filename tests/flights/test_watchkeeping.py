"""The preflight before a take-off, and the call-outs in flight."""

import asyncio
import random

import pytest
from pytest import approx

from hawk.core.events import Checked
from tests.flights.virtual import story

DISAGREE = "GPS and the barometer disagree. Watch the height yourself."


def results(rig):
    checked = [event for event in rig.events if isinstance(event, Checked)][-1]
    return {finding.parameter or finding.check: finding.result for finding in checked.findings}


@pytest.mark.parametrize(
    ("name", "value"), [("NAV_DLL_ACT", 5), ("NAV_DLL_ACT", 6), ("COM_TAKEOFF_ACT", 1)]
)
@story
async def test_a_dangerous_parameter_blocks_take_off_from_the_first_moment(rig, name, value):
    rig.end_hawk()
    rig.vehicle.set_parameter(name, value)
    rig.start_hawk()
    await rig.aircraft.get_ready(5)
    await rig.fly("take off")

    assert rig.refused == ["unsafe_parameter"]
    assert results(rig)[name] == "fail"
    assert not rig.sent


@story(before=lambda radio: radio.lose("PARAM_VALUE"))
async def test_unanswered_parameters_are_unknown_and_do_not_hold_up_a_take_off(rig):
    await rig.fly("take off")

    assert rig.sent == ["arm", "takeoff"]
    assert {results(rig)[name] for name in ("NAV_DLL_ACT", "EKF2_HGT_REF")} == {"unknown"}


@story
async def test_each_parameter_is_read_once_and_none_is_written(rig):
    rig.end_hawk()
    packets = []
    rig.radio.up = lambda packet: packets.append(packet) or [0]
    rig.start_hawk()
    await rig.aircraft.get_ready(5)
    await rig.fly("take off", "land")

    names = [p.param_id for p in packets if p.get_type() == "PARAM_REQUEST_READ"]
    assert names.count("NAV_DLL_ACT") == names.count("RTL_RETURN_ALT") == 1
    assert not {"PARAM_SET", "PARAM_REQUEST_LIST"} & {packet.get_type() for packet in packets}


@story
async def test_hawk_preflight_names_what_needs_attention(rig):
    await rig.aircraft.read_parameters()
    rig.hear("Hawk, preflight.")

    (line,) = rig.said
    assert line.startswith("Preflight. Warnings: transmitter, ")
    assert "height reference" in line
    assert line.endswith("Unknown: radio.")


@story
async def test_when_px4_will_not_arm_hawk_gives_its_reason(rig):
    rig.vehicle.set_battery(3)
    await asyncio.sleep(5)
    await rig.fly("take off")

    assert rig.sent == ["arm"]
    assert rig.said[-1].startswith("The aircraft did not arm. It says: ")
    assert not rig.said[-1].endswith("firs.")


@story
async def test_a_low_battery_is_called_out_once(rig):
    await rig.take_off()
    for percent in (26, 25, 26, 24, 20):
        rig.vehicle.set_battery(percent + 0.4)
        await asyncio.sleep(3)

    assert rig.said == ["The battery is low."]


@story
async def test_a_weak_link_is_called_out_once(rig):
    await rig.take_off()
    chance = random.Random(0)
    rig.radio.down = lambda p: [] if p.get_type() == "PING" and chance.random() < 0.6 else [0]
    await asyncio.sleep(60)

    assert rig.said == ["The link is weak."]


@pytest.mark.parametrize("seed", range(3))
@story
async def test_a_long_ordinary_flight_gets_no_call_out(rig, seed):
    await rig.take_off(height_m=5)
    await rig.fly(*["go up 5 metres", "go down 5 metres"] * 4)

    assert set(rig.said) == {"Going up five metres.", "Going down five metres.", "In position."}


@story
async def test_a_gps_slide_stops_climbs_and_descents_but_not_moves_or_landing(rig):
    await rig.take_off(height_m=8)
    rig.vehicle.slide_gps_altitude(4, 10)
    await asyncio.sleep(10)
    assert rig.said == [DISAGREE]

    await rig.fly("go up 1 metre", "descend to 5 metres", "forward 2 metres", "land")
    assert rig.refused == ["height_in_doubt"] * 2
    assert rig.sent == ["move", "land"]
    assert rig.said.count(DISAGREE) == 1


@story
async def test_the_height_is_trusted_again_when_the_slide_comes_back(rig):
    await rig.take_off(height_m=8)
    for metres in (4, -4):
        rig.vehicle.slide_gps_altitude(metres, 10)
        await asyncio.sleep(20)
    await rig.fly("go down 1 metre")

    assert rig.said[:2] == [DISAGREE, "GPS and the barometer agree again."]
    assert rig.truth.height_m == approx(7, abs=0.7)


@story
async def test_being_blown_outside_the_envelope_is_called_out_once(rig):
    await rig.take_off(*["go east 5 metres"] * 3)
    rig.vehicle.set_wind(14, 270)
    await rig.until(lambda: rig.truth.east_m > 30)

    assert rig.said == ["We are outside the limits."]
    assert not rig.sent
