"""`hawk hear --live`, through the virtual microphone."""

import asyncio
import json
import signal
import subprocess

import pytest

from hawk.copilot.aliases import AliasFinder
from tests.cli.harness import HAWK, assert_refused, environment, hawk


@pytest.mark.usefixtures("whisper")
async def test_it_shows_words_and_calls_and_suggests_an_alias(pulse, spoken_wav):
    recordings = [spoken_wav(f"Mark go {way} three metres.") for way in ("up", "back")]
    recordings.append(spoken_wav("Go forward three metres."))
    pipes = dict.fromkeys(("stdout", "stderr"), subprocess.PIPE)
    process = await asyncio.create_subprocess_exec(
        HAWK, "hear", "--live", "--json", env=environment(pulse.env), **pipes
    )
    lines = []
    try:
        async with asyncio.timeout(120):
            while b"Listening" not in (line := await process.stderr.readline()):
                assert line
            for recording in recordings:
                await asyncio.to_thread(pulse.play, recording)
                lines.append(json.loads(await process.stdout.readline()))
            process.send_signal(signal.SIGINT)
            rest, errors = await process.communicate()
    finally:
        if process.returncode is None:
            process.kill()

    forward = {"tool": "move", "direction": "forward", "distance_m": 3.0}
    assert [line["calls"] for line in lines] == [[], [], [forward]]
    assert (process.returncode, rest) == (0, b"")
    assert b'aliases = ["mark"]' in errors


@pytest.mark.parametrize("arguments", [(), ("--live", "a.wav")])
def test_it_needs_files_or_the_microphone(arguments):
    assert_refused(hawk("hear", *arguments), "--live")


@pytest.mark.parametrize(
    "text",
    ["Don't take off.", "Never land.", "Go, land.", "Pork, land.", "Portland is far.", "We land."],
)
def test_no_negation_order_word_or_everyday_subject_is_suggested(settings, text):
    finder = AliasFinder(settings.copilot)
    assert not any(finder.hear(text) for _ in range(3))
