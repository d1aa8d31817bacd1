"""Whole flights by the real `hawk` command: UDP to the aircraft, and HTTP to a loopback model."""

import asyncio
import json

import pytest
import yaml

from hawk.core.config import load_settings
from hawk.core.model_faults import ModelFault
from hawk.understanding.model.client import Model
from tests.cli.harness import hawk, started, typed_flight, udp_vehicle
from tests.fake_model import (
    BACK,
    DUMMY_KEY,
    FAULTS,
    GOOD,
    USAGE,
    FakeModel,
    calls,
    held,
    prose,
    use,
)

ROOM = "give me some room"
QUIP = "A bold choice, as ever."


@pytest.fixture
def server():
    with FakeModel() as fake:
        yield fake


def replay(vehicle, log_dir, *arguments, env=None):
    aircraft = ("--connect", vehicle.url, "--simulated")
    return started("replay", *arguments, *aircraft, log_dir=log_dir, env=env)


async def test_a_flight_with_a_model_is_logged_and_replayed_without_it(server, tmp_path):
    server.will(FAULTS["401"][1], GOOD)
    server.will(prose(QUIP), purpose="remark")
    env = server.variables(id="local")
    async with udp_vehicle() as vehicle, typed_flight(vehicle, tmp_path / "a", env) as flown:
        await flown.until_seen("consulted", purpose="warm_up")
        await flown.take_off()
        flown.type(ROOM)
        await flown.until_seen("said", text=ModelFault.WRONG_KEY.spoken)
        # The replay's aircraft and answers may each be a little slower than these were.
        await asyncio.sleep(1.5)
        flown.type(ROOM)
        await flown.until_seen("asked", question="consent")
        await asyncio.sleep(1.5)
        assert vehicle.commands == ["arm", "takeoff"]
        flown.type("confirm")
        flown.process.stdin.close()
        await flown.assert_exits_cleanly()
        assert vehicle.truth.north_m == pytest.approx(-2, abs=0.8)

    said = [each["text"] for each in flown.seen("said")]
    assert said[said.index(QUIP) - 1] == "Taking off to two point five metres."
    log = (flown.flight / "events.jsonl").read_text()
    header, *events = map(json.loads, log.splitlines())
    assert DUMMY_KEY not in log
    assert (header["format"], header["settings"]["model"]["id"]) == (1, "local")
    orders = [each for each in events if each.get("purpose") == "order"]
    assert [each["request"] for each in orders] == [request.body for request in server.asked()]
    assert orders[1]["reply"] == {"status": 200, "body": GOOD.body}
    assert orders[1]["latency_s"] > 0
    assert USAGE.items() <= orders[1]["tokens"].items()
    shown = hawk("log", "show", flown.flight).stdout
    for part in (
        "wrong_key: ",
        "1561 tokens in and 23 out",
        "move(direction=back, distance_m=2.0)",
    ):
        assert part in shown

    server.requests.clear()
    async with (
        udp_vehicle() as vehicle,
        replay(vehicle, tmp_path / "b", flown.flight, env=server.variables()) as again,
    ):
        assert (await again.exited())[0] == 0
    assert (vehicle.commands, server.requests) == (["arm", "takeoff", "move"], [])
    assert again.seen("model", fault="wrong_key")
    assert again.seen("asked", question="consent")


async def test_a_spoken_flight_is_replayed_from_its_sound_with_fresh_answers(
    server, spoken_wav, whisper, tmp_path
):
    server.will(calls(use("answer", facts=["height"])), calls(use("answer", facts=["control"])))
    recording, env = spoken_wav("Hawk, tell me something about the flight."), server.variables()
    async with udp_vehicle() as vehicle:
        async with replay(vehicle, tmp_path / "a", recording, env=env) as first:
            assert (await first.exited())[0] == 0
        async with replay(vehicle, tmp_path / "b", first.flight, "--fresh", env=env) as again:
            assert (await again.exited())[0] == 0

    assert first.seen("reported", answer="On the ground.")
    assert again.seen("heard", source="heard", route="model")
    assert again.seen("reported", answer="I have control.")


async def test_a_hanging_model_holds_up_nothing(server, tmp_path):
    server.usual = dict.fromkeys(server.usual, lambda _: held(GOOD))
    env = server.variables(deadline_s=600)
    async with udp_vehicle() as vehicle, typed_flight(vehicle, tmp_path, env) as running:
        await running.take_off()
        running.type("creep forward five metres")
        await running.until(lambda: "move" in vehicle.commands)
        running.type(ROOM)
        await running.until(server.asked)
        running.type("stop")
        await running.until_seen("consulted", purpose="order")
        running.process.stdin.close()
        await running.assert_exits_cleanly()

    assert list(dict.fromkeys(vehicle.commands)) == ["arm", "takeoff", "move", "brake"]
    assert {each["reply"]["cause"] for each in running.seen("consulted")} == {"cancelled"}
    assert running.seen("refused", rule="overtaken", text=ROOM)


async def test_with_no_key_hawk_says_so_once_and_never_loads_the_sdk(tmp_path):
    env = {"PYTHONPROFILEIMPORTTIME": "1"}
    async with udp_vehicle() as vehicle, typed_flight(vehicle, tmp_path, env) as running:
        running.type(f"{ROOM}\n{ROOM}")
        running.process.stdin.close()
        status, imports = await running.exited()

    said = [each["text"] for each in running.seen("said")]
    assert said == [ModelFault.NO_KEY.spoken, "Ready when you are.", "Say again?", "Say again?"]
    assert (status, "hawk.daemon" in imports, " anthropic" in imports) == (0, True, False)


async def test_the_demo_asks_no_model(server, whisper, tmp_path):
    async with (
        udp_vehicle() as vehicle,
        started(
            *("demo", "--mute", "--connect", vehicle.url, "--simulated"),
            log_dir=tmp_path,
            env=server.variables(),
        ) as running,
    ):
        await running.until_seen("began")
        await asyncio.sleep(1)

    assert not (server.requests or running.seen("model") or running.seen("consulted"))


def spoken_flight(tmp_path, env):
    """Piper speaks, Whisper hears, the model plans, and the built-in aircraft flies."""
    steps = [
        {"type": "take off"},
        {
            "say": "Hawk, back off a couple of metres.",
            "expect": {"said": "The plan is: going back two metres.", "sent": []},
        },
        {"say": "Confirm.", "expect": {"sent": ["reposition"], "north_m": -2, "east_m": 0}},
    ]
    (tmp_path / "flight.yaml").write_text(yaml.safe_dump({"steps": steps}))
    arguments = ("replay", tmp_path / "flight.yaml", "--config", "local", "--log-dir", tmp_path)
    result = hawk(*arguments, env=env)
    assert result.returncode == 0, result.stdout + result.stderr
    assert "move(direction=back, distance_m=2.0)" in result.stdout


def test_a_spoken_free_form_order_flies(server, whisper, pilot_voice, tmp_path):
    server.will(calls(BACK))
    spoken_flight(tmp_path, server.variables())


@pytest.fixture
def local_model(pytestconfig):
    return pytestconfig.getoption("--local-model") or pytest.skip("pass --local-model URL")


async def test_a_real_local_model_flies_a_spoken_free_form_order(
    local_model, whisper, pilot_voice, tmp_path, monkeypatch
):
    monkeypatch.setenv("HAWK_MODEL__BASE_URL", local_model)
    monkeypatch.setenv("HAWK_MODEL__DEADLINE_S", "90")
    # On a CPU this takes minutes, and the flight's own requests then find the prompt cached.
    async with Model(load_settings("local")) as model:
        assert await model.warm_up() is None
    await asyncio.to_thread(spoken_flight, tmp_path, {})
