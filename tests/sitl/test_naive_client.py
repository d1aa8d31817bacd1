"""A client that trusts MAVSDK's own calls gets into the trouble that it does on PX4."""

import json
import subprocess
import sys
from pathlib import Path

from pytest import approx


def fly(story):
    script = Path(__file__).with_name("naive_client.py")
    done = subprocess.run(
        [sys.executable, script, story], capture_output=True, text=True, timeout=90
    )
    assert done.returncode == 0, done.stderr
    return json.loads(next(line for line in done.stdout.splitlines() if line.startswith("{")))


def test_a_retried_goto_cancels_the_pilots_landing():
    outcome = fly("goto_overrides_land")
    assert (outcome["pilot_chose"], outcome["error"]) == (["land"], "TIMEOUT")
    assert (outcome["mode"], outcome["armed"]) == ("hold", True)
    assert outcome["height_m"] == approx(9, abs=0.1)


def test_hold_succeeds_and_the_aircraft_flies_on():
    outcome = fly("hold_does_not_stop")
    assert outcome["rc_loss_action"] == 2
    assert outcome["north_at_hold_m"] < 190
    assert outcome["north_m"] == approx(200, abs=0.1)
