"""Text to sound with Piper, a sentence at a time."""

import json
import re
from collections.abc import Iterator
from importlib.metadata import version
from pathlib import Path
from typing import Self

import numpy as np
import onnxruntime
from piper import PiperConfig, PiperVoice

from hawk.core.downloads import cache_folder
from hawk.core.errors import SetupError
from hawk.voice.cache import Samples, SentenceCache
from hawk.voice.models import OTHER_VOICE, voice_file

SENTENCE_PAUSE_S = 0.2
# Below full scale, since resampling overshoots.
PEAK = 0.9
# Piper's own silence around a sentence would delay its start and blur its end.
SILENCE_LEVEL = 0.01
MARGIN_S = 0.05
# Raise this when a sentence would sound different, so that old ones on disk are not used.
SYNTHESIS_VERSION = 1
ONLY_FATAL_LOGS = 4


def sentences(text: str) -> list[str]:
    # The phonemiser raises on a control character.
    words = "".join(each if each.isprintable() else " " for each in text).split()
    return [each for each in re.split(r"(?<=[.!?]) ", " ".join(words)) if each]


class Interrupt:
    """Lets another thread abandon a synthesis in mid-sentence."""

    def __init__(self) -> None:
        self.run_options = onnxruntime.RunOptions()
        self.run_options.log_severity_level = ONLY_FATAL_LOGS

    def set(self) -> None:
        self.run_options.terminate = True

    def is_set(self) -> bool:
        return bool(self.run_options.terminate)


class Piper:
    def __init__(self, voice: PiperVoice, cache: SentenceCache) -> None:
        self._voice = voice
        self._cache = cache
        self.sample_rate_hz = voice.config.sample_rate

    @classmethod
    def load(cls, model: str) -> Self:
        """Blocks. Only the first use of a voice touches the network."""
        path = voice_file(model)
        options = onnxruntime.SessionOptions()
        # PiperVoice.load would take every core, and Whisper must always find one free.
        options.intra_op_num_threads = options.inter_op_num_threads = 1
        options.log_severity_level = ONLY_FATAL_LOGS
        try:
            config = Path(f"{path}.json").read_text("utf-8-sig")
            voice = PiperVoice(
                onnxruntime.InferenceSession(path, options, providers=["CPUExecutionProvider"]),
                PiperConfig.from_dict(json.loads(config)),
            )
            file = path.stat()
            identity = (SYNTHESIS_VERSION, version("piper-tts"), file.st_size, file.st_mtime_ns)
            piper = cls(voice, SentenceCache(cache_folder() / "sentences", f"{identity}{config}"))
            # Proves the voice on the ground, and loads the phonemiser.
            piper._synthesise("A.", Interrupt())
        # onnxruntime's errors have no common base but Exception.
        except Exception as error:
            raise SetupError(
                f"Cannot load the voice {path} ({error}). It needs its .onnx.json file beside it. "
                f"Delete its folder if Hawk downloaded it, or {OTHER_VOICE}."
            ) from error
        return piper

    def say(self, text: str) -> Iterator[Samples]:
        """Each sentence at `sample_rate_hz`. All but the first begin with a pause."""
        for number, sentence in enumerate(sentences(text)):
            samples = self.sentence(sentence, Interrupt())
            yield self.after_pause(samples) if number else samples

    def sentence(self, sentence: str, interrupt: Interrupt) -> Samples:
        """Raises if it is interrupted."""
        samples = self._cache.get(sentence)
        if samples is None:
            samples = self._synthesise(sentence, interrupt)
            self._cache.put(sentence, samples)
        return samples

    def after_pause(self, samples: Samples) -> Samples:
        return np.pad(samples, (round(SENTENCE_PAUSE_S * self.sample_rate_hz), 0))

    def _synthesise(self, sentence: str, interrupt: Interrupt) -> Samples:
        # PiperVoice.synthesize makes this same call, but cannot be interrupted.
        config = self._voice.config
        phonemes = [each for part in self._voice.phonemize(sentence) for each in part]
        if not phonemes:
            return np.zeros(0, np.float32)
        ids = self._voice.phonemes_to_ids(phonemes)
        inputs = {
            "input": np.array([ids], np.int64),
            "input_lengths": np.array([len(ids)], np.int64),
            # The zeros are the sampling noise: without it, a sentence always sounds the same.
            "scales": np.array([0, config.length_scale, 0], np.float32),
        }
        if config.num_speakers > 1:
            inputs["sid"] = np.array([config.default_speaker_id], np.int64)
        audio = self._voice.session.run(None, inputs, interrupt.run_options)[0].ravel()
        return self._trimmed(audio * (PEAK / max(np.abs(audio).max(), SILENCE_LEVEL)))

    def _trimmed(self, samples: Samples) -> Samples:
        sound = np.abs(samples) > SILENCE_LEVEL
        margin = round(MARGIN_S * self.sample_rate_hz)
        start, end = int(sound.argmax()), len(sound) - int(sound[::-1].argmax())
        return samples[max(0, start - margin) : end + margin].astype(np.float32)
