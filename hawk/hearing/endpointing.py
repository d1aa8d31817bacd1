"""Cutting a stream of sound into utterances. Time is an argument: there is no clock here."""

import math
from dataclasses import dataclass

import numpy as np

from hawk.core.speech import SAMPLE_RATE_HZ
from hawk.hearing.samples import Samples, in_range
from hawk.hearing.vad import FRAME_SAMPLES, Vad

FRAME_S = FRAME_SAMPLES / SAMPLE_RATE_HZ
# One frame is enough to start: the usual 250 ms minimum length loses one "stop" in six.
START_PROBABILITY = 0.5
CONTINUE_PROBABILITY = 0.35
# The VAD is late for a soft first sound, such as the "s" of "stop".
PRE_ROLL_FRAMES = round(0.32 / FRAME_S)
POST_ROLL_FRAMES = round(0.4 / FRAME_S)
LONGEST_UTTERANCE_S = 15.0
# The pieces of longer speech overlap, so that a "stop" on the cut is whole in one of them.
OVERLAP_FRAMES = round(1.0 / FRAME_S)


@dataclass(frozen=True)
class Clip:
    """An utterance's sound. The times are those of the speech, without the margins around it."""

    samples: Samples
    started_s: float
    ended_s: float
    fragment: bool


@dataclass(frozen=True)
class Talking:
    """Speech began or ended."""

    now: bool


class Endpointer:
    def __init__(self, end_silence_s: float) -> None:
        self._vad = Vad()
        self._end_silence_frames = math.ceil(end_silence_s / FRAME_S)
        self._unframed: Samples = np.zeros(0, np.float32)
        self._frames: list[Samples] = []
        self._quiet_frames = 0
        self._started_s = self._ended_s = 0.0
        self._fragment = False
        self._frames_in_doubt = 0
        self.talking = False

    def feed(self, samples: Samples, captured_s: float) -> list[Talking | Clip]:
        """`captured_s` is the time of the last sample."""
        audio = np.concatenate([self._unframed, in_range(samples)])
        events: list[Talking | Clip] = []
        while len(audio) >= FRAME_SAMPLES:
            frame, audio = audio[:FRAME_SAMPLES], audio[FRAME_SAMPLES:]
            events += self._step(frame, captured_s - len(audio) / SAMPLE_RATE_HZ)
        self._unframed = audio
        return events

    def flush(self) -> list[Talking | Clip]:
        """End any open speech now, because the sound has run out."""
        return self._finish() if self.talking else []

    def gap(self) -> list[Talking | Clip]:
        """Sound was lost here, and with it perhaps a "don't": speech on either side is a piece."""
        self._fragment = True
        events = self.flush()
        self._frames_in_doubt = self._end_silence_frames
        return events

    def _step(self, frame: Samples, frame_end_s: float) -> list[Talking | Clip]:
        probability = self._vad.speech_probability(frame)
        self._frames.append(frame)
        if self.talking:
            return self._follow(probability, frame_end_s)
        if probability < START_PROBABILITY:
            del self._frames[:-PRE_ROLL_FRAMES]
            self._frames_in_doubt = max(0, self._frames_in_doubt - 1)
            return []
        self.talking, self._fragment = True, self._frames_in_doubt > 0
        self._quiet_frames = self._frames_in_doubt = 0
        self._started_s, self._ended_s = frame_end_s - FRAME_S, frame_end_s
        return [Talking(True)]

    def _follow(self, probability: float, frame_end_s: float) -> list[Talking | Clip]:
        if probability < CONTINUE_PROBABILITY:
            self._quiet_frames += 1
            return self._finish() if self._quiet_frames >= self._end_silence_frames else []
        self._quiet_frames, self._ended_s = 0, frame_end_s
        if (len(self._frames) - PRE_ROLL_FRAMES) * FRAME_S <= LONGEST_UTTERANCE_S:
            return []
        self._fragment = True
        piece = self._clip()
        del self._frames[:-OVERLAP_FRAMES]
        self._started_s = frame_end_s - OVERLAP_FRAMES * FRAME_S
        return [piece]

    def _finish(self) -> list[Talking | Clip]:
        clip = self._clip()
        # Only the closing silence may lead into the next utterance, never this one's words.
        del self._frames[: len(self._frames) - min(self._quiet_frames, PRE_ROLL_FRAMES)]
        self.talking = False
        return [Talking(False), clip]

    def _clip(self) -> Clip:
        kept = len(self._frames) - max(0, self._quiet_frames - POST_ROLL_FRAMES)
        samples = np.concatenate(self._frames[:kept])
        return Clip(samples, self._started_s, self._ended_s, self._fragment)
