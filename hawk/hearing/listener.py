"""Live hearing: sound goes in, and utterances come out on the event loop.

One thread transcribes, beginning at each pause in case it is the last. Another only looks for
"stop", so that a stop never waits for a transcript.
"""

import asyncio
import logging
from collections import deque
from collections.abc import Callable, Iterable
from functools import partial
from typing import TypeVar

from hawk.core.settings import HearingSettings
from hawk.core.speech import SAMPLE_RATE_HZ, Utterance
from hawk.hearing.backlog import Backlog
from hawk.hearing.endpointing import Clip, Endpointer, Sound, Talking
from hawk.hearing.glimpses import Glimpse
from hawk.hearing.outbox import Outbox
from hawk.hearing.recogniser import Foresight, Recogniser, Transcript
from hawk.hearing.samples import Samples, to_pcm
from hawk.hearing.whisper import Whisper
from hawk.hearing.worker import Worker

MAX_WAITING_CLIPS = 4
# Sound that stops arriving in mid-speech must not leave the pilot "talking" for ever.
STALL_S = 2.0
# A decode that outlasts its speech by this much has hung.
HUNG_S = 3.0

News = TypeVar("News")
log = logging.getLogger(__name__)


class Listener:
    """Build it inside the running loop. Only the `_threadsafe` methods are for other threads.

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
        self._foresight = foresight
        self._recogniser = Recogniser(whisper, foresight)
        self._on_utterance = on_utterance
        self._on_speech = on_speech
        self._on_health = on_health
        self._healthy = True
        self._taking_sound = True
        self._endpointer = Endpointer(settings)
        self._transcriber = Worker("whisper", self._check_health)
        self._spotter = Worker("spotter", self._check_health)
        self._backlog = Backlog()
        self._outbox = Outbox(foresight)
        # Utterances that have ended, oldest first.
        self._waiting: deque[Clip] = deque()
        self._decoding: Clip | None = None
        self._wanted: Clip | None = None
        self._guess: tuple[Clip, Utterance] | None = None
        # Glimpses overlap, so on a slow computer the newest stand for the rest.
        self._glimpses: deque[Glimpse] = deque(maxlen=2)
        # The starts of the utterances in which a stop has been heard early.
        self._stopped_in_s: deque[float] = deque(maxlen=MAX_WAITING_CLIPS + 2)
        self._stall: asyncio.TimerHandle | None = None
        self._untold = 0
        self._closed = False

    @property
    def busy(self) -> bool:
        """Speech is open, or awaits its decode."""
        working = self._transcriber.busy or self._spotter.busy or self._untold > 0
        return not self._closed and (self._endpointer.talking or working)

    def feed(self, samples: Samples) -> None:
        """Take sound that has just been captured. Silence must be fed too: it ends speech."""
        self._hear(samples, self._loop.time())

    def feed_threadsafe(self, samples: Samples) -> None:
        # Stamped here, so that a busy loop cannot make old words look new.
        if not self._closed and self._backlog.add(samples.copy(), self._loop.time()):
            self._loop.call_soon_threadsafe(self._catch_up)

    def gap_threadsafe(self) -> None:
        """Sound was lost between the last block fed and the next. Late sound is not lost."""
        self._backlog.mark_gap()

    def close(self) -> None:
        self._closed = True
        if self._stall:
            self._stall.cancel()
        self._transcriber.close()
        self._spotter.close()

    def _catch_up(self) -> None:
        if self._closed:
            return
        blocks, overflowed = self._backlog.take()
        if overflowed:
            lost_s = blocks[0].captured_s
            self._sound_lost()
            self._deliver(Utterance("", "heard", lost_s, lost_s, fragment=True))
        for block in blocks:
            if block.after_gap:
                self._sound_lost()
            self._hear(block.samples, block.captured_s)

    def _hear(self, samples: Samples, captured_s: float) -> None:
        if self._closed:
            return
        self._endpointer.hawk_audible = self._foresight.hawk_audible
        try:
            self._handle(self._endpointer.feed(samples, captured_s))
            self._taking_sound = True
        except Exception:
            if self._taking_sound:
                log.exception("Sound could not be taken in")
            self._taking_sound = False
            self._sound_lost()
        self._check_health()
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
                # A clip that awaits its decode may be a move, and so something to stop.
                case Glimpse() if self._waiting or self._recogniser.is_worth_a_look(sound):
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
            lost: Transcript | None = Transcript(_lost(clip), "unclear")
            self._transcriber.start(
                partial(self._recogniser.guess, clip, lambda: self._wanted is clip),
                _patience_s(clip.samples),
                partial(self._transcribed, clip),
                if_failed=lost,
            )

    def _transcribed(self, clip: Clip, transcript: Transcript | None) -> None:
        self._decoding = None
        if transcript is None:
            self._transcribe_next()
            return
        self._guess = clip, transcript.words
        ended = self._endpointer.settle(clip, transcript.ending)
        if not ended and clip not in self._waiting:
            self._deliver(self._recogniser.early_stop(transcript.words))
        self._handle(ended)

    def _spot_next(self) -> None:
        if self._glimpses and not self._spotter.busy:
            glimpse = self._glimpses.popleft()
            search = partial(self._recogniser.spot, glimpse)
            self._spotter.start(search, _patience_s(glimpse.samples), self._spotted, if_failed=None)

    def _spotted(self, stop: Utterance | None) -> None:
        self._deliver(stop)
        self._spot_next()

    def _deliver(self, words: Utterance | None) -> None:
        if words is None:
            return
        if words.early:
            self._stopped_in_s.append(words.started_s)
        elif words.started_s in self._stopped_in_s:
            words = self._recogniser.after_stop(words)
        # Until it is decoded, a finished "Abort!" is only a pause.
        more_waiting = bool(self._waiting or self._endpointer.paused)
        for ready in self._outbox.put(words, more_waiting=more_waiting):
            self._tell(self._on_utterance, ready)

    def _check_health(self) -> None:
        """A pilot who is not being heard needs to know it, before trying to say "stop"."""
        healthy = self._taking_sound and self._transcriber.healthy and self._spotter.healthy
        if healthy != self._healthy:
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


def _patience_s(samples: Samples) -> float:
    return HUNG_S + len(samples) / SAMPLE_RATE_HZ


def _lost(clip: Clip) -> Utterance:
    return Utterance(
        "", "heard", clip.started_s, clip.ended_s, pcm=to_pcm(clip.samples), fragment=True
    )
