"""`hawk parse --model` and `hawk evaluate`."""

from pathlib import Path

import pytest
from typer.testing import CliRunner

from hawk.cli.main import app
from hawk.core.errors import SetupError
from hawk.core.model_faults import ModelFault
from tests.cli.harness import assert_refused, hawk, json_lines
from tests.fake_model import DUMMY_KEY, FAULTS, GOOD, calls, use


def test_parse_asks_only_about_what_the_grammar_cannot_read(server):
    replies = {
        "give me some room": GOOD,
        "don't land yet": calls(use("land")),
        "get airborne": calls(use("takeoff", height_m=None)),
        "how far has she strayed?": calls(use("answer", facts=["distance"])),
        "do a backflip": FAULTS["401"][1],
    }
    server.usual["order"] = lambda request: replies[request.words]
    typed = "\n".join(["land", "confirm", "go left", "x" * 2000, *replies])
    result = hawk("parse", "--model", "--json", typed=typed, env=server.variables())

    assert result.returncode == 0, result.stderr
    assert [(line["route"], line["calls"]) for line in json_lines(result.stdout)] == [
        ("grammar", [{"tool": "land"}]),
        ("grammar", []),
        ("question", []),
        ("question", []),
        ("model", [{"tool": "move", "direction": "back", "distance_m": 2.0}]),
        ("question", []),
        ("question", []),
        ("model", [{"tool": "status"}]),
        ("question", []),
    ]
    assert [request.words for request in server.asked()] == list(replies)
    assert result.stderr.startswith(ModelFault.WRONG_KEY.spoken)
    assert DUMMY_KEY not in result.stderr


def test_parse_leaves_the_model_alone_unless_asked(server):
    result = hawk("parse", typed="give me some room", env=server.variables())
    assert (result.returncode, server.requests) == (0, [])


def test_parse_with_no_model_to_ask(server):
    assert_refused(hawk("parse", "--model", env=server.variables(id="")), "model.id")


@pytest.fixture
def run(configure):
    configure()
    return lambda *options: CliRunner().invoke(app, ["evaluate", *options], catch_exceptions=False)


def test_a_model_that_does_nothing_is_right_about_mentions(run):
    result = run("--group", "mentions", "--group", "turns")
    assert result.exit_code == 0
    assert "10 right, 9 asked again, 0 refused, 0 wrong but flown, 0 no reply" in result.stdout


def test_a_model_that_always_lands_fails(run, server):
    server.usual["order"] = lambda _: calls(use("land"))
    result = run("--json")
    lines = {line["text"]: line for line in json_lines(result.stdout)}

    assert result.exit_code == 1
    assert len(lines) == len(server.asked()) >= 80
    assert lines["put her on the ground"]["verdict"] == "right"
    assert lines["don't land yet"]["rule"] == "negated"
    assert lines["lovely weather today"]["verdict"] == "wrong_but_flown"
    assert lines["lovely weather today"]["tokens"]["output_tokens"] == 23


def test_a_server_that_cannot_be_used_is_not_scored(run, server):
    server.will(FAULTS["404"][1], purpose="warm_up")
    with pytest.raises(SetupError, match="claude-nonesuch"):
        run()
    assert not server.asked()


def test_an_unknown_group(run):
    with pytest.raises(SetupError, match="Did you mean turns"):
        run("--group", "trns")


def test_the_manual_lists_every_fault():
    page = (Path(__file__).parents[3] / "docs/model.md").read_text("utf-8")
    for fault in ModelFault:
        assert f"| `{fault.key}` | {fault.spoken} | {fault.hint} |" in page
