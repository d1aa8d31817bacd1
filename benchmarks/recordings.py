"""Real voices and noise, from a folder with a manifest.csv of file, text and kind."""

import csv
import random
from functools import cache
from pathlib import Path

import numpy as np

from hawk.core.errors import SetupError
from hawk.core.speech import SAMPLE_RATE_HZ
from hawk.hearing.files import read_audio
from hawk.hearing.samples import Samples

_FRAME = SAMPLE_RATE_HZ // 50
# Frames this far below the loudest count towards the level of speech, and towards its extent.
_ACTIVE_DB = 20
_AUDIBLE_DB = 30


class Recordings:
    def __init__(self, folder: Path) -> None:
        try:
            with (folder / "manifest.csv").open(encoding="utf-8-sig", newline="") as file:
                rows = list(csv.DictReader(file))
        except OSError as error:
            raise SetupError(
                f"Cannot read the recordings in {folder}: {error.strerror}. "
                "Name their folder: make bench SPEECH=FOLDER"
            ) from error

        def sounds(kind: str, *, stop: bool = False, named: str = "") -> list[Samples]:
            return [
                np.concatenate(list(read_audio(folder / row["file"])))
                for row in rows
                if row["kind"] == kind and (row["text"] == "stop") == stop and named in row["file"]
            ]

        self.stops = sounds("word", stop=True)
        self.words = sounds("word")
        self.talk = sounds("chatter")
        self.noises = sounds("noise")
        self.rotors = sounds("noise", named="rotor")


load = cache(Recordings)


def seconds(samples: Samples) -> float:
    return len(samples) / SAMPLE_RATE_HZ


def padded(speech: Samples, before_s: float, after_s: float) -> Samples:
    return np.pad(speech, (round(before_s * SAMPLE_RATE_HZ), round(after_s * SAMPLE_RATE_HZ)))


def trimmed(speech: Samples) -> Samples:
    """From the first audible frame to the last, which is the end of speech."""
    levels = _levels(speech)
    audible = np.flatnonzero(levels >= levels.max() / 10 ** (_AUDIBLE_DB / 20))
    return speech[audible[0] * _FRAME : (audible[-1] + 1) * _FRAME]


def speech_level(speech: Samples) -> float:
    levels = _levels(speech)
    active = levels[levels >= levels.max() / 10 ** (_ACTIVE_DB / 20)]
    return float(np.sqrt(np.mean(active**2)))


def in_noise(
    speech: Samples, noises: list[Samples], snr_db: float | None, chance: random.Random
) -> Samples:
    """With a stretch of one of the noises under all of it. None is no noise."""
    if snr_db is None:
        return speech
    noise = chance.choice(noises)
    noise = np.resize(np.roll(noise, chance.randrange(len(noise))), len(speech))
    gain = speech_level(speech) / np.sqrt(np.mean(noise**2)) / 10 ** (snr_db / 20)
    mixed = speech + gain * noise
    return np.asarray(mixed / max(1, np.abs(mixed).max()), np.float32)


def _levels(speech: Samples) -> Samples:
    frames = speech[: len(speech) // _FRAME * _FRAME].reshape(-1, _FRAME)
    return np.asarray(np.sqrt(np.mean(frames**2, axis=1)))
