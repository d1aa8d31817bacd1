"""What `hear` and `parse` print, and what every command does with its output."""

import os
from importlib.metadata import version
from pathlib import Path

import numpy as np
import pytest

from tests.audio import silence, spoken, words, write_wav
from tests.cli.harness import hawk, json_lines

FORWARD = {"tool": "move", "direction": "forward", "distance_m": 3.0}
AWKWARD = '[bold]"x"[/bold] [/oops] :smile: \x1b[2J\x07 \u202e {0} café'


def test_version():
    result = hawk("--version")
    assert (result.returncode, result.stdout) == (0, f"hawk {version('hawk')}\n")


def test_parse_prints_a_line_for_each_utterance():
    lines = {
        "Go forward 3 meters.": ("grammar", [FORWARD]),
        "take off": ("grammar", [{"tool": "takeoff", "height_m": None}]),
        "go forward ninety metres": ("grammar", [FORWARD | {"distance_m": 90.0}]),
        "go forward three metres then land": ("grammar", [FORWARD, {"tool": "land"}]),
        "stop": ("grammar", [{"tool": "hold"}]),
        "status": ("grammar", [{"tool": "status"}]),
        "confirm": ("grammar", []),
        "go forward": ("question", []),
    }
    result = hawk("parse", "--json", typed="\r\n\n".join(lines))
    assert (result.returncode, result.stderr) == (0, "")
    assert json_lines(result.stdout) == [
        {"source": "stdin", "text": text, "route": route, "calls": calls}
        for text, (route, calls) in lines.items()
    ]


def test_parse_as_text():
    assert hawk("parse", typed="go forward three metres\ngo forward\n").stdout == (
        'stdin: "go forward three metres" -> move(direction=forward, distance_m=3.0)\n'
        'stdin: "go forward" -> question\n'
    )


def test_hear_prints_each_utterance_and_a_line_for_a_silent_file(pilot_voice, whisper, tmp_path):
    orders = [spoken(pilot_voice, text) for text in ("Go forward three metres.", "Stop.")]
    write_wav(tmp_path / "a.wav", np.concatenate(orders))
    write_wav(tmp_path / "silent.wav", silence(2))
    result = hawk("hear", "a.wav", "silent.wav", "--json", cwd=tmp_path)

    assert (result.returncode, result.stderr) == (0, "")
    assert [line | {"text": words(line["text"])} for line in json_lines(result.stdout)] == [
        {"source": "a.wav", "text": "go forward 3 meters", "route": "grammar", "calls": [FORWARD]},
        {"source": "a.wav", "text": "stop", "route": "grammar", "calls": [{"tool": "hold"}]},
        {"source": "silent.wav", "text": "", "route": "ignored", "calls": []},
    ]


def test_a_users_words_stay_text():
    assert json_lines(hawk("parse", "--json", typed=AWKWARD).stdout)[0]["text"] == AWKWARD
    shown = hawk("parse", typed=AWKWARD, env={"FORCE_COLOR": "1", "TERM": "xterm"}).stdout
    assert r'[bold]"x"[/bold] [/oops] :smile: \x1b[2J\x07 \u202e {0} café' in shown


def test_a_users_words_stay_text_in_an_error():
    errors = hawk("parse", "--config", "[/oops]\x1b[2J\n").stderr
    assert r"[/oops]\x1b[2J\n" in errors


def test_a_terminal_that_lacks_a_character_gets_its_code():
    result = hawk("parse", typed="café", env={"PYTHONIOENCODING": "ascii"})
    assert (result.returncode, result.stdout) == (0, 'stdin: "caf\\xe9" -> question\n')


@pytest.fixture
def closed_pipe():
    reader, writer = os.pipe()
    os.close(reader)
    yield writer
    os.close(writer)


@pytest.mark.parametrize("options", [[], ["--json"]])
def test_a_closed_pipe_ends_the_command_quietly(closed_pipe, options):
    result = hawk("parse", *options, typed="stop\n" * 3, stdout=closed_pipe)
    assert (result.returncode, result.stderr) == (0, "")


def test_with_no_standard_error_the_exit_status_still_tells():
    result = hawk("parse", "--config", "absent.toml", preexec_fn=lambda: os.close(2))
    assert (result.returncode, result.stdout) == (2, "")


def test_a_closed_pipe_does_not_end_a_flight(closed_pipe, tmp_path):
    arguments = ("fly", "--sim", "--type", "--mute", "--log-dir", tmp_path)
    flown = hawk(*arguments, typed="status\nland\n", stdout=closed_pipe, stderr=closed_pipe)
    assert flown.returncode == 0

    [flight] = json_lines(hawk("log", "list", "--json", "--log-dir", tmp_path).stdout)
    assert (flight["utterances"], flight["simulated"]) == (2, True)


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs /dev/full")
def test_output_to_a_full_disk_is_an_error():
    with Path("/dev/full").open("w") as full:
        result = hawk("parse", typed="stop\n", stdout=full)
    assert result.returncode == 2
    assert result.stderr == "Cannot write the output: No space left on device. Send it elsewhere.\n"
