"""Whisper, tuned for orders of a few seconds."""

import math
from collections.abc import Callable
from typing import Self

import ctranslate2
import numpy as np
from faster_whisper import WhisperModel
from faster_whisper.tokenizer import Tokenizer

from hawk.core.errors import SetupError
from hawk.core.settings import HearingSettings
from hawk.core.speech import SAMPLE_RATE_HZ, Utterance
from hawk.hearing.endpointing import Clip
from hawk.hearing.models import OWN_FOLDER, model_folder
from hawk.hearing.samples import Samples, to_pcm
from hawk.hearing.transcript import Decode, believe, without_loop

# Stock Whisper pads everything to 30 s, at six times the cost. Below 10 s it loops.
SHORTEST_WINDOW_S = 10
# Fast speech with its punctuation is about six tokens a second. The cap bounds a loop's cost.
BASE_TOKENS = 16
TOKENS_PER_S = 8
# Whisper invents what it is prompted with, so "confirm" must never be here. Nor must "then":
# with it, "don't go forward" was heard as "then go forward".
PROMPT = (
    "{name}, take off. Go forward 3 meters. Yaw left 90 degrees. Go up. Go down. Right. Back. "
    "Creep. Stop. Hold. Land. Status. Return home."
)


class Whisper:
    def __init__(self, model: WhisperModel, name: str) -> None:
        self._model = model
        self._tokenizer = Tokenizer(
            model.hf_tokenizer, model.model.is_multilingual, task="transcribe", language="en"
        )
        vocabulary = self._tokenizer.encode(" " + PROMPT.format(name=name))
        self._unprompted = [*self._tokenizer.sot_sequence, self._tokenizer.no_timestamps]
        self._prompted = [self._tokenizer.sot_prev, *vocabulary, *self._unprompted]

    @classmethod
    def load(cls, settings: HearingSettings, name: str = "Hawk") -> Self:
        """Blocks. Only the first use of a model touches the network."""
        folder = model_folder(settings.model)
        remedy = f"Delete that folder if Hawk downloaded it, or {OWN_FOLDER}."
        # faster-whisper would go to the network for a missing tokenizer.
        for needed in ("model.bin", "tokenizer.json"):
            if not any(folder.glob(needed)):
                raise SetupError(f"The Whisper model in {folder} has no {needed}. {remedy}")
        try:
            model = WhisperModel(
                str(folder), device="cpu", compute_type="int8", cpu_threads=settings.threads
            )
            whisper = cls(model, name)
            # The first decode is slow, and must not be the pilot's.
            whisper._decode(whisper._encode(np.zeros(1, np.float32)), whisper._prompted, 2)
        # The tokenizer reports a damaged file as a bare Exception.
        except Exception as error:
            raise SetupError(
                f"Cannot load the Whisper model in {folder} ({error}). {remedy}"
            ) from error
        return whisper

    def transcribe(self, clip: Clip, needs_check: Callable[[str], bool]) -> Utterance:
        encoded = self._encode(clip.samples)
        max_tokens = BASE_TOKENS + round(TOKENS_PER_S * len(clip.samples) / SAMPLE_RATE_HZ)
        heard = believe(self._decode(encoded, self._prompted, max_tokens))
        unprompted_text = None
        if heard.text and needs_check(heard.text):
            # The prompt can turn any short word into "Land.", with a good score.
            unprompted_text = without_loop(self._decode(encoded, self._unprompted, max_tokens)).text
        return Utterance(
            heard.text,
            "heard",
            clip.started_s,
            clip.ended_s,
            unprompted_text=unprompted_text,
            pcm=to_pcm(clip.samples),
            fragment=clip.fragment or heard.cut,
        )

    def _encode(self, samples: Samples) -> ctranslate2.StorageView:
        # Whisper needs some silence after the last word, to know that it was the last.
        window_s = max(SHORTEST_WINDOW_S, math.ceil(len(samples) / SAMPLE_RATE_HZ) + 2)
        padded = np.pad(samples, (0, window_s * SAMPLE_RATE_HZ - len(samples)))
        mel = np.ascontiguousarray(self._model.feature_extractor(padded, padding=0)[None])
        return self._model.model.encode(ctranslate2.StorageView.from_array(mel))

    def _decode(
        self, encoded: ctranslate2.StorageView, prompt: list[int], max_tokens: int
    ) -> Decode:
        # CTranslate2 stops at half of max_length, or at what the prompt leaves of it if less.
        max_length = max_tokens + max(max_tokens, len(prompt))
        [result] = self._model.model.generate(
            encoded, [prompt], beam_size=1, max_length=max_length, return_scores=True
        )
        tokens = result.sequences_ids[0]
        text = self._tokenizer.decode(tokens).strip()
        return Decode(text, result.scores[0], cut=len(tokens) >= max_tokens)
