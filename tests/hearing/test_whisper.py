import ctranslate2
import numpy as np
import pytest

from hawk.core.errors import SetupError
from hawk.core.speech import SAMPLE_RATE_HZ
from hawk.hearing import whisper as whisper_module
from hawk.hearing.endpointing import Clip
from hawk.hearing.files import read_audio
from hawk.hearing.offline import hear
from hawk.hearing.recogniser import Recogniser
from hawk.hearing.whisper import Whisper
from tests.audio import silence, spoken, words

CHAIN = (
    "Go forward three metres then turn right ninety degrees then go up two metres "
    "then go left four metres then turn left forty five degrees then return home."
)


@pytest.mark.parametrize(
    ("said", "heard"),
    [
        ("Hawk, take off.", "hawk take off"),
        ("Go forward three metres.", "go forward 3 meters"),
        ("Go forward seven metres.", "go forward 7 meters"),
        ("Stop.", "stop"),
        ("Turn right ninety degrees.", "turn right 90 degrees"),
        ("Confirm.", "confirm"),
        ("Status.", "status"),
        ("Return home.", "return home"),
        ("Land.", "land"),
    ],
)
def test_orders_are_heard(transcribe, pilot_voice, said, heard):
    assert transcribe(spoken(pilot_voice, said)) == [heard]


@pytest.mark.parametrize(("said", "needed"), [("Hawk, take off.", "takeoff"), ("Land.", "land")])
def test_take_off_and_land_survive_without_the_prompt(
    whisper, settings, foresight, pilot_voice, said, needed
):
    [utterance] = hear([spoken(pilot_voice, said)], whisper, settings.hearing, foresight)
    assert needed in words(utterance.unprompted_text).replace(" ", "")


@pytest.mark.parametrize("said", ["Don't go forward three metres.", "Hawk don't take off."])
def test_the_prompt_does_not_swallow_a_negation(transcribe, pilot_voice, said):
    [heard] = transcribe(spoken(pilot_voice, said))
    assert "don't" in heard


def test_an_utterance_carries_its_times_and_its_sound(whisper, settings, foresight, pilot_voice):
    speech = spoken(pilot_voice, "Return home.", before_s=0, after_s=0)
    speech_s = len(speech) / SAMPLE_RATE_HZ
    [utterance] = hear([silence(2), speech, silence(2)], whisper, settings.hearing, foresight)
    assert utterance.started_s == pytest.approx(2, abs=0.15)
    assert utterance.ended_s == pytest.approx(2 + speech_s, abs=0.15)
    assert speech_s < len(utterance.pcm) / 2 / SAMPLE_RATE_HZ < speech_s + 1
    assert (utterance.source, utterance.fragment) == ("heard", False)
    assert utterance.unprompted_text is None


def test_speech_that_runs_to_the_end_of_the_recording_is_whole(
    whisper, settings, foresight, pilot_voice
):
    [utterance] = hear([spoken(pilot_voice, "Stop.", 0, 0)], whisper, settings.hearing, foresight)
    assert (words(utterance.text), utterance.fragment) == ("stop", False)


def test_a_chain_of_orders_fits_the_token_cap(whisper, settings, foresight, pilot_voice):
    [utterance] = hear([spoken(pilot_voice, CHAIN)], whisper, settings.hearing, foresight)
    assert words(utterance.text).startswith("go forward 3 meters")
    assert words(utterance.text).endswith("return home")
    assert not utterance.fragment


def test_a_transcript_cut_by_the_cap_is_a_fragment(
    whisper, settings, foresight, pilot_voice, monkeypatch
):
    monkeypatch.setattr(whisper_module, "TOKENS_PER_S", 0)
    [utterance] = hear([spoken(pilot_voice, CHAIN)], whisper, settings.hearing, foresight)
    assert words(utterance.text).startswith("go forward 3 meters")
    assert "home" not in utterance.text
    assert utterance.fragment


def test_the_multilingual_model_hears_english(settings, foresight, pilot_voice):
    hearing = settings.hearing.model_copy(update={"model": "base"})
    samples = spoken(pilot_voice, "Kestrel go forward three metres.")
    [utterance] = hear([samples], Whisper.load(hearing, "Kestrel"), hearing, foresight)
    assert words(utterance.text) == "kestrel go forward 3 meters"


def test_a_real_person_is_heard(transcribe, speech_data):
    blocks = read_audio(speech_data / "command/go_forward_ten_meters.flac")
    assert transcribe(np.concatenate(list(blocks))) == ["go forward 10 meters"]


def test_noise_that_gets_past_the_vad_gives_no_words(whisper, foresight, speech_data):
    recordings = sorted(speech_data.glob("noise/*.flac"))[::3]
    clips = [np.concatenate(list(read_audio(path)))[:24_000] for path in recordings]
    recogniser = Recogniser(whisper, foresight)
    texts = {recogniser.transcribe(Clip(clip, 0, 1.5, False)).words.text for clip in clips}
    assert texts == {""}


@pytest.mark.skipif(ctranslate2.get_cuda_device_count(), reason="needs a computer with no CUDA")
def test_a_graphics_card_that_does_not_work_is_passed_over_unless_demanded(settings, monkeypatch):
    monkeypatch.setattr(ctranslate2, "get_cuda_device_count", lambda: 1)
    whisper = Whisper.load(settings.hearing)
    assert whisper.processor == "cpu"
    assert "cannot use CUDA" in whisper.gpu_fault
    with pytest.raises(SetupError, match=r"cannot use CUDA.*hearing\.processor"):
        Whisper.load(settings.hearing.model_copy(update={"processor": "cuda"}))
