"""Talking over Hawk, push-to-talk and unplugging, through the real command and virtual devices."""

import asyncio
import signal

import numpy as np
import pytest

from hawk.core.speech import SAMPLE_RATE_HZ
from tests.audio import spoken, write_wav
from tests.cli.harness import assert_refused, hawk, started, udp_vehicle
from tests.flights.test_spoken import fallen_silent, say_after, spoken_flight

pytestmark = pytest.mark.usefixtures("whisper", "pilot_voice")


def said(running):
    return [each["text"] for each in running.seen("said")]


async def say(running, pulse, recording):
    """Speaks once Hawk is quiet, and returns what it made of the words."""
    before = len(running.seen("heard"))
    await say_after("noted", running, pulse, recording)
    await running.until(lambda: len(running.seen("heard")) > before)
    return running.seen("heard")[before]


async def test_a_stop_that_sends_nothing_still_silences_hawk(
    pulse, spoken_wav, pilot_voice, transcribe, tmp_path
):
    status = spoken_wav("Hawk, status.")
    stop = write_wav(tmp_path / "stop.wav", spoken(pilot_voice, "Stop.", 0.1))
    logs = tmp_path / "logs"
    with pulse.record() as speaker:
        async with udp_vehicle(2) as vehicle, spoken_flight(vehicle, logs, pulse.env) as running:
            await say(running, pulse, status)
            await running.until(lambda: "Battery" in running.seen("speaking")[-1]["text"])
            await asyncio.to_thread(pulse.play, stop)
            await running.until_seen(
                "spoke", text="Negative. We are on the ground.", completed=True
            )

            [report] = [each for each in running.seen("spoke") if "Battery" in each["text"]]
            assert report["text"].endswith("I have control.")
            assert not report["completed"]
            assert vehicle.commands == []
        heard = " ".join(transcribe(speaker()))
    assert "negative" in heard
    assert "control" not in heard
    # The virtual microphone gives exact zeros in every pause.
    silent, _no_key, ready = said(running)[:3]
    assert (silent, ready) == ("The microphone is silent.", "Ready when you are.")
    assert not [text for text in said(running)[3:] if "icrophone" in text]


async def test_an_answer_just_after_hawks_own_voice_is_taken(
    pulse, spoken_wav, pilot_voice, tmp_path
):
    orders = [spoken_wav(text) for text in ("Hawk, take off.", "Hawk, go forward.")]
    speech = spoken(pilot_voice, "Three metres.", 0)
    speech = speech[np.flatnonzero(np.abs(speech) > 0.02)[0] :]
    # The pause is in the recording, so that a slow machine can only make it longer.
    answer = write_wav(tmp_path / "answer.wav", np.pad(speech, (round(0.4 * SAMPLE_RATE_HZ), 0)))
    pulse.couple()
    logs = tmp_path / "logs"
    async with udp_vehicle(2) as vehicle, spoken_flight(vehicle, logs, pulse.env) as running:
        for event, order in zip(("noted", "arrived"), orders, strict=True):
            await say_after(event, running, pulse, order)
        await running.until_seen("spoke", text="How far?")
        await asyncio.to_thread(pulse.play, answer)
        await running.until(lambda: len(running.seen("arrived")) == 2)
        await running.until(lambda: fallen_silent(running))
        await asyncio.sleep(2)

        assert vehicle.commands == ["arm", "takeoff", "move"]
        assert vehicle.truth.north_m == pytest.approx(3, abs=0.8)


async def test_push_to_talk_by_key_and_by_switch(pulse, spoken_wav, tmp_path):
    take_off, stop = spoken_wav("Hawk, take off."), spoken_wav("Stop.")
    forward = spoken_wav("Go forward three metres.")
    env = pulse.env | {"HAWK_COPILOT__TALK_CHANNEL": "7"}
    async with udp_vehicle(1) as vehicle:
        vehicle.set_channel(7, 1000)
        options = "--connect", vehicle.url, "--simulated", "--push-to-talk", "--mute"
        async with started("fly", *options, log_dir=tmp_path, env=env) as running:

            async def hear(recording):
                before = len(running.seen("heard"))
                await asyncio.to_thread(pulse.play, recording)
                await running.until(lambda: len(running.seen("heard")) > before)
                return running.seen("heard")[before]["note"]

            await running.until_seen("noted", topic="ready")
            assert await hear(take_off) == "the talk button was not pressed"
            running.type("")
            assert await hear(take_off) == ""
            assert await hear(forward) == "the talk button was not pressed"
            await running.until_seen("arrived")
            assert vehicle.commands == ["arm", "takeoff"]

            # The end of the keyboard is not the end of the flight.
            running.process.stdin.close()
            vehicle.set_channel(7, 2000)
            assert await hear(forward) == ""
            vehicle.set_channel(7, 1000)
            await running.until(lambda: "move" in vehicle.commands)
            assert await hear(stop) == "before the words ended"
            await running.until_seen("heard", note="the stop was sent before these words ended")
            assert await hear(forward) == "the talk button was not pressed"
            assert list(dict.fromkeys(vehicle.commands)) == ["arm", "takeoff", "move", "brake"]


def test_push_to_talk_is_not_for_typing():
    assert_refused(hawk("fly", "--sim", "--type", "--push-to-talk"), "--push-to-talk", "Choose one")


async def test_both_devices_are_unplugged_and_plugged_in_again(
    pulse, spoken_wav, transcribe, tmp_path
):
    status, take_off = spoken_wav("Hawk, status."), spoken_wav("Hawk, take off.")
    async with udp_vehicle(2) as vehicle, spoken_flight(vehicle, tmp_path, pulse.env) as running:
        await say(running, pulse, status)
        pulse.kill()
        for sense in ("microphone", "speaker"):
            await running.until_seen("sense", sense=sense, lost=True, silent=False)
        await asyncio.to_thread(pulse.restart)
        for sense in ("microphone", "speaker"):
            await running.until_seen("sense", sense=sense, lost=False, silent=False)
        await running.until(lambda: "Speaker restored." in said(running))
        await running.until(lambda: "Microphone restored." in said(running))
        with pulse.record() as speaker:
            await say(running, pulse, take_off)
            await running.until_seen("spoke", text="Taking off to two point five metres.")
            await asyncio.sleep(0.2)
            samples = speaker()
        assert vehicle.commands == ["arm", "takeoff"]

        with pulse.frozen():
            running.process.send_signal(signal.SIGINT)
            assert await running.exited() == (0, f"Logging to {running.flight}\n")
    assert "taking off" in " ".join(transcribe(samples))
