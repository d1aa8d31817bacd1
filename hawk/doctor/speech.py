"""The speech models: fetched, loaded, and timed on this computer."""

import statistics
import time
from collections.abc import Iterator
from importlib.resources import files
from pathlib import Path

import numpy as np

from hawk.copilot.foresight import Foresight
from hawk.core.calls import Move
from hawk.core.errors import SetupError
from hawk.core.settings import Settings
from hawk.core.speech import SAMPLE_RATE_HZ
from hawk.doctor.result import Result, failure
from hawk.hearing import offline
from hawk.hearing.files import resample
from hawk.hearing.listener import HUNG_S
from hawk.hearing.whisper import Whisper
from hawk.replay.scenario import load_scenario
from hawk.understanding.grammar import Grammar
from hawk.understanding.reading import Orders
from hawk.voice.piper import Piper

ORDER = "Go forward three metres."
MEANING = Orders((Move(direction="forward", distance_m=3),))
TIMINGS = 3
SLOW_S = 1.0
_FASTER = "Close other programs, plug the computer in, or try another hearing.threads."


def check_speech(settings: Settings) -> Iterator[Result]:
    """Loading a model fetches it, so after this a flight and the demo need no network."""
    whisper = None
    try:
        whisper = Whisper.load(settings.hearing, settings.copilot.name)
    except SetupError as error:
        yield failure("hearing", error)
    else:
        ready = f"Whisper {settings.hearing.model} is ready offline, on the {whisper.processor}."
        if whisper.gpu_fault:
            yield Result("hearing", "warn", ready, f"{whisper.gpu_fault}.")
        else:
            yield Result("hearing", "pass", ready)
    yield _load_voice("voice", settings.voice.model)[0]
    demo = load_scenario(Path(str(files("hawk_scenarios") / "demo.yaml")))
    result, pilot = _load_voice("demo", demo.voice)
    yield result
    if whisper and pilot:
        yield _time_an_order(whisper, pilot, settings)
    else:
        yield Result("latency", "warn", "Not measured.", "Put the models right first.")


def _load_voice(check: str, model: str) -> tuple[Result, Piper | None]:
    try:
        piper = Piper.load(model)
    except SetupError as error:
        return failure(check, error), None
    return Result(check, "pass", f"The voice {model} is ready offline."), piper


def _time_an_order(whisper: Whisper, pilot: Piper, settings: Settings) -> Result:
    speech = resample(np.concatenate(list(pilot.say(ORDER))), pilot.sample_rate_hz)
    samples = np.pad(speech, SAMPLE_RATE_HZ // 2)
    grammar = Grammar(settings.copilot.name, settings.copilot.aliases)
    times_s = []
    for _ in range(TIMINGS):
        started_s = time.perf_counter()
        heard = [*offline.hear([samples], whisper, settings.hearing, Foresight(grammar))]
        times_s.append(time.perf_counter() - started_s)
    text = " ".join(words.text for words in heard)
    if grammar.read(text).meaning != MEANING:
        detail = f'"{ORDER}" was heard as "{text}".'
        return Result("latency", "fail", detail, "Set hearing.model to base.en.")
    took_s = statistics.median(times_s)
    detail = f'"{ORDER}" took {took_s:.2f} s to decode (the median of {TIMINGS}).'
    if took_s <= SLOW_S:
        return Result("latency", "pass", detail)
    return Result("latency", "warn" if took_s <= HUNG_S else "fail", detail, _FASTER)
