"""The vocabulary of faults as text."""

import re
from pathlib import Path

import pytest

from hawk_sitl import Vehicle, World, fault_manual, parse_fault
from hawk_sitl.faults import VOCABULARY


def test_options_have_defaults():
    fault = parse_fault("  outage   backlog s=3 ")
    assert (str(fault), fault["s"], fault.flags) == ("outage backlog s=3", 3, {"backlog"})
    assert parse_fault("gps_slide").numbers == {"m": 4, "s": 10}


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "'' is not a fault. The faults are loss, bursts"),
        ("los up=1", "'los' is not a fault. The faults are loss, bursts"),
        ("loss up=30", "loss up must be a number from 0 to 1, not '30'"),
        ("loss up=nan", "from 0 to 1, not 'nan'"),
        ("kill s=inf", "from 0.05 to 3600, not 'inf'"),
        ("loss up=", "from 0 to 1, not ''"),
        ("loss sideways=1", "loss takes up=N, down=N, not 'sideways=1'"),
        ("loss up=0 up=1", "loss has up twice"),
        ("outage s=1 backlog=1", "outage takes s=N, backlog, up, down, not 'backlog=1'"),
        ("delay", "delay needs s=N, as in 'delay s=0.5'"),
        ("clear all", "clear takes no options, not 'all'"),
        ("failsafe", "failsafe needs one of battery, gps, rc, geofence"),
        ("switch lnad", "return, land, not 'lnad'"),
        ("second_vehicle id=2.5", "must be a whole number from 2 to 244"),
        ("param EKF2_HGT_REF", "param takes one NAME=VALUE"),
        ("param ekf2_hgt=0", "no parameter 'ekf2_hgt'. The nearest are EKF2_HGT_REF"),
        ("param EKF2_HGT_REF=0.5", "EKF2_HGT_REF must be a whole number"),
        ("param RTL_RETURN_ALT=inf", "RTL_RETURN_ALT must be a number from"),
    ],
)
def test_bad_text_is_explained(text, message):
    with pytest.raises(ValueError, match=re.escape(message)):
        parse_fault(text)


def test_a_parameter_that_the_firmware_lacks_is_refused_before_its_time():
    with pytest.raises(ValueError, match=r"firmware 1\.18 has no parameter 'COM_RC_OVERRIDE'"):
        World(Vehicle(firmware=(1, 18))).at(60, "param COM_RC_OVERRIDE=0")


@pytest.mark.parametrize("kind", VOCABULARY.values(), ids=VOCABULARY)
@pytest.mark.parametrize("end", ["least", "most"])
def test_every_fault_can_be_flown_at_the_ends_of_its_ranges(kind, end):
    world = World(Vehicle(boot_s=0))
    world.second_station().launch()
    world.step(6)
    words = [word for word in kind.example.split() if word.partition("=")[0] not in kind.numbers]
    words += [f"{key}={getattr(number, end)}" for key, number in kind.numbers.items()]
    world.apply(" ".join(words))
    world.step(3)
    assert world.truth.height_m >= 0


def test_the_manual_lists_the_vocabulary():
    """`python -m hawk_sitl --list-faults` prints the table."""
    assert fault_manual() in (Path(__file__).parents[2] / "sitl/README.md").read_text()
