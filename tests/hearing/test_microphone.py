import os
import time

import numpy as np
import pytest

from tests.audio import (
    NO_DEVICES,
    NO_PORTAUDIO,
    on_machine,
    only_at,
    python_process,
    spoken,
    write_wav,
)

# Records until its input ends, and prints each change of condition.
RECORD = """
import asyncio, sys
from hawk.core.config import load_settings
from hawk.core.errors import SetupError
from hawk.hearing import microphone as module

module.DOUBT_AFTER_S = 3

async def main():
    with open(sys.argv[1], "wb", buffering=0) as file:
        microphone = module.Microphone(
            load_settings().hearing,
            file.write,
            on_health=lambda well: print(microphone.condition),
            on_clipping=lambda: print("clipping"),
        )
        microphone.start()
        print(microphone.format.rate_hz)
        await asyncio.to_thread(sys.stdin.read)
        microphone.close()

try:
    asyncio.run(main())
except SetupError as error:
    sys.exit(str(error))
"""


def report(hawk):
    return hawk.stdout.readline().strip()


def finish(hawk):
    """The reports that were still unread."""
    output, errors = hawk.communicate()
    assert (errors, hawk.returncode) == ("", 0)
    return output.split()


@pytest.mark.parametrize(
    ("rate_hz", "gains"),
    [(8000, [1]), (16_000, [1]), (24_000, [1]), (44_100, [1, -1]), (48_000, [0, 1])],
    ids=["8 kHz", "16 kHz", "24 kHz", "44.1 kHz, inverted pair", "48 kHz, right only"],
)
def test_speech_comes_through_a_microphone_chosen_by_part_of_its_name(
    pulse, pilot_voice, transcribe, tmp_path, rate_hz, gains
):
    speech = spoken(pilot_voice, "Go forward three metres.", before_s=0.2)
    order = write_wav(tmp_path / "order.wav", np.outer(speech, gains).squeeze())
    pulse.plug("usb", rate_hz, len(gains))
    pulse.sound_cards({"Headset": "usb"})
    env = pulse.env | {"HAWK_HEARING__DEVICE": "HEADS"} | on_machine(only_at(rate_hz), tmp_path)
    with python_process(RECORD, tmp_path / "heard", env=env) as hawk:
        assert report(hawk) == str(rate_hz)
        pulse.play(order, "usb")
        assert "clipping" not in finish(hawk)
    assert transcribe(np.fromfile(tmp_path / "heard", np.float32)) == ["go forward 3 meters"]


def test_silence_a_stall_a_death_and_each_recovery_are_reported(pulse, spoken_wav, tmp_path):
    word = spoken_wav("Status.")
    with python_process(RECORD, tmp_path / "heard", env=pulse.env) as hawk:
        assert [report(hawk), report(hawk)] == ["16000", "silent"]
        pulse.play(word)
        assert report(hawk) == "working"
        with pulse.frozen():
            assert report(hawk) == "dead"
        assert report(hawk) == "working"
        pulse.kill()
        assert report(hawk) == "dead"
        pulse.restart()
        assert report(hawk) == "working"
        assert finish(hawk) == []


def test_a_named_microphone_is_not_replaced_by_another_that_matches(pulse, tmp_path):
    pulse.sound_cards({"UsbHeadset": "mic"})
    env = pulse.env | {"HAWK_HEARING__DEVICE": "usb"}
    with python_process(RECORD, tmp_path / "heard", env=env) as hawk:
        assert [report(hawk), report(hawk)] == ["16000", "silent"]
        pulse.sound_cards({"UsbCamera": "mic"})
        pulse.kill()
        assert report(hawk) == "dead"
        pulse.restart()
        recorded_bytes = (tmp_path / "heard").stat().st_size
        time.sleep(4)
        assert (tmp_path / "heard").stat().st_size == recorded_bytes
        pulse.sound_cards({"UsbHeadset": "mic"})
        assert report(hawk) == "silent"


def test_a_microphone_that_the_sound_server_moved_away_from_is_found_again(
    pulse, spoken_wav, tmp_path
):
    word = spoken_wav("Status.")
    with python_process(RECORD, tmp_path / "heard", env=pulse.env) as hawk:
        assert report(hawk) == "16000"
        pulse.unplug("mic")
        assert report(hawk) == "silent"
        pulse.plug("mic")
        while not np.fromfile(tmp_path / "heard", np.float32).any():
            assert hawk.poll() is None
            pulse.play(word)
        assert report(hawk) == "working"


def test_clipping_is_reported_once(pulse, pilot_voice, tmp_path):
    loud = write_wav(tmp_path / "loud.wav", 8 * spoken(pilot_voice, "Go forward.", 0, 1.3))
    with python_process(RECORD, tmp_path / "heard", env=pulse.env) as hawk:
        assert report(hawk) == "16000"
        pulse.play(loud)
        pulse.play(loud)
        assert finish(hawk).count("clipping") == 1


@pytest.mark.parametrize(
    ("machine", "message"),
    [
        (NO_PORTAUDIO, "apt install libportaudio2"),
        (NO_DEVICES, "There is no microphone. Plug one in"),
        ("", "No single microphone matches 'Absent'. Set hearing.device to one of: "),
    ],
    ids=["no PortAudio", "no microphone", "unknown name"],
)
def test_a_missing_microphone_gives_the_remedy(pulse, tmp_path, machine, message):
    env = pulse.env | {"HAWK_HEARING__DEVICE": "Absent"} | on_machine(machine, tmp_path)
    with python_process(RECORD, os.devnull, env=env) as hawk:
        output, errors = hawk.communicate()
    assert message in errors
    assert (output, errors.count("\n")) == ("", 1)
