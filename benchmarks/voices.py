"""Synthetic pilots: three Piper voices and three of CMU Flite's."""

import shutil
import subprocess
import tempfile
from functools import cache
from pathlib import Path

import numpy as np
from piper import PiperVoice, SynthesisConfig

from hawk.core.downloads import cache_folder
from hawk.core.errors import SetupError
from hawk.hearing.files import read_audio, resample
from hawk.hearing.samples import Samples
from hawk.voice.cache import SentenceCache
from hawk.voice.models import voice_file

PIPER_VOICES = ("en_US-john-medium", "en_US-ljspeech-medium", "en_GB-cori-high")
VOICES = (*PIPER_VOICES, "awb", "rms", "slt")
SPEEDS = (0.85, 1.0, 1.15)
_PEAK = 0.5


def speak(text: str, voice: str, speed: float) -> Samples:
    store = SentenceCache(cache_folder() / "benchmark" / voice, str(speed))
    samples = store.get(text)
    if samples is None:
        samples = (_piper if voice in PIPER_VOICES else _flite)(text, voice, speed)
        samples = samples * (_PEAK / np.abs(samples).max())
        store.put(text, samples)
    return samples


@cache
def _load(voice: str) -> PiperVoice:
    return PiperVoice.load(voice_file(voice))


def _piper(text: str, voice: str, speed: float) -> Samples:
    # Without its sampling noise, Piper says the same thing on every computer.
    style = SynthesisConfig(length_scale=1 / speed, noise_scale=0, noise_w_scale=0)
    chunks = list(_load(voice).synthesize(text, style))
    samples = np.concatenate([chunk.audio_float_array for chunk in chunks])
    return resample(samples, chunks[0].sample_rate)


def _flite(text: str, voice: str, speed: float) -> Samples:
    if not shutil.which("flite"):
        raise SetupError("The benchmark needs Flite's voices: sudo apt install flite")
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "speech.wav"
        stretch = f"duration_stretch={1 / speed}"
        # Flite's dictionary is American.
        words = text.replace("metre", "meter")
        command = ["flite", "-voice", voice, "--setf", stretch, "-t", words, "-o", str(path)]
        subprocess.run(command, check=True)
        return np.concatenate(list(read_audio(path)))
