"""The built-in aircraft against PX4: each recording's commands, sent again at the same times.

The tolerances are in `agreement.py`. Whatever exceeds one is named below with its size, so a new
difference, or a change in an old one, fails.
"""

import statistics

import pytest
from pytest import approx

from .agreement import TOLERANCES, differences, errors
from .traces import EXTRACTS, extract

NAMES = [path.stem for path in sorted(EXTRACTS.glob("*.txt"))]

# The causes are read from the recorded paths. None was isolated by an experiment on PX4.
KNOWN_DIFFERENCES = {
    "PX4's height estimate drifts by up to 1.4 m, which also delays or hastens a landing's end": {
        "s04": {"height_m": 0.8, "mode_s": 5.5, "landed_s": 5.5, "heartbeat_s": 6.3},
        "s05": {"mode_s": 1.8, "landed_s": 1.9, "heartbeat_s": 2.5},
        "s09": {"mode_s": 1.6, "landed_s": 1.5},
        "s10": {"height_m": 1.0, "mode_s": 3.6, "landed_s": 3.6},
        "s18": {"height_m": 1.4, "mode_s": 7.3, "landed_s": 7.3, "heartbeat_s": 7.8},
        "s22": {"height_m": 0.5, "mode_s": 3.1, "landed_s": 3.1, "heartbeat_s": 3.3},
    },
    "PX4 wanders, and a stop or a landing keeps the error of that moment; the re-flight does not": {
        "s02": {"heading_deg": 10.0},
        "s04": {"across_m": 1.2, "heading_deg": 10.9},
        "s05": {"across_m": 1.1, "heading_deg": 15.1},
        "s06": {"heading_deg": 11.3},
        "s09": {"across_m": 1.1, "heading_deg": 14.6},
        "s11": {"across_m": 1.1},
        "s14": {"across_m": 1.3},
        "s18": {"across_m": 1.2},
        "v118_core": {"across_m": 1.4},
    },
    "The model turns further towards the braking point when a stop overruns it": {
        "s03": {"heading_deg": 43.7},
    },
    "PX4's simulated quad reaches only 3.9 m/s when it is asked for 5": {
        "s03": {"across_m": 2.2},
        "s06": {"across_m": 3.7},
    },
    "The legs of Return begin up to 2 s from PX4's, so the two differ part-way": {
        "s07": {"heading_deg": 21.9},
        "s12": {"across_m": 1.2, "height_m": 1.2, "heading_deg": 64.5},
        "s22": {"across_m": 2.2},
    },
    "PX4 drifts sideways under sticks, and the model goes further on a short push": {
        "s08": {"across_m": 3.6, "height_m": 0.6},
        "s20": {"across_m": 3.4, "heading_deg": 11.5},
    },
    "The model is a little lower part-way down a failsafe's descent": {
        "s11": {"height_m": 0.6},
        "s13": {"height_m": 0.6},
        "v118_battery": {"height_m": 0.6},
    },
    "PX4 drifts without GPS; the re-flight has no wander": {"s13": {"across_m": 10.3}},
    "PX4 takes about 2 s longer to get going on an orbit": {
        "s16": {"across_m": 3.5, "heading_deg": 53.7},
    },
    "PX4 is ready to arm again after a battery landing; the model's battery stays empty": {
        "s10": {"heartbeat order": 1},
    },
}


def known_differences(name):
    return {
        aspect: size
        for flights in KNOWN_DIFFERENCES.values()
        for prefix, sizes in flights.items()
        if name.startswith(prefix)
        for aspect, size in sizes.items()
    }


def read_extract(name):
    return (EXTRACTS / f"{name}.txt").read_text()


@pytest.mark.parametrize("name", NAMES)
def test_it_flies_as_px4_did_but_for_the_named_differences(name):
    found = differences(errors(name, read_extract(name)))
    assert found == approx(known_differences(name), abs=0.15)


def test_the_comparison_notices_the_wrong_firmware():
    assert "ack results" in differences(errors("as v1.17", read_extract("v118_core")))


def test_the_comparison_notices_a_different_flight():
    lower = read_extract("s15_rates_normal").replace("\n", "\n0.1 param MPC_TKO_SPEED 0.5\n", 1)
    assert {"mode_s", "landed_s"} <= differences(errors("s15", lower)).keys()


def test_every_recording_has_an_extract(px4_traces):
    assert [path.stem for path in sorted(px4_traces.glob("*.tlog"))] == NAMES


@pytest.mark.parametrize("name", NAMES)
def test_the_whole_recording_agrees_with_its_extract_and_with_the_model(name, px4_traces):
    recording = px4_traces / f"{name}.tlog"
    assert extract(recording) == read_extract(name)
    found = errors(name, extract(recording, whole_path=True))
    for aspect in ("across_m", "height_m", "heading_deg"):
        limit = known_differences(name).get(aspect, TOLERANCES[aspect])
        assert statistics.median(found[aspect]) <= limit
