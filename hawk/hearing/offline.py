"""Hearing a recording as fast as it can be decoded."""

from collections.abc import Iterable, Iterator

from hawk.core.settings import HearingSettings
from hawk.core.speech import SAMPLE_RATE_HZ, Utterance
from hawk.hearing.endpointing import Clip, Endpointer, Pause, Sound
from hawk.hearing.glimpses import Glimpse
from hawk.hearing.recogniser import Foresight, Recogniser
from hawk.hearing.samples import Samples
from hawk.hearing.whisper import Whisper


def hear(
    blocks: Iterable[Samples], whisper: Whisper, settings: HearingSettings, foresight: Foresight
) -> Iterator[Utterance]:
    """Each whole utterance, as live hearing would give it, timed from the start of the audio."""
    # With something to stop, every pause is decoded, since it may follow a "no".
    endpointer = Endpointer(settings, live=foresight.alert)
    recogniser = Recogniser(whisper, foresight)
    guesses: dict[Clip, Utterance] = {}
    stopped_in_s = None

    def take(sounds: Iterable[Sound]) -> Iterator[Utterance]:
        nonlocal guesses, stopped_in_s
        for sound in sounds:
            match sound:
                case Glimpse() if recogniser.is_worth_a_look(sound):
                    if stop := recogniser.spot(sound):
                        stopped_in_s = stop.started_s
                        yield from [] if stop.early else [stop]
                case Pause(clip):
                    guess = recogniser.transcribe(clip)
                    guesses = {clip: guess.words}
                    if recogniser.early_stop(guess.words):
                        stopped_in_s = clip.started_s
                    yield from take(endpointer.settle(clip, guess.ending))
                case Clip():
                    words = guesses.get(sound) or recogniser.transcribe(sound).words
                    yield recogniser.after_stop(words) if words.started_s == stopped_in_s else words

    sample_count = 0
    for block in blocks:
        sample_count += len(block)
        yield from take(endpointer.feed(block, sample_count / SAMPLE_RATE_HZ))
    # A recording is often trimmed to its last word, which is no sign that words are missing.
    yield from take(endpointer.flush())
