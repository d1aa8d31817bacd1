import time

import numpy as np
import pytest

from hawk.core.speech import SAMPLE_RATE_HZ
from tests.audio import NO_DEVICES, NO_PORTAUDIO, TEST_VOICE, on_machine, only_at, python_process

# Says each line of its input, urgently if it ends in "!", and prints each callback.
SPEAK = f"""
import asyncio, sys
from hawk.core.config import load_settings
from hawk.core.errors import SetupError
from hawk.core.speech import Line, Urgency
from hawk.voice.output import open_output

async def main():
    output = open_output(load_settings().voice, 22_050)
    from hawk.voice.piper import Piper
    from hawk.voice.speaker import Speaker
    speaker = Speaker(
        Piper.load("{TEST_VOICE}"),
        output,
        on_start=lambda line: print("start"),
        on_end=lambda line, completed: print("end", completed),
        on_health=lambda healthy: print("healthy", healthy),
    )
    print("ready")
    while text := (await asyncio.to_thread(sys.stdin.readline)).strip():
        speaker.say(Line(text, Urgency.URGENT if text.endswith("!") else Urgency.NORMAL))
    speaker.close()

try:
    asyncio.run(main())
except SetupError as error:
    sys.exit(str(error))
"""


@pytest.fixture
def hawk(pulse, pilot_voice):
    with python_process(SPEAK, env=pulse.env | {"HAWK_VOICE__DEVICE": "PULS"}) as process:
        assert process.stdout.readline() == "ready\n"
        yield process
        assert (process.communicate()[0], process.returncode) == ("", 0)


def say(hawk, text):
    print(text, file=hawk.stdin, flush=True)


def reports(hawk, count):
    return [hawk.stdout.readline().strip() for _ in range(count)]


def test_a_line_is_heard_and_its_end_is_not_reported_early(hawk, pulse, transcribe):
    with pulse.record() as recorded:
        say(hawk, "Forward three metres.")
        assert reports(hawk, 2) == ["start", "end True"]
        recorded_at_end = len(recorded())
        time.sleep(0.6)
        samples = recorded()
    assert transcribe(samples) == ["forward 3 meters"]
    # The recorder itself runs a little behind the speaker.
    assert np.flatnonzero(np.abs(samples) > 0.02)[-1] < recorded_at_end + 0.05 * SAMPLE_RATE_HZ


def test_an_urgent_line_silences_the_one_before(hawk, pulse, transcribe):
    with pulse.record() as recorded:
        say(hawk, "This is a long sentence that would go on and on until it reached an elephant.")
        assert reports(hawk, 1) == ["start"]
        say(hawk, "You have control!")
        assert reports(hawk, 3) == ["end False", "start", "end True"]
        time.sleep(0.2)
        heard = " ".join(transcribe(recorded()))
    assert heard.endswith("you have control")
    assert "elephant" not in heard


def test_a_stall_a_death_in_mid_line_and_each_recovery_are_reported(hawk, pulse, transcribe):
    with pulse.frozen():
        assert reports(hawk, 1) == ["healthy False"]
    assert reports(hawk, 1) == ["healthy True"]
    say(hawk, "This is a long sentence that would go on and on until it reached an elephant.")
    assert reports(hawk, 1) == ["start"]
    pulse.kill()
    assert sorted(reports(hawk, 2)) == ["end False", "healthy False"]
    say(hawk, "Holding.")
    assert reports(hawk, 2) == ["start", "end False"]

    pulse.restart()
    assert reports(hawk, 1) == ["healthy True"]
    with pulse.record() as recorded:
        say(hawk, "You have control.")
        assert reports(hawk, 2) == ["start", "end True"]
        time.sleep(0.2)
        assert transcribe(recorded()) == ["you have control"]


@pytest.mark.parametrize(("rate_hz", "channels"), [(48_000, 2), (16_000, 1)])
def test_a_speaker_of_another_format(pulse, pilot_voice, transcribe, tmp_path, rate_hz, channels):
    pulse.unplug("speaker")
    pulse.plug("speaker", rate_hz, channels)
    env = pulse.env | on_machine(only_at(rate_hz), tmp_path)
    with python_process(SPEAK, env=env) as hawk, pulse.record() as recorded:
        say(hawk, "Forward three metres.")
        assert reports(hawk, 3) == ["ready", "start", "end True"]
        time.sleep(0.2)
        assert transcribe(recorded()) == ["forward 3 meters"]


@pytest.mark.parametrize(
    ("machine", "message"),
    [
        (NO_PORTAUDIO, "apt install libportaudio2"),
        (NO_DEVICES, "There is no speaker. Plug one in"),
        ("", "No single speaker matches 'Absent'. Set voice.device to one of: "),
    ],
    ids=["no PortAudio", "no speaker", "unknown name"],
)
def test_a_missing_speaker_gives_the_remedy(pulse, tmp_path, machine, message):
    env = pulse.env | {"HAWK_VOICE__DEVICE": "Absent"} | on_machine(machine, tmp_path)
    with python_process(SPEAK, env=env) as hawk:
        output, errors = hawk.communicate()
    assert message in errors
    assert (output, errors.count("\n")) == ("", 1)
