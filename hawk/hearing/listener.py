"""Live hearing: sound goes in, and utterances come out on the event loop."""

import asyncio
import logging
import threading
from collections import deque
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import Any, TypeVar

from hawk.core.settings import HearingSettings
from hawk.core.speech import SAMPLE_RATE_HZ, Utterance
from hawk.hearing.endpointing import Clip, Endpointer, Talking
from hawk.hearing.samples import Samples, to_pcm
from hawk.hearing.whisper import Whisper

MAX_WAITING_CLIPS = 4
MAX_BACKLOG_S = 10.0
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
        foresight: Any,
        *,
        on_utterance: Callable[[Utterance], None],
        on_speech: Callable[[bool], None],
        on_health: Callable[[bool], None] = lambda well: None,
    ) -> None:
        self._loop = asyncio.get_running_loop()
        self._whisper = whisper
        self._needs_check = foresight.needs_check
        self._on_utterance = on_utterance
        self._on_speech = on_speech
        self._on_health = on_health
        self._healthy = True
        self._overdue: asyncio.TimerHandle | None = None
        self._endpointer = Endpointer(settings.end_silence_s)
        self._worker = ThreadPoolExecutor(1, "whisper")
        self._backlog = _Backlog()
        self._waiting: deque[Clip] = deque()
        self._decoding = False
        self._stall: asyncio.TimerHandle | None = None
        self._closed = False

    @property
    def busy(self) -> bool:
        """Speech is open, or awaits its decode."""
        return not self._closed and (self._endpointer.talking or self._decoding)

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
        self._worker.shutdown(wait=False)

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

    def _handle(self, events: list[Talking | Clip]) -> None:
        for event in events:
            if isinstance(event, Talking):
                self._tell(self._on_speech, event.now)
                continue
            self._waiting.append(event)
            if len(self._waiting) > MAX_WAITING_CLIPS:
                # The oldest goes, since the newest may be "stop".
                self._tell(self._on_utterance, _lost(self._waiting.popleft()))
            self._decode_next()

    def _decode_next(self) -> None:
        if self._waiting and not self._decoding:
            self._decoding = True
            clip = self._waiting.popleft()
            patience_s = HUNG_S + clip.ended_s - clip.started_s
            self._overdue = self._loop.call_later(patience_s, self._set_healthy, False)
            decode = self._loop.run_in_executor(self._worker, self._decode, clip)
            decode.add_done_callback(self._decoded)

    def _decode(self, clip: Clip) -> tuple[Utterance, bool]:
        try:
            return self._whisper.transcribe(clip, self._needs_check), True
        except Exception:
            log.exception("An utterance could not be decoded")
            return _lost(clip), False

    def _decoded(self, decode: asyncio.Future[tuple[Utterance, bool]]) -> None:
        self._decoding = False
        if self._overdue:
            self._overdue.cancel()
        if not self._closed:
            utterance, worked = decode.result()
            self._decode_next()
            self._set_healthy(worked)
            self._on_utterance(utterance)

    def _set_healthy(self, healthy: bool) -> None:
        """A pilot who is not being heard needs to know it, before trying to say "stop"."""
        if healthy != self._healthy and not self._closed:
            self._healthy = healthy
            self._on_health(healthy)

    def _tell(self, callback: Callable[[News], None], news: News) -> None:
        """Call back in a turn of its own, where a failure cannot lose the rest of a block."""
        self._loop.call_soon(lambda: None if self._closed else callback(news))


class _Backlog:
    """Blocks on their way from the audio thread to the loop: the newest MAX_BACKLOG_S of them."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._blocks: deque[tuple[Samples, float]] = deque()
        self._sample_count = 0
        self._overflowed = False

    def add(self, samples: Samples, captured_s: float) -> bool:
        """True if the backlog was empty, so that the loop needs waking."""
        with self._lock:
            was_empty = not self._blocks
            while self._sample_count > MAX_BACKLOG_S * SAMPLE_RATE_HZ:
                self._sample_count -= len(self._blocks.popleft()[0])
                self._overflowed = True
            self._blocks.append((samples, captured_s))
            self._sample_count += len(samples)
            return was_empty

    def take(self) -> tuple[deque[tuple[Samples, float]], bool]:
        """The blocks with their times, and whether any before them were lost."""
        with self._lock:
            taken = self._blocks, self._overflowed
            self._blocks, self._sample_count, self._overflowed = deque(), 0, False
            return taken


def _lost(clip: Clip) -> Utterance:
    return Utterance(
        "", "heard", clip.started_s, clip.ended_s, pcm=to_pcm(clip.samples), fragment=True
    )
