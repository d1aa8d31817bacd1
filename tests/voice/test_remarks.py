"""A remark gives way to everything."""

import asyncio

import pytest

from hawk.core.bus import Bus
from hawk.core.events import Asked, Heard, Remarked, Said, Speaking, Spoke
from hawk.voice.announcer import Announcer
from tests.audio import until
from tests.voice.test_speaker import HeldOutput

QUIP = "A bold choice."
CHATTER = Heard(text="", source="heard", route="ignored", delay_s=0)


@pytest.fixture
def deafens():
    return False


@pytest.fixture
async def voice(pilot_voice, settings, deafens):
    bus, events, output = Bus(), [], HeldOutput([])
    bus.subscribe(events.append)
    announcer = Announcer(settings.limits, bus, deafens=deafens)
    announcer.speak_through(pilot_voice, output, needed=False)
    yield bus, events, output, announcer
    announcer.close()


async def test_a_remark_waits_for_the_line_before_it(voice):
    bus, events, _, announcer = voice
    bus.emit(Asked(question="say_again"))
    bus.emit(Remarked(text=QUIP))
    await until(lambda: not announcer.busy)

    ends = [event for event in events if isinstance(event, Spoke)]
    assert ends == [Spoke(text=text, completed=True) for text in ("Say again?", QUIP)]


@pytest.mark.parametrize("news", [CHATTER, Asked(question="how_far"), "the pilot's voice"])
async def test_anything_newer_cuts_a_remark_off(voice, news):
    bus, events, output, announcer = voice
    output.held = True
    bus.emit(Remarked(text=QUIP))
    await until(lambda: Speaking(text=QUIP) in events)
    announcer.pilot_talking(True) if isinstance(news, str) else bus.emit(news)

    await until(lambda: Spoke(text=QUIP, completed=False) in events)


async def test_a_remark_does_not_wait_for_the_pilot_to_finish(voice):
    bus, events, _, announcer = voice
    announcer.pilot_talking(True)
    bus.emit(Remarked(text=QUIP))
    announcer.pilot_talking(False)
    await until(lambda: not announcer.busy)

    assert Speaking(text=QUIP) not in events


@pytest.mark.parametrize("deafens", [True])
async def test_a_remark_that_could_cost_an_order_is_only_shown(voice):
    bus, events, _, announcer = voice
    bus.emit(Remarked(text=QUIP))
    assert not announcer.busy
    await asyncio.sleep(0)

    assert events[1:] == [Said(text=QUIP, asks=False, aloud=False)]
