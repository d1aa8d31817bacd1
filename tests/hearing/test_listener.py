import asyncio
import threading
from types import SimpleNamespace

import numpy as np
import pytest

from hawk.hearing import listener as listener_module
from hawk.hearing.listener import MAX_BACKLOG_S, MAX_WAITING_CLIPS, Listener
from tests.audio import silence, spoken, until, words


class Ears:
    """A listener, and what it has reported."""

    def __init__(self, whisper, settings):
        self.heard, self.talking, self.callback_threads = [], [], set()
        self.health = []
        self.needs_check = lambda text: False
        self.listener = Listener(
            whisper,
            settings.hearing,
            SimpleNamespace(needs_check=lambda text: self.needs_check(text)),
            on_utterance=lambda utterance: self._note(self.heard, utterance),
            on_speech=lambda talking: self._note(self.talking, talking),
            on_health=self.health.append,
        )

    def _note(self, notes, news):
        self.callback_threads.add(threading.current_thread())
        notes.append(news)

    async def outcome(self):
        await asyncio.sleep(0)
        await until(lambda: not self.listener.busy)
        return [(words(utterance.text), utterance.fragment) for utterance in self.heard]


@pytest.fixture
async def ears(whisper, settings):
    ears = Ears(whisper, settings)
    yield ears
    ears.listener.close()


async def test_it_is_busy_from_the_first_word_to_the_transcript(ears, pilot_voice):
    ears.listener.feed(silence(1))
    assert not ears.listener.busy
    ears.listener.feed(spoken(pilot_voice, "Return home.", after_s=0))
    await until(lambda: ears.talking == [True])
    assert ears.listener.busy
    ears.listener.feed(silence(0.6))
    assert ears.listener.busy
    assert await ears.outcome() == [("return home", False)]
    assert ears.talking == [True, False]


async def test_sound_from_a_thread_is_decoded_off_the_loop_and_reported_on_it(ears, pilot_voice):
    checked_on = []
    ears.needs_check = lambda text: checked_on.append(threading.current_thread().name) or True
    blocks = np.array_split(spoken(pilot_voice, "Land.", after_s=1), 50)
    loop = asyncio.get_running_loop()
    before_s = loop.time()
    await asyncio.to_thread(lambda: [ears.listener.feed_threadsafe(block) for block in blocks])
    after_s = loop.time()
    assert await ears.outcome() == [("land", False)]
    assert words(ears.heard[0].unprompted_text) == "land"
    assert before_s - 0.1 < ears.heard[0].ended_s < after_s
    assert checked_on == ["whisper_0"]
    assert ears.callback_threads == {threading.current_thread()}


async def test_a_failed_decode_is_reported_and_hearing_goes_on(ears, pilot_voice, caplog):
    ears.needs_check = lambda text: 1 / ("Stop" in text)
    ears.listener.feed(spoken(pilot_voice, "Status."))
    ears.listener.feed(spoken(pilot_voice, "Stop."))
    assert await ears.outcome() == [("", True), ("stop", False)]
    assert "ZeroDivisionError" in caplog.text
    assert ears.health == [False, True]


async def test_a_decode_that_hangs_is_a_lost_sense(ears, pilot_voice, monkeypatch):
    monkeypatch.setattr(listener_module, "HUNG_S", 0)
    released = threading.Event()
    ears.needs_check = lambda text: released.wait(60) and False
    ears.listener.feed(spoken(pilot_voice, "Stop."))
    await until(lambda: ears.health == [False])
    released.set()
    assert await ears.outcome() == [("stop", False)]
    assert ears.health == [False, True]


async def test_an_overload_drops_the_oldest_and_says_so(ears, pilot_voice):
    for text in ["Status."] * (MAX_WAITING_CLIPS + 2) + ["Stop."]:
        ears.listener.feed(spoken(pilot_voice, text))
    outcome = await ears.outcome()
    assert len(outcome) == MAX_WAITING_CLIPS + 3
    assert outcome.count(("", True)) == 2
    assert outcome[-1] == ("stop", False)


async def test_a_blocked_loop_loses_the_oldest_sound_and_says_so(ears, pilot_voice):
    ears.listener.feed_threadsafe(spoken(pilot_voice, "Go forward three metres."))
    for _ in range(round(MAX_BACKLOG_S) + 1):
        ears.listener.feed_threadsafe(silence(1))
    ears.listener.feed_threadsafe(spoken(pilot_voice, "Stop."))
    assert await ears.outcome() == [("", True), ("stop", False)]


async def test_sound_that_dies_in_mid_speech_gives_a_fragment(ears, pilot_voice, monkeypatch):
    monkeypatch.setattr(listener_module, "STALL_S", 0.05)
    ears.listener.feed(spoken(pilot_voice, "Go forward three metres.", after_s=0))
    assert await ears.outcome() == [("go forward 3 meters", True)]
    assert ears.talking == [True, False]


async def test_nothing_is_reported_after_close(ears, pilot_voice):
    decoded = threading.Event()
    ears.needs_check = lambda text: decoded.set()
    ears.listener.feed(spoken(pilot_voice, "Stop."))
    ears.listener.close()
    ears.listener.feed(spoken(pilot_voice, "Stop."))
    await until(decoded.is_set)
    await asyncio.sleep(0.1)
    assert (ears.heard, ears.talking, ears.listener.busy) == ([], [], False)
