"""Only a stop acts on unfinished words, and one spoken stop is sent once (promises 8, 13, 14)."""

import asyncio

import pytest

from hawk.core.speech import Utterance
from tests.flights.test_own_voice import creeping, speak
from tests.flights.virtual import story


def hear(rig, text, started_s, **signs):
    rig.copilot.hear(Utterance(text, "heard", started_s, rig.now(), text, **signs))


@story
async def test_a_stop_heard_early_and_again_in_the_transcript_is_sent_once(rig):
    await creeping(rig)
    await asyncio.sleep(2)
    started_s = rig.now() - 0.4
    for early in (True, True, False):
        hear(rig, "Stop.", started_s, early=early, sounds_like_stop=early)
        assert rig.sent == ["brake"]
        await asyncio.sleep(0.1)
    await rig.settle()

    assert rig.said == ["Holding position."]


@story
async def test_the_order_after_an_early_stop_is_flown_and_can_be_stopped_at_once(rig):
    await creeping(rig)
    started_s = rig.now() - 0.4
    hear(rig, "Stop.", started_s, early=True, sounds_like_stop=True)
    await asyncio.sleep(0.5)
    hear(rig, "Stop and land.", started_s)
    await rig.until(lambda: "land" in rig.sent)
    hear(rig, "Stop.", rig.now(), early=True, sounds_like_stop=True)

    assert rig.sent[-2:] == ["hold", "brake"]


@pytest.mark.parametrize("text", ["Land.", "Go up 2 meters.", "Hawk, return home."])
@story
async def test_no_other_order_acts_early(rig, text):
    await creeping(rig)
    hear(rig, text, rig.now() - 1, early=True)
    await asyncio.sleep(2)

    assert (rig.sent, rig.said) == ([], [])


@story
async def test_an_order_in_doubt_is_asked_for_again(rig):
    await rig.take_off()
    hear(rig, "Hawk, go up 2 meters.", rig.now() - 1, rival_text="Hawk, go up 3 meters.")
    await asyncio.sleep(2)

    assert (rig.sent, rig.said) == ([], ["Say again?"])


@pytest.mark.parametrize(
    ("text", "after_s", "stops"),
    [
        ("Drop.", 0, False),
        ("", 0, False),
        ("Drop.", 1.5, False),
        ("Stuff.", 1.5, True),
        ("", 1.5, True),
    ],
)
@story
async def test_a_doubtful_stop_is_never_hawks_own_voice(rig, text, after_s, stops):
    await creeping(rig)
    await speak(rig, "Dropped.", then_s=after_s)
    hear(rig, text, rig.now() - 0.5, sounds_like_stop=True)

    assert rig.sent == ["brake"] * stops
