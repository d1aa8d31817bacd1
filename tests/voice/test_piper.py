import numpy as np
import pytest

from hawk.core.errors import SetupError
from hawk.voice import piper as piper_module
from hawk.voice.models import voice_file
from hawk.voice.piper import Interrupt, Piper, sentences
from tests.audio import TEST_VOICE, spoken


def test_sentences_end_at_their_stops_but_not_at_a_decimal_point():
    assert sentences(" Up 2.5 metres.\nHow far?  Say again") == [
        "Up 2.5 metres.",
        "How far?",
        "Say again",
    ]


def test_it_speaks_a_sentence_at_a_time(pilot_voice):
    first, second = pilot_voice.say("Holding. Forward three metres.")
    assert first.dtype == np.float32
    assert 0.3 < len(first) / pilot_voice.sample_rate_hz < 1 < len(second) / len(first)
    assert 0.5 < np.abs(first).max() < 1


@pytest.mark.parametrize("text", ["", "...", "\U0001f681", "[[", "a\0b", "\udcff"])
def test_odd_text_is_no_error(pilot_voice, text):
    assert all(np.isfinite(samples).all() for samples in pilot_voice.say(text))


def test_speech_is_repeatable_and_a_later_run_finds_it_on_disk(pilot_voice, tmp_path, monkeypatch):
    monkeypatch.setattr(piper_module, "cache_folder", lambda: tmp_path)
    [first] = Piper.load(str(voice_file(TEST_VOICE))).say("Holding.")
    assert np.array_equal(first, next(pilot_voice.say("Holding.")))

    later, forbidden = Piper.load(TEST_VOICE), Interrupt()
    forbidden.set()
    assert np.array_equal(later.sentence("Holding.", forbidden), first)
    with pytest.raises(Exception, match="terminate"):
        later.sentence("Landing.", forbidden)


def test_the_default_voice_is_understood(settings, transcribe):
    voice = Piper.load(settings.voice.model)
    assert transcribe(spoken(voice, "Forward three metres.")) == ["forward 3 meters"]


@pytest.mark.parametrize("model", ["", "cori", "missing.onnx", "../en_GB-cori-high", "."])
def test_an_unknown_voice_gives_the_remedy(model):
    with pytest.raises(SetupError, match=r"Cannot find the voice.*set voice\.model"):
        Piper.load(model)


def test_a_voice_file_must_be_whole(pilot_voice, tmp_path, capfd):
    path = tmp_path / "voice.onnx"
    path.write_text("junk")
    with pytest.raises(SetupError, match=r"voice\.onnx\.json"):
        Piper.load(str(path))
    (tmp_path / "voice.onnx.json").symlink_to(f"{voice_file(TEST_VOICE)}.json")
    with pytest.raises(SetupError, match="Cannot load the voice"):
        Piper.load(str(path))
    assert capfd.readouterr() == ("", "")
