"""Live hearing: sound goes in, and utterances come out on the event loop.

One thread transcribes, beginning at each pause in case it is the last. Another only looks for
"stop", so that a stop never waits for a transcript.
"""

import asyncio
import logging
from collections import deque
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from typing import TypeVar

from hawk.core.settings import HearingSettings
from hawk.core.speech import SAMPLE_RATE_HZ, Utterance
from hawk.hearing.backlog import Backlog
from hawk.hearing.endpointing import Clip, Endpointer, Sound, Talking
from hawk.hearing.glimpses import Glimpse
from hawk.hearing.recogniser import Foresight, Recogniser, Transcript
from hawk.hearing.samples import Samples, to_pcm
from hawk.hearing.whisper import Whisper

MAX_WAITING_CLIPS = 4
# Sound that stops arriving in mid-speech must not leave the pilot "talking" for ever.
STALL_S = 2.0
# A decode that outlasts its speech by this much has hung.
HUNG_S = 3.0

News = TypeVar("News")
log = logging.getLogger(__name__)


class Listener:
    """Build it inside the running loop. Only `feed_threadsafe` may be called from elsewhere.

    Speech that is lost, to an overload or a failed decode, comes out as an empty fragment.
    """

    def __init__(
        self,
        whisper: Whisper,
        settings: HearingSettings,
        foresight: Foresight,
        *,
        on_utterance: Callable[[Utterance], None],
        on_speech: Callable[[bool], None],
        on_health: Callable[[bool], None] = lambda well: None,
    ) -> None:
        self._loop = asyncio.get_running_loop()
        self._recogniser = Recogniser(whisper, foresight)
        self._on_utterance = on_utterance
        self._on_speech = on_speech
        self._on_health = on_health
        self._healthy = True
        self._overdue: asyncio.TimerHandle | None = None
        self._endpointer = Endpointer(settings)
        self._transcriber = ThreadPoolExecutor(1, "whisper")
        self._spotter = ThreadPoolExecutor(1, "spotter")
        self._backlog = Backlog()
        # Utterances that have ended, oldest first.
        self._waiting: deque[Clip] = deque()
        self._decoding: Clip | None = None
        self._wanted: Clip | None = None
        self._guess: tuple[Clip, Utterance] | None = None
        # Glimpses overlap, so on a slow computer the newest stand for the rest.
        self._glimpses: deque[Glimpse] = deque(maxlen=2)
        self._spotting = False
        # The starts of the utterances in which a stop has been heard early.
        self._stopped_in_s: deque[float] = deque(maxlen=MAX_WAITING_CLIPS + 2)
        self._stall: asyncio.TimerHandle | None = None
        self._untold = 0
        self._closed = False

    @property
    def busy(self) -> bool:
        """Speech is open, or awaits its decode."""
        working = self._decoding is not None or self._spotting or self._untold > 0
        return not self._closed and (self._endpointer.talking or working)

    def feed(self, samples: Samples) -> None:
        """Take sound that has just been captured. Silence must be fed too: it ends speech."""
        self._hear(samples, self._loop.time())

    def feed_threadsafe(self, samples: Samples) -> None:
        # Stamped here, so that a busy loop cannot make old words look new.
        if not self._closed and self._backlog.add(samples.copy(), self._loop.time()):
            self._loop.call_soon_threadsafe(self._catch_up)

    def close(self) -> None:
        self._closed = True
        if self._stall:
            self._stall.cancel()
        self._transcriber.shutdown(wait=False)
        self._spotter.shutdown(wait=False)

    def _catch_up(self) -> None:
        blocks, overflowed = self._backlog.take()
        if overflowed and not self._closed:
            lost_s = blocks[0][1]
            self._sound_lost()
            self._tell(self._on_utterance, Utterance("", "heard", lost_s, lost_s, fragment=True))
        for samples, captured_s in blocks:
            self._hear(samples, captured_s)

    def _hear(self, samples: Samples, captured_s: float) -> None:
        if self._closed:
            return
        self._handle(self._endpointer.feed(samples, captured_s))
        if self._stall:
            self._stall.cancel()
        if self._endpointer.talking:
            self._stall = self._loop.call_later(STALL_S, self._sound_lost)

    def _sound_lost(self) -> None:
        self._handle(self._endpointer.gap())

    def _handle(self, sounds: Iterable[Sound]) -> None:
        for sound in sounds:
            match sound:
                case Talking(now):
                    self._tell(self._on_speech, now)
                case Glimpse() if self._recogniser.is_worth_a_look(sound):
                    self._glimpses.append(sound)
                case Clip():
                    self._waiting.append(sound)
                    self._shed()
        self._spot_next()
        self._transcribe_next()

    def _shed(self) -> None:
        """The oldest go, since the newest may be "stop"."""
        for clip in list(self._waiting)[:-MAX_WAITING_CLIPS]:
            if clip is not self._decoding:
                self._waiting.remove(clip)
                self._deliver(_lost(clip))

    def _transcribe_next(self) -> None:
        guessed = self._guess[0] if self._guess else None
        if self._guess and self._waiting and self._waiting[0] is guessed:
            self._waiting.popleft()
            self._deliver(self._guess[1])
        clip = self._waiting[0] if self._waiting else self._endpointer.paused
        self._wanted = clip
        if clip and clip is not guessed and not self._decoding:
            self._decoding = clip
            patience_s = HUNG_S + len(clip.samples) / SAMPLE_RATE_HZ
            self._overdue = self._loop.call_later(patience_s, self._set_healthy, False)
            self._loop.run_in_executor(
                self._transcriber, self._recogniser.guess, clip, lambda: self._wanted is clip
            ).add_done_callback(partial(self._transcribed, clip))

    def _transcribed(self, clip: Clip, outcome: asyncio.Future[Transcript | None]) -> None:
        self._decoding = None
        if self._overdue:
            self._overdue.cancel()
        if error := outcome.exception():
            log.error("An utterance could not be decoded", exc_info=error)
        if self._closed:
            return
        self._set_healthy(not error)
        transcript = Transcript(_lost(clip), "unclear") if error else outcome.result()
        if transcript is None:
            self._transcribe_next()
            return
        self._guess = clip, transcript.words
        ended = self._endpointer.settle(clip, transcript.ending)
        if not ended and clip not in self._waiting:
            self._deliver(self._recogniser.early_stop(transcript.words))
        self._handle(ended)

    def _spot_next(self) -> None:
        if self._glimpses and not self._spotting:
            self._spotting = True
            self._loop.run_in_executor(
                self._spotter, self._recogniser.spot, self._glimpses.popleft()
            ).add_done_callback(self._spotted)

    def _spotted(self, outcome: asyncio.Future[Utterance | None]) -> None:
        self._spotting = False
        if error := outcome.exception():
            log.error("The search for a stop failed", exc_info=error)
        if not self._closed:
            self._deliver(None if error else outcome.result())
            self._spot_next()

    def _deliver(self, words: Utterance | None) -> None:
        if words is None:
            return
        if words.early:
            self._stopped_in_s.append(words.started_s)
        elif words.started_s in self._stopped_in_s:
            words = self._recogniser.after_stop(words)
        self._tell(self._on_utterance, words)

    def _set_healthy(self, healthy: bool) -> None:
        """A pilot who is not being heard needs to know it, before trying to say "stop"."""
        if healthy != self._healthy and not self._closed:
            self._healthy = healthy
            self._on_health(healthy)

    def _tell(self, callback: Callable[[News], None], news: News) -> None:
        """Call back in a turn of its own, where a failure cannot lose the rest of a block."""
        self._untold += 1

        def tell() -> None:
            self._untold -= 1
            if not self._closed:
                callback(news)

        self._loop.call_soon(tell)


def _lost(clip: Clip) -> Utterance:
    return Utterance(
        "", "heard", clip.started_s, clip.ended_s, pcm=to_pcm(clip.samples), fragment=True
    )
