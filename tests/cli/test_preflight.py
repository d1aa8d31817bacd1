"""`hawk preflight` and `hawk sim`, each a process, joined by UDP."""

import subprocess
from contextlib import contextmanager

import pytest

from tests.cli.harness import HAWK, assert_refused, free_port, hawk, json_lines


@contextmanager
def sim(*faults, firmware="1.17"):
    port = free_port()
    options = [
        f"--to=127.0.0.1:{port}",
        f"--firmware={firmware}",
        *(f"--fault={f}" for f in faults),
    ]
    with subprocess.Popen([HAWK, "sim", *options], stderr=subprocess.PIPE) as process:
        try:
            process.stderr.readline()
            yield f"udpin://127.0.0.1:{port}"
        finally:
            process.terminate()


def test_stock_parameters_only_warn_and_each_warning_has_its_remedy():
    done = hawk("preflight", "--sim")

    assert done.returncode == 0
    assert "(EKF2_HGT_REF is 1; set 0)" in done.stdout
    assert "fail " not in done.stdout.replace("failsafe", "")


def test_a_blocking_parameter_exits_1_and_the_radio_and_firmware_are_read():
    with sim("0:param NAV_DLL_ACT=6", "0:radio_status", firmware="1.18") as url:
        done = hawk("preflight", "--connect", url, "--json")

    found = {each["parameter"] or each["check"]: each for each in json_lines(done.stdout)}
    assert done.returncode == 1
    assert (found["NAV_DLL_ACT"]["result"], found["NAV_DLL_ACT"]["value"]) == ("fail", 6)
    assert found["radio"]["result"] == found["MAN_OVERRIDE_SPD"]["result"] == "pass"
    assert found["firmware"]["detail"] == "PX4 v1.18"
    assert "COM_TAKEOFF_ACT" not in found


@pytest.mark.parametrize(
    ("option", "words"),
    [("--fault=20:explode", "not a fault"), ("--fault=kill", "SECONDS"), ("--firmware=2", "1.17")],
)
def test_a_bad_option_of_the_simulator_is_explained(option, words):
    assert_refused(hawk("sim", f"--to=127.0.0.1:{free_port()}", option), words)
