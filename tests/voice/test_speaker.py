import asyncio
import threading

import pytest

from hawk.core.speech import Line, Urgency
from hawk.voice import piper as piper_module
from hawk.voice import speaker as speaker_module
from hawk.voice.output import SilentOutput
from hawk.voice.piper import Piper
from hawk.voice.speaker import MAX_WAITING_LINES, Speaker
from tests.audio import TEST_VOICE, until

CALL_OUT = Line("Arrived.", Urgency.CALL_OUT)
NORMAL = Line("Forward three metres. Carefully.")
URGENT = Line("Holding.", Urgency.URGENT)


class HeldOutput:
    """Plays instantly, or when `held` for as long as the test likes."""

    def __init__(self, story):
        self.story, self.alive, self.held, self.closed = story, True, False, False

    def play(self, samples, cut):
        assert len(samples)
        self.story.append("sound")
        while self.held and not cut.wait(0.005):
            continue
        return self.alive and not cut.is_set()

    def close(self):
        self.closed = True


class Mouth:
    """A speaker, and the story of what it did."""

    def __init__(self, piper, output=None):
        self.story, self.ends, self.health = [], [], []
        self.output = output or HeldOutput(self.story)
        self.speaker = Speaker(
            piper,
            self.output,
            on_start=self.story.append,
            on_end=self._ended,
            on_health=self.health.append,
        )

    def _ended(self, line, completed):
        assert threading.current_thread() is threading.main_thread()
        self.story.append(completed)
        self.ends.append((line, completed))

    async def hold(self, line):
        self.output.held = True
        self.speaker.say(line)
        await until(lambda: "sound" in self.story)

    async def finish(self):
        self.output.held = False
        await until(lambda: not self.speaker.busy)
        return self.ends


@pytest.fixture
async def mouth(pilot_voice, monkeypatch):
    # So that a slow machine cannot make a call-out late.
    monkeypatch.setattr(speaker_module, "CALL_OUT_PATIENCE_S", 60)
    mouth = Mouth(pilot_voice)
    yield mouth
    mouth.speaker.close()


async def test_lines_come_in_order_with_their_sound_between_start_and_end(mouth):
    tone = Line("")
    mouth.speaker.say(NORMAL)
    mouth.speaker.say(tone)
    assert mouth.speaker.busy
    await mouth.finish()
    assert mouth.story == [NORMAL, "sound", "sound", True, tone, "sound", True]


async def test_an_urgent_line_cuts_and_clears_everything_less_urgent(mouth):
    queued = Line("Landing.")
    await mouth.hold(NORMAL)
    for line in (queued, CALL_OUT, URGENT):
        mouth.speaker.say(line)
    await until(lambda: URGENT in mouth.story)
    await mouth.finish()
    assert mouth.ends == [(queued, False), (CALL_OUT, False), (NORMAL, False), (URGENT, True)]
    assert mouth.story == [NORMAL, "sound", False, False, False, URGENT, "sound", True]


async def test_an_urgent_line_does_not_cut_another(mouth):
    second = Line("You have control.", Urgency.URGENT)
    await mouth.hold(URGENT)
    mouth.speaker.say(second)
    assert await mouth.finish() == [(URGENT, True), (second, True)]


async def test_a_call_out_waits_for_the_pilot_and_gives_way_to_other_lines(mouth):
    mouth.speaker.pilot_talking = True
    mouth.speaker.say(CALL_OUT)
    mouth.speaker.say(NORMAL)
    await until(lambda: mouth.ends)
    await asyncio.sleep(0.2)
    assert CALL_OUT not in mouth.story
    mouth.speaker.pilot_talking = False
    assert await mouth.finish() == [(NORMAL, True), (CALL_OUT, True)]


async def test_a_call_out_is_dropped_rather_than_said_late(mouth, monkeypatch):
    monkeypatch.setattr(speaker_module, "CALL_OUT_PATIENCE_S", 0.05)
    await mouth.hold(NORMAL)
    mouth.speaker.say(CALL_OUT)
    await until(lambda: mouth.ends)
    assert await mouth.finish() == [(CALL_OUT, False), (NORMAL, True)]
    assert CALL_OUT not in mouth.story


async def test_a_hush_cuts_even_an_urgent_line_and_keeps_only_an_unheard_warning(mouth):
    warning, stale = (
        Line("Link lost.", Urgency.URGENT, lead_in=True),
        Line("Landing.", Urgency.URGENT),
    )
    await mouth.hold(URGENT)
    for line in (stale, warning, NORMAL):
        mouth.speaker.say(line)
    mouth.speaker.hush()
    await until(lambda: warning in mouth.story)
    assert await mouth.finish() == [
        (stale, False),
        (NORMAL, False),
        (URGENT, False),
        (warning, True),
    ]


@pytest.mark.parametrize("after_hush", [True, False], ids=["after a hush", "a polite line"])
@pytest.mark.parametrize("finishes", [True, False], ids=["the pilot finishes", "endless noise"])
async def test_waiting_for_the_pilot(mouth, pilot_voice, monkeypatch, after_hush, finishes):
    monkeypatch.setattr(speaker_module, "PILOT_PATIENCE_S", 600 if finishes else 0.1)
    line = URGENT if after_hush else Line(URGENT.text, polite=True)
    # Into the cache, so that only the pilot can hold it up.
    list(pilot_voice.say(line.text))
    mouth.speaker.pilot_talking = True
    if after_hush:
        mouth.speaker.hush()
    mouth.speaker.say(line)
    if finishes:
        await asyncio.sleep(0.3)
        assert mouth.story == []
        mouth.speaker.pilot_talking = False
    assert await mouth.finish() == [(line, True)]


async def test_a_full_queue_drops_its_oldest_line(mouth):
    await mouth.hold(URGENT)
    for line in [NORMAL] + [Line("")] * MAX_WAITING_LINES:
        mouth.speaker.say(line)
    ends = await mouth.finish()
    assert ends == [(NORMAL, False), (URGENT, True)] + [(Line(""), True)] * MAX_WAITING_LINES


async def test_close_ends_every_line_once(mouth):
    await mouth.hold(URGENT)
    mouth.speaker.say(NORMAL)
    mouth.speaker.close()
    mouth.speaker.say(CALL_OUT)
    await asyncio.sleep(0.1)
    assert await mouth.finish() == [(URGENT, False), (NORMAL, False), (CALL_OUT, False)]
    assert mouth.output.closed


async def test_a_dead_output_is_reported_and_so_is_its_return(mouth):
    mouth.output.alive = False
    mouth.speaker.say(NORMAL)
    await until(lambda: mouth.health and mouth.ends)
    mouth.output.alive = True
    mouth.speaker.say(URGENT)
    await until(lambda: mouth.health == [False, True])
    assert await mouth.finish() == [(NORMAL, False), (URGENT, True)]


@pytest.mark.parametrize("part", ["sentence", "play"])
async def test_a_failure_ends_only_its_own_line(mouth, pilot_voice, monkeypatch, caplog, part):
    with monkeypatch.context() as patch:
        patch.setattr(mouth.output if part == "play" else pilot_voice, part, lambda *_: 1 / 0)
        mouth.speaker.say(NORMAL)
        await mouth.finish()
    mouth.speaker.say(URGENT)
    assert await mouth.finish() == [(NORMAL, False), (URGENT, True)]
    assert "ZeroDivisionError" in caplog.text


async def test_preparing_gives_way_to_a_real_line_and_then_resumes(tmp_path, monkeypatch, capfd):
    monkeypatch.setattr(piper_module, "cache_folder", lambda: tmp_path)
    piper, made = Piper.load(TEST_VOICE), []
    make = piper.sentence

    def make_and_note(sentence, interrupt):
        samples = make(sentence, interrupt)
        made.append(sentence)
        return samples

    piper.sentence = make_and_note
    mouth = Mouth(piper)
    long = "This sentence goes on " + "and on " * 10 + "for some time."
    mouth.speaker.prepare([long, "Landing. Landing."])
    assert not mouth.speaker.busy
    mouth.speaker.say(URGENT)
    await until(lambda: len(made) == 3)
    assert await mouth.finish() == [(URGENT, True)]
    mouth.speaker.close()
    assert made == [URGENT.text, long, "Landing."]
    assert capfd.readouterr() == ("", "")


async def test_silent_output_takes_as_long_as_the_speech(pilot_voice):
    mouth = Mouth(pilot_voice, SilentOutput(pilot_voice.sample_rate_hz))
    [samples] = pilot_voice.say(URGENT.text)
    loop = asyncio.get_running_loop()
    started_s = loop.time()
    mouth.speaker.say(NORMAL)
    await until(lambda: mouth.story)
    mouth.speaker.say(URGENT)
    assert await mouth.finish() == [(NORMAL, False), (URGENT, True)]
    mouth.speaker.close()
    assert loop.time() - started_s >= len(samples) / pilot_voice.sample_rate_hz


@pytest.mark.parametrize("part", ["sentence", "play"])
@pytest.mark.parametrize("fault", ["fails", "hangs"])
async def test_a_voice_that_fails_or_hangs_is_lost_and_recovers_unprompted(
    mouth, pilot_voice, monkeypatch, part, fault
):
    owner, released = mouth.output if part == "play" else pilot_voice, threading.Event()
    work = getattr(owner, part)
    broken = {"fails": lambda *_: 1 / 0, "hangs": lambda *given: released.wait(60) and work(*given)}
    list(pilot_voice.say(URGENT.text))
    with monkeypatch.context() as patch:
        patch.setattr(speaker_module, "HUNG_S", 0)
        patch.setattr(owner, part, broken[fault])
        mouth.speaker.say(URGENT)
        await until(lambda: mouth.health == [False])
    released.set()
    await until(lambda: mouth.health == [False, True])


async def test_a_cached_sentence_does_not_show_that_the_voice_works(
    mouth, pilot_voice, monkeypatch
):
    [cached] = pilot_voice.say(URGENT.text)
    monkeypatch.setattr(pilot_voice, "sentence", lambda text, _: {URGENT.text: cached}[text])
    mouth.speaker.say(NORMAL)
    await until(lambda: mouth.health)
    mouth.speaker.say(URGENT)
    assert await mouth.finish() == [(NORMAL, False), (URGENT, True)]
    mouth.speaker._check_health()
    assert mouth.health == [False]


@pytest.mark.parametrize("closes", [False, True])
async def test_a_dropped_copy_does_not_end_before_the_line_that_is_being_spoken(mouth, closes):
    await mouth.hold(URGENT)
    mouth.speaker.say(URGENT)
    mouth.speaker.say(URGENT)
    await asyncio.sleep(0)
    assert mouth.ends == []
    if closes:
        mouth.speaker.close()
    assert await mouth.finish() == [(URGENT, not closes), (URGENT, False), (URGENT, not closes)]
