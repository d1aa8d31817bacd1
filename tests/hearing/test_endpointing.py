import numpy as np
import pytest

from hawk.core.speech import SAMPLE_RATE_HZ
from hawk.hearing.endpointing import LONGEST_UTTERANCE_S, Clip, Endpointer, Talking
from tests.audio import silence, spoken


@pytest.fixture(scope="module")
def speech(pilot_voice):
    return spoken(pilot_voice, "Go forward three metres.", before_s=0, after_s=0)


def events(*parts, block=512, end_silence_s=0.4):
    audio = np.concatenate(parts)
    endpointer = Endpointer(end_silence_s)
    found = []
    for start in range(0, len(audio), block):
        samples = audio[start : start + block]
        found += endpointer.feed(samples, (start + len(samples)) / SAMPLE_RATE_HZ)
    return found


def clips(found):
    return [event for event in found if isinstance(event, Clip)]


def test_silence_is_no_utterance():
    assert events(silence(5)) == []


def test_talking_is_announced_before_the_clip(speech):
    started, ended, clip = events(silence(1), speech, silence(1))
    assert (started, ended, clip.fragment) == (Talking(True), Talking(False), False)


@pytest.mark.parametrize("block", [37, 511, 4800, 10**6])
def test_block_size_changes_nothing(speech, block):
    audio = (silence(1), speech, silence(1))
    [expected], [clip] = clips(events(*audio)), clips(events(*audio, block=block))
    assert np.array_equal(clip.samples, expected.samples)
    assert (clip.started_s, clip.ended_s) == pytest.approx((expected.started_s, expected.ended_s))


def test_a_clip_holds_all_of_the_speech(speech):
    [clip] = clips(events(silence(1), speech, silence(1)))
    assert np.array_equal(np.trim_zeros(clip.samples), np.trim_zeros(speech))


@pytest.mark.parametrize(
    ("pause_s", "end_silence_s", "count"), [(0.15, 0.4, 1), (0.7, 0.4, 2), (0.7, 1.2, 1)]
)
def test_only_a_long_enough_pause_ends_an_utterance(speech, pause_s, end_silence_s, count):
    found = events(speech, silence(pause_s), speech, silence(2), end_silence_s=end_silence_s)
    assert len(clips(found)) == count


def test_endless_talk_comes_out_in_overlapping_fragments(speech):
    found = events(*[speech] * 23, silence(1), speech, silence(1))
    *pieces, next_order = clips(found)
    assert [piece.fragment for piece in pieces] == [True, True, True]
    assert all(len(piece.samples) / SAMPLE_RATE_HZ < LONGEST_UTTERANCE_S + 1 for piece in pieces)
    assert pieces[1].started_s < pieces[0].ended_s - 0.5
    assert not next_order.fragment
    assert found.count(Talking(True)) == 2


def test_speech_on_either_side_of_a_gap_is_a_fragment(speech):
    endpointer = Endpointer(0.4)
    found = endpointer.feed(speech[:8000], 0.5) + endpointer.gap()
    found += endpointer.feed(np.concatenate([speech[12_000:], silence(1), speech, silence(1)]), 9)
    assert [clip.fragment for clip in clips(found)] == [True, True, False]


def test_samples_that_are_not_numbers_do_not_deafen_it(speech):
    [clip] = clips(events(np.full(2000, np.nan, np.float32), speech, silence(1)))
    assert np.isfinite(clip.samples).all()
