"""Gaps, slow decodes and failing workers, in virtual time. Each word is a level of sound."""

import asyncio
import itertools
import time
from types import SimpleNamespace

import async_solipsism
import numpy as np
import pytest

from hawk.copilot.foresight import Foresight
from hawk.core.speech import Utterance
from hawk.hearing import endpointing, offline
from hawk.hearing.listener import MAX_WAITING_CLIPS, Listener
from hawk.hearing.microphone import DOUBT_AFTER_S, Microphone
from hawk.hearing.outbox import MAX_HELD, Outbox
from hawk.hearing.transcript import Decode, Token
from hawk.hearing.vad import FRAME_S, FRAME_SAMPLES
from hawk.hearing.worker import Worker
from hawk.sound.protocol import BLOCK, Format
from hawk.understanding.grammar import Grammar

GRAMMAR = Grammar("Hawk")
MOVE = "Go forward 3 meters."
BROKEN = -1


class Vad:
    def speech_probability(self, frame):
        assert frame[0] != BROKEN
        return float(frame[0] > 0)


class Script:
    """Makes the sound of words, and stands in for Whisper. It loses `missed` from long text."""

    name = "Hawk"

    def __init__(self):
        self.words, self.missed = [""], None

    def blocks(self, *parts):
        """Each part is some words, or the seconds of a silence."""
        for part in parts:
            for word in part.split() if isinstance(part, str) else [""]:
                self.words.append(word)
                level, seconds = ((len(self.words) - 1) / 1000, 0.3) if word else (0, part)
                yield from [np.full(FRAME_SAMPLES, level, np.float32)] * round(seconds / FRAME_S)

    def encode(self, samples):
        levels = itertools.groupby(np.round(samples[::FRAME_SAMPLES] * 1000).astype(int))
        return [self.words[level] for level, _ in levels if level > 0]

    def decode(self, words, _, prompted):
        words = [word for word in words if word != self.missed] or words
        return Decode(" ".join(words), -0.1, False, tuple(Token(f" {w}", 0.99, {}) for w in words))

    def stop_probability(self, samples, short=True):
        return float("stop" in self.encode(samples))


class Ears:
    def __init__(self, settings, runner):
        self.script, self.heard, self.early, self.health = Script(), [], [], []
        self.decode_s, self.spot_s, self.alert = 0.15, 0.06, False
        self.hawk_audible = False
        self.foresight = Foresight(GRAMMAR, lambda: self.alert, lambda: self.hawk_audible)
        self._run, self._loop = runner.run, runner.get_loop()
        self._loop.run_in_executor = self._work
        self._run(self._listen(settings))

    async def _listen(self, settings):
        self.listener = Listener(
            self.script,
            settings.hearing,
            self.foresight,
            on_utterance=lambda said: (self.early if said.early else self.heard).append(said),
            on_speech=lambda _: None,
            on_health=self.health.append,
        )

    def _work(self, thread, job):
        def finish():
            try:
                outcome.set_result(job())
            except ZeroDivisionError as error:
                outcome.set_exception(error)

        outcome, spots = self._loop.create_future(), thread is self.listener._spotter.thread
        self._loop.call_later(self.spot_s if spots else self.decode_s, finish)
        return outcome

    def wait(self, seconds):
        self._run(asyncio.sleep(seconds))

    def say(self, *parts):
        async def feed():
            for block in self.script.blocks(*parts):
                await asyncio.sleep(FRAME_S)
                self.listener.feed(block)

        self._run(feed())

    def burst(self, *parts):
        for block in self.script.blocks(*parts):
            self.listener.feed_threadsafe(block)

    @property
    def whole(self):
        return [said.text for said in self.heard if not (said.fragment or said.sounds_like_stop)]


@pytest.fixture
def ears(settings, monkeypatch):
    monkeypatch.setattr(endpointing, "Vad", Vad)
    with asyncio.Runner(loop_factory=async_solipsism.EventLoop) as runner:
        runner.get_loop().call_soon_threadsafe = runner.get_loop().call_soon
        yield Ears(settings, runner)


@pytest.mark.parametrize(("before", "after"), [(1, MOVE), ("Go forward", "3 meters.")])
def test_speech_that_touches_a_gap_is_no_order(ears, before, after):
    ears.burst(1, "Status.", 1.5, before)
    ears.listener.gap_threadsafe()
    ears.burst(after, 1.5, "Land.", 1.5)
    ears.wait(3)
    assert ears.whole == ["Status.", "Land."]


@pytest.mark.parametrize("decode_s", [0.1, 0.5, 2])
def test_hawks_question_does_not_swallow_its_answer_however_slow_the_decode(ears, decode_s):
    ears.decode_s, ears.hawk_audible = decode_s, True
    ears.say(1, "How far?")
    ears.hawk_audible = False
    ears.say(0.45, "3 meters.", 6)
    assert ears.whole == ["How far?", "3 meters."]


def test_a_hesitation_after_hawk_has_spoken_still_waits_for_its_decode(ears):
    ears.decode_s, ears.hawk_audible = 0.5, True
    ears.say(1, "Steady.")
    ears.hawk_audible = False
    ears.say(1.5, "Go forward 2", 0.45, "point 5 meters.", 3)
    assert ears.whole == ["Steady.", "Go forward 2 point 5 meters."]


def test_sound_that_is_only_late_is_whole(ears):
    ears.say(1, "Go forward")
    ears.wait(1.3)
    ears.burst("3 meters.", 1.5)
    ears.wait(1)
    assert ears.whole == [MOVE]


def test_a_block_that_cannot_be_taken_in_is_a_gap_and_a_fault(ears):
    ears.burst(1, "Go forward")
    ears.listener.feed_threadsafe(np.full(FRAME_SAMPLES, BROKEN, np.float32))
    ears.burst("3 meters.", 1.5, "Land.", 1.5)
    ears.wait(3)
    assert (ears.whole, ears.health) == (["Land."], [False, True])


@pytest.mark.parametrize(
    ("zeros_s", "fault", "level", "is_gap"),
    [
        (1, None, 0.1, False),
        (1, "overflowed", 0.1, True),
        (1, "revived", 0.1, True),
        (1, "reopened", 0, True),
        (DOUBT_AFTER_S, "reopened", 0.1, True),
        (DOUBT_AFTER_S, "reopened", 0, False),
    ],
)
async def test_the_microphone_tells_of_a_gap_before_the_sound_after_it(
    settings, zeros_s, fault, level, is_gap
):
    story = []
    microphone = Microphone(
        settings.hearing, lambda _: story.append("sound"), print, on_gap=lambda: story.append("gap")
    )
    first, second = (SimpleNamespace(format=Format("", 16_000, 1, 0), revived=False) for _ in "12")
    microphone._capture(first, BLOCK.pack(False) + bytes(round(zeros_s * 16_000) * 4))
    first.revived = fault == "revived"
    block = BLOCK.pack(fault == "overflowed") + np.full(512, level, np.float32).tobytes()
    microphone._capture(second if fault == "reopened" else first, block)
    microphone.close()
    assert story == ["sound", *["gap"] * is_gap, "sound"]


@pytest.mark.parametrize(
    ("spoken", "handed_on"),
    [
        ([MOVE, "Abort!"], ["Abort!", MOVE]),
        ([MOVE, "Status.", "Abort!"], ["Abort!", MOVE, "Status."]),
        (["Hawk, give me room.", "Abort!"], ["Abort!", "Hawk, give me room."]),
        ([MOVE, "Status."], [MOVE, "Status."]),
        ([MOVE, "Then land."], [MOVE, "Then land."]),
        ([MOVE, "Land.", "Status."], ["Land.", MOVE, "Status."]),
        (["Land.", "Abort!"], ["Land.", "Abort!"]),
        ([MOVE, "No!"], ["No!"]),
        (["Stop and go up 2 meters.", "Abort!"], ["Abort!", "Stop and go up 2 meters."]),
    ],
)
def test_a_move_waits_for_what_has_already_been_said_after_it(ears, spoken, handed_on):
    ears.decode_s = 6
    ears.say(1, *(part for text in spoken for part in (text, 1.2)))
    ears.wait(30)
    assert ears.whole == handed_on
    assert len(ears.heard) == len(spoken)


def test_a_move_waits_for_a_stop_whose_closing_silence_is_not_over(ears):
    ears.decode_s = 2
    ears.say(1, MOVE, 1.1, "Abort!", 6)
    assert ears.whole == ["Abort!", MOVE]


def test_the_stop_in_front_of_a_move_does_not_wait():
    words = Utterance("Stop and go up 2 meters.", "heard", 0, 1)
    [stop] = Outbox(Foresight(GRAMMAR)).put(words, more_waiting=True)
    assert stop.early


def test_endless_talk_cannot_pile_up_behind_a_move():
    outbox, move = Outbox(Foresight(GRAMMAR)), Utterance(MOVE, "heard", 0, 1)
    [oldest] = [out for _ in range(MAX_HELD + 1) for out in outbox.put(move, more_waiting=True)]
    assert oldest.fragment


def test_no_move_outlives_a_later_utterance_that_was_shed(ears):
    ears.decode_s = 15
    ears.say(1, MOVE, 1.2, "Abort!", 1.2, *["Status.", 1.2] * MAX_WAITING_CLIPS)
    ears.wait(100)
    assert ears.whole == ["Status."] * MAX_WAITING_CLIPS


def test_talk_is_searched_for_a_stop_while_a_move_awaits_its_decode(ears):
    ears.decode_s = 6
    ears.say(1, MOVE, 1.2, "oh there is a dog so stop it is right over there")
    assert ears.early
    assert not ears.heard


def test_a_hung_spotter_is_a_lost_sense_that_a_transcript_does_not_restore(ears):
    ears.spot_s = 20
    ears.say(1, "Status.", 6, "Status.", 3)
    assert (ears.whole, ears.health) == (["Status."] * 2, [False])
    ears.spot_s = 0.06
    ears.wait(20)
    assert ears.health == [False, True]


def test_a_failing_spotter_is_a_lost_sense_until_it_works(ears, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(ears.script, "stop_probability", lambda *_, **__: 1 / 0)
        ears.say(1, "Status.", 2)
    assert (ears.whole, ears.health) == (["Status."], [False])
    ears.say("Status.", 2)
    assert ears.health == [False, True]


def test_a_slow_computer_is_no_lost_sense(ears):
    ears.decode_s = ears.spot_s = 2.5
    ears.say(1, *["Status.", 1.2] * 4, 15)
    assert ears.health == []


async def test_a_loop_that_was_held_up_does_not_blame_its_worker():
    health, done = [], asyncio.Event()
    worker = Worker("test", lambda: health.append(worker.healthy))
    worker.start(lambda: time.sleep(0.01), 0, lambda _: done.set(), if_failed=None)
    worker.thread.shutdown()
    await done.wait()
    assert health == [True]


@pytest.mark.parametrize(
    ("spoken", "missed", "only_a_stop"),
    [
        (["Go up 2 meters and hover stop"], "stop", True),
        (["Creep forward until I say stop"], None, False),
        (["No,", 0.29, MOVE], "No,", True),
        (["Negative,", 0.29, "seven metres is over the limit. Land."], None, False),
    ],
)
def test_words_are_only_a_stop_if_they_have_lost_one(ears, spoken, missed, only_a_stop):
    ears.alert, ears.script.missed = True, missed
    ears.say(1, *spoken, 2)
    assert ears.early
    assert [said.sounds_like_stop for said in ears.heard] == [only_a_stop]


def test_so_are_recorded_words(ears, settings):
    ears.alert, ears.script.missed = True, "stop"
    blocks = ears.script.blocks(1, "Go up 2 meters and hover stop", 2)
    [recorded] = offline.hear(blocks, ears.script, settings.hearing, ears.foresight)
    assert recorded.sounds_like_stop
