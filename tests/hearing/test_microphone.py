import os

import numpy as np
import pytest

from tests.audio import NO_DEVICES, NO_PORTAUDIO, python_process

# Records until its input ends, and prints each change of health.
RECORD = """
import asyncio, sys
from hawk.core.config import load_settings
from hawk.core.errors import SetupError
from hawk.hearing.microphone import Microphone

async def main():
    with open(sys.argv[1], "wb") as file:
        microphone = Microphone(load_settings().hearing, file.write, print)
        microphone.start()
        print("listening")
        await asyncio.to_thread(sys.stdin.read)
        microphone.close()

try:
    asyncio.run(main())
except SetupError as error:
    sys.exit(str(error))
"""
# Stands in for a USB interface: ALSA's pulse plugin itself takes any format.
ONLY_NATIVE_FORMAT = """
import sounddevice
def refuse(*arguments, **options):
    raise sounddevice.PortAudioError("Invalid sample rate")
sounddevice.check_input_settings = refuse
"""


@pytest.mark.parametrize("device", ["", ONLY_NATIVE_FORMAT], ids=["16 kHz mono", "its own format"])
def test_speech_comes_through_a_microphone_chosen_by_part_of_its_name(
    pulse, spoken_wav, transcribe, tmp_path, device
):
    order = spoken_wav("Go forward three metres.")
    env = pulse.env | {"HAWK_HEARING__DEVICE": "PULS"}
    with python_process(device + RECORD, tmp_path / "heard", env=env) as hawk:
        assert hawk.stdout.readline() == "listening\n"
        pulse.play(order)
        assert (hawk.communicate()[0], hawk.returncode) == ("", 0)
    assert transcribe(np.fromfile(tmp_path / "heard", np.float32)) == ["go forward 3 meters"]


def test_a_stall_a_recovery_and_a_death_are_reported(pulse, tmp_path):
    with python_process(RECORD, tmp_path / "heard", env=pulse.env) as hawk:
        assert hawk.stdout.readline() == "listening\n"
        with pulse.frozen():
            assert hawk.stdout.readline() == "False\n"
        assert hawk.stdout.readline() == "True\n"
        pulse.kill()
        assert hawk.stdout.readline() == "False\n"
        assert (hawk.communicate()[0], hawk.returncode) == ("", 0)


@pytest.mark.parametrize(
    ("machine", "message"),
    [
        (NO_PORTAUDIO, "apt install libportaudio2"),
        (NO_DEVICES, "There is no microphone. Plug one in"),
        ("", "No single microphone matches 'Absent'. Set hearing.device to one of: "),
    ],
    ids=["no PortAudio", "no microphone", "unknown name"],
)
def test_a_missing_microphone_gives_the_remedy(pulse, machine, message):
    env = pulse.env | {"HAWK_HEARING__DEVICE": "Absent"}
    with python_process(machine + RECORD, os.devnull, env=env) as hawk:
        output, errors = hawk.communicate()
    assert message in errors
    assert (output, errors.count("\n")) == ("", 1)
