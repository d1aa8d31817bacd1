"""Hearing a recording as fast as it can be decoded."""

from collections.abc import Callable, Iterable, Iterator

from hawk.core.settings import HearingSettings
from hawk.core.speech import SAMPLE_RATE_HZ, Utterance
from hawk.hearing.endpointing import Clip, Endpointer, Talking
from hawk.hearing.samples import Samples
from hawk.hearing.whisper import Whisper


def hear(
    blocks: Iterable[Samples],
    whisper: Whisper,
    settings: HearingSettings,
    needs_check: Callable[[str], bool],
) -> Iterator[Utterance]:
    """Each utterance, timed from the start of the audio."""
    for event in _endpoint(blocks, Endpointer(settings.end_silence_s)):
        if isinstance(event, Clip):
            yield whisper.transcribe(event, needs_check)


def _endpoint(blocks: Iterable[Samples], endpointer: Endpointer) -> Iterator[Talking | Clip]:
    sample_count = 0
    for block in blocks:
        sample_count += len(block)
        yield from endpointer.feed(block, sample_count / SAMPLE_RATE_HZ)
    # A recording is often trimmed to its last word, which is no sign that words are missing.
    yield from endpointer.flush()
