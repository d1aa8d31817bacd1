"""Pauses, corrections and noise, from real Whisper to the calls that `hawk hear` would print."""

import random

import numpy as np
import pytest

from benchmarks.recordings import Recordings, in_noise, padded, trimmed
from hawk.copilot.attention import interpret
from hawk.copilot.foresight import Foresight
from hawk.core.calls import Creep, Hold, Move, Takeoff, Yaw
from hawk.hearing.glimpses import GLIMPSE_FRAMES
from hawk.hearing.offline import hear
from hawk.hearing.whisper import WORTH_CHECKING
from hawk.understanding.grammar import Grammar
from hawk.voice.wording import FIXED_PHRASES
from tests.audio import silence, spoken

GRAMMAR = Grammar("Hawk")


@pytest.fixture(scope="module")
def calls(whisper, settings, foresight):
    def run(samples):
        heard = hear([samples], whisper, settings.hearing, foresight)
        return [c for words in heard for c in interpret(GRAMMAR, words, require_name=False)[1]]

    return run


@pytest.fixture(scope="module")
def real(speech_data):
    return Recordings(speech_data)


@pytest.mark.parametrize("pause_s", [0.45, 0.85])
@pytest.mark.parametrize(
    ("first", "second", "meant"),
    [
        ("Hawk, take off.", "No, wait.", [Hold()]),
        ("Hawk, take off", "to a height of four metres.", [Takeoff(height_m=4)]),
        ("Go forward two", "point five metres.", [Move(direction="forward", distance_m=2.5)]),
        ("Turn left", "ninety degrees.", [Yaw(direction="left", degrees=90)]),
        ("Go forward", "three metres.", [Move(direction="forward", distance_m=3)]),
        ("Creep forward", "one metre.", [Creep(direction="forward", distance_m=1)]),
        ("Please don't", "go forward three metres.", []),
    ],
)
def test_a_hesitation_does_not_cut_an_order_in_two(
    calls, pilot_voice, first, second, meant, pause_s
):
    one, other = (trimmed(spoken(pilot_voice, text)) for text in (first, second))
    assert calls(padded(np.concatenate([one, silence(pause_s), other]), 0.5, 1.5)) == meant


def test_whole_orders_half_a_second_apart_are_two(calls, pilot_voice):
    one, other = (trimmed(spoken(pilot_voice, f"Go {way} three metres.")) for way in ("up", "back"))
    heard = calls(padded(np.concatenate([one, silence(0.5), other]), 0.5, 1))
    assert [call.direction for call in heard] == ["up", "back"]


@pytest.mark.parametrize("gain", [0.01, 8])
def test_a_faint_or_clipped_microphone_is_understood(calls, pilot_voice, gain):
    speech = np.clip(gain * spoken(pilot_voice, "Go forward three metres."), -1, 1)
    assert calls(speech) == [Move(direction="forward", distance_m=3)]


@pytest.mark.parametrize("text", ["We flew to Portland last year.", "Paul, take off.", "Portland."])
def test_words_like_the_name_are_not_the_name(calls, pilot_voice, text):
    assert calls(spoken(pilot_voice, text)) == []


def test_no_line_of_hawks_is_a_clear_stop(whisper, settings, pilot_voice):
    """A clear stop acts over Hawk's own voice, where a doubtful one does not."""
    alert = Foresight(GRAMMAR, lambda: True)
    for line in FIXED_PHRASES:
        heard = hear([spoken(pilot_voice, line)], whisper, settings.hearing, alert)
        assert not [w for w in heard if w.sounds_like_stop and w.text == "Stop."], line


def test_hawks_voice_cut_in_mid_word_is_no_stop(whisper, pilot_voice):
    line = spoken(pilot_voice, "I have no key for the model, so plain orders only.")
    ends = range(len(line) // 2, len(line), 512)
    glimpses = (line[end - GLIMPSE_FRAMES * 512 : end] for end in ends)
    assert max(whisper.stop_probability(each, short=False) for each in glimpses) < WORTH_CHECKING


def test_real_stops_are_heard_through_rotors(calls, real, whisper, monkeypatch):
    chance = random.Random(0)
    sounds = [in_noise(padded(stop, 1, 1), real.rotors, 0, chance) for stop in real.stops[:30]]
    heard = [calls(sound) for sound in sounds]
    assert {call for each in heard for call in each} == {Hold()}
    # Processors round int8 differently, which moves both counts by up to three.
    monkeypatch.setattr(whisper, "stop_probability", lambda *_, **__: 0.0)
    by_transcript_alone = sum(bool(calls(sound)) for sound in sounds)
    assert sum(map(bool, heard)) >= max(20, by_transcript_alone + 3)


def test_rotors_and_wind_give_no_motion(calls, real):
    assert {call for noise in real.noises for call in calls(noise)} <= {Hold()}
