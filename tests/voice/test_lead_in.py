"""A speaker that swallows the first half second must not turn a "no" into a "yes"."""

from typing import get_args

import numpy as np
import pytest

from hawk.core import calls, events, steps
from hawk.core.state import Control
from hawk.hearing.files import resample
from hawk.safety.rules import Refusal, Rule
from hawk.voice.speaker import Speaker
from hawk.voice.wording import line_for
from tests.audio import silence, until
from tests.safety.situations import LIMITS, hovering

SWALLOWED_S = 0.5
BLIND_STOP = events.Began(call=calls.Hold(), step=steps.Brake(), blind=True)


class Tape:
    alive = True

    def __init__(self):
        self.sounds = []

    def play(self, samples, cut):
        self.sounds.append(samples)
        return True

    def close(self):
        pass


def refused(rule):
    reason = Refusal(rule, 7, 5).reason
    return events.Refused(
        text="", call=None, rule=rule.key, reason=reason, hint="", state=hovering()
    )


@pytest.mark.parametrize(
    ("event", "start"),
    [
        (refused(Rule.LANDING), "negative we are landing"),
        (BLIND_STOP, "no link"),
        (events.ControlChanged(control=Control.HAWK, mode="hold"), "i have control"),
        (events.Failed(fault="stop_not_taken"), "i could not see"),
    ],
    ids=["refusal", "no link", "control", "failure"],
)
async def test_the_first_words_survive(pilot_voice, transcribe, event, start):
    tape, rate_hz = Tape(), pilot_voice.sample_rate_hz
    ignore = dict.fromkeys(("on_start", "on_end", "on_health"), lambda *_: None)
    speaker = Speaker(pilot_voice, tape, **ignore)
    speaker.say(line_for(event, LIMITS))
    await until(lambda: not speaker.busy)
    speaker.close()

    heard = resample(np.concatenate(tape.sounds)[round(SWALLOWED_S * rate_hz) :], rate_hz)
    assert " ".join(transcribe(np.concatenate([silence(0.5), heard]))).startswith(start)


def test_all_bad_news_has_a_lead_in_and_a_read_back_is_not_delayed_by_one():
    news = [
        *map(refused, Rule),
        *(events.Failed(fault=fault) for fault in get_args(events.Fault)),
        *(events.ControlChanged(control=control, mode="hold") for control in Control),
        *(events.SenseChanged(sense=sense, lost=True) for sense in get_args(events.Sense)),
        *(events.Warned(concern=concern, raised=True) for concern in get_args(events.Concern)),
        events.Began(call=calls.Hold(), step=steps.Land()),
        events.Asked(question="tone"),
        BLIND_STOP,
    ]
    assert [event for event in news if not line_for(event, LIMITS).lead_in] == []
    assert not line_for(events.Began(call=calls.Hold(), step=steps.Brake()), LIMITS).lead_in
