"""`hawk replay`, as a process."""

import signal

from tests.cli.harness import hawk, started, udp_vehicle

TAKEOVER = """
steps:
  - type: take off
    expect: {sent: [arm, takeoff], height_m: 2.5}
  - type: go forward five metres
  - pilot: land
    after_s: 0.3
    expect: {armed: false, within_s: 60}
"""


def replay(text, vehicle, folder):
    (folder / "flight.yaml").write_text(text)
    arguments = ("replay", folder / "flight.yaml", "--connect", vehicle.url, "--simulated")
    return started(*arguments, log_dir=folder / "logs")


def test_a_false_expectation_exits_1_and_the_rest_is_still_played(tmp_path):
    (tmp_path / "flight.yaml").write_text(
        "steps:\n"
        "  - {type: go forward one metre, expect: {sent: [reposition], within_s: 0}}\n"
        "  - {type: go forward one metre, expect: {refused: on_ground}}\n"
    )
    result = hawk("replay", tmp_path / "flight.yaml", "--log-dir", tmp_path)
    assert result.returncode == 1
    assert "MISSED    sent [], not ['reposition']" in result.stdout
    assert result.stderr.startswith("1 of 2 expectations met.")


async def test_the_scenarios_pilot_takes_over(tmp_path):
    async with udp_vehicle() as vehicle, replay(TAKEOVER, vehicle, tmp_path) as running:
        status, errors = await running.exited()
    assert (status, errors.partition(" The log")[0]) == (0, "2 of 2 expectations met.")
    assert running.seen("control", control="pilot", mode="land")
    assert not vehicle.truth.armed


async def test_an_interrupted_replay_does_not_pass(tmp_path):
    text = "steps:\n  - wait_s: 600\n"
    async with udp_vehicle() as vehicle, replay(text, vehicle, tmp_path) as running:
        await running.until_seen("noted", topic="ready")
        running.process.send_signal(signal.SIGINT)
        assert await running.exited() == (130, "")
