"""From the end of speech to the packet on the wire, for Hawk and the baseline in turn."""

import asyncio
import itertools
import random
import threading
from collections import defaultdict
from collections.abc import Callable, Iterator
from concurrent.futures import Executor
from contextlib import contextmanager, nullcontext
from dataclasses import dataclass, field

import numpy as np

from benchmarks import ears, recordings
from benchmarks.orders import Said, orders
from benchmarks.recordings import in_noise, padded, seconds, speech_level, trimmed
from benchmarks.report import Row, Run
from benchmarks.rig import Rig, Timing, airborne
from benchmarks.voices import SPEEDS, VOICES, speak
from hawk.core.calls import Face, Hold, Move, SetHeight, Yaw
from hawk.core.settings import Settings
from hawk.core.speech import SAMPLE_RATE_HZ
from hawk.hearing.samples import Samples
from hawk.safety.rehearsal import Rejection, rehearse
from hawk.voice.piper import Interrupt
from tests.fake_model import DUMMY_KEY, GOOD, FakeModel, held

ROUNDS = 50
HANGING_ROUNDS = 12
ORDER_RATIOS = {50: 4, 95: 3}
STOP_RATIOS = {50: 8}
CPU_RATIO = 6
WIRE_SHARE = 0.01
STOP = (Hold(),)
STOP_CASES = ("", ", Whisper busy", ", Piper busy", ", at 10 dB", ", in the midst of talk")
_LEAD_S = 0.4


@dataclass
class Race:
    tries: int = 0
    hawk: list[Timing] = field(default_factory=list)
    baseline: list[Timing] = field(default_factory=list)

    def note(self, hawk: Timing | None) -> None:
        self.tries += 1
        self.hawk += [hawk] if hawk else []


def latency(run: Run, _: Executor) -> Iterator[Row]:
    races = asyncio.run(_fly(run, ears.load().settings, run.size(ROUNDS), STOP_CASES))
    order, stops = races["order"], [races[case] for case in STOP_CASES]
    stop_baseline = [timing for race in stops for timing in race.baseline]
    yield _row("An order", order, order.baseline, ORDER_RATIOS)
    yield _stages("An order", order)
    for case, race in zip(STOP_CASES, stops, strict=True):
        yield _row(f'"Stop"{case}', race, stop_baseline, STOP_RATIOS)
    yield _stages('"Stop"', stops[0])

    wire_s = [timing.wire_s for race in races.values() for timing in race.hawk]
    share = np.percentile(wire_s, 99) / _at(order.baseline, 50)
    result = f"{np.percentile(wire_s, 99) * 1e3:.1f} ms: {share:.2%} of the baseline"
    yield Row("Transcript to wire, p99", str(len(wire_s)), result, "under 1%", share < WIRE_SHARE)

    hawk_s, stock_s = (np.mean([t.work_s for t in side]) for side in (order.hawk, order.baseline))
    result = f"{hawk_s * 1e3:.0f} ms against {stock_s * 1e3:.0f}: {stock_s / hawk_s:.1f} times less"
    aim = (f"{CPU_RATIO} times", stock_s >= CPU_RATIO * hawk_s)
    yield Row("Mean decoding time for an order, live", str(len(order.hawk)), result, *aim)


def hanging_model(run: Run, _: Executor) -> Iterator[Row]:
    settings = ears.load().settings
    with FakeModel() as server:
        server.usual |= dict.fromkeys(("order", "remark"), lambda _: held(GOOD))
        model = settings.model.model_validate(
            settings.model.model_dump() | {"base_url": server.url, "api_key": DUMMY_KEY}
        )
        hanging = settings.model_copy(update={"model": model})
        flight = _fly(run, hanging, run.size(HANGING_ROUNDS), ("",), "Hawk, edge towards the shed")
        races = asyncio.run(flight)
        if not server.asked():
            raise RuntimeError("The model was never asked, so it cannot have been hanging")
    yield _row("An order, the model hanging", races["order"], races["order"].baseline, ORDER_RATIOS)
    yield _row('"Stop", the model hanging', races[""], races[""].baseline, STOP_RATIOS)


async def _fly(
    run: Run, settings: Settings, rounds: int, cases: tuple[str, ...], free_speech: str = ""
) -> dict[str, Race]:
    """Each round is an order from a hover and a stop in a move, each from both in turn."""
    real, both, chance = recordings.load(run.speech), ears.load(), random.Random(run.seed)
    both.warm_up()
    moves = [said for said in orders(40 * rounds, run.seed) if _is_ordinary(said)]
    stops, races = chance.sample(real.stops, rounds), defaultdict(Race)
    async with airborne(both, settings, with_model=bool(free_speech)) as rig:
        for index, case in zip(range(rounds), itertools.cycle(cases)):
            await rig.daemon.settle()
            said = next(said for said in moves if _would_fly(rig, said))
            moves.remove(said)
            voice, speed = VOICES[index % len(VOICES)], chance.choice(SPEEDS)
            order, stop = trimmed(speak(said.text, voice, speed)), trimmed(stops[index])

            await rig.hawk_is_silent(echo_too=True)
            if free_speech:
                rig.type(free_speech)
            sound = padded(order, _LEAD_S, 0)
            races["order"].note(await rig.time_hawk(sound, seconds(sound), said.calls))
            await rig.hawk_is_silent()
            races["order"].baseline.append(await rig.time_baseline(_cut(order), said.calls))

            rig.type(f"face {chance.randrange(360)} then creep {_homeward(rig)}")
            await rig.hawk_is_silent()
            if free_speech:
                rig.type(free_speech)
            sound, end_s = _stop_sound(case, stop, real, chance)
            with _load(case, rig, real):
                races[case].note(await rig.time_hawk(sound, end_s, STOP))
            await rig.hawk_is_silent()
            races[case].baseline.append(await rig.time_baseline(_cut(stop), STOP))
            rig.type("stop")
    return races


def _is_ordinary(said: Said) -> bool:
    """Not a take-off or an open-ended creep, which wait for `hearing.hesitation_s` by design."""
    return all(isinstance(call, Move | Yaw | Face | SetHeight) for call in said.calls)


def _would_fly(rig: Rig, said: Said) -> bool:
    gate = rig.daemon.aircraft.gate
    plan = rehearse(said.calls, gate.situation(), gate.limits)
    return not isinstance(plan, Rejection) and plan.ends[-1].position.height_m >= 2.5


def _homeward(rig: Rig) -> str:
    return "south" if rig.daemon.aircraft.gate.situation().position.north_m > 0 else "north"


def _cut(speech: Samples) -> Samples:
    return padded(speech, 0.3, ears.BASELINE_SILENCE_S)


def _stop_sound(
    case: str, stop: Samples, real: recordings.Recordings, chance: random.Random
) -> tuple[Samples, float]:
    """The sound, and when the word ends in it."""
    if "talk" in case:
        before, after = (trimmed(talk) for talk in chance.sample(real.talk, 2))
        parts = [before[: 2 * SAMPLE_RATE_HZ], stop, after[:SAMPLE_RATE_HZ]]
        sound = np.concatenate([part * speech_level(stop) / speech_level(part) for part in parts])
        return sound, seconds(parts[0]) + seconds(stop)
    sound = in_noise(padded(stop, 1, 1), real.rotors, 10 if "dB" in case else None, chance)
    return sound, 1 + seconds(stop)


def _load(case: str, rig: Rig, real: recordings.Recordings):
    """Keeps one of Hawk's own workers flat out."""
    whisper, talk = rig.ears.whisper, np.concatenate(real.talk[:2])
    if "Whisper" in case:
        worker = rig.daemon.listener._transcriber.thread
        return _busy(worker, lambda: whisper.decode(whisper.encode(talk), 8, prompted=True))
    if "Piper" in case:
        worker = rig.daemon.announcer._speaker._synthesis_thread
        return _busy(worker, lambda: rig.piper._synthesise("Height five metres.", Interrupt()))
    return nullcontext()


@contextmanager
def _busy(worker: Executor, job: Callable[[], object]) -> Iterator[None]:
    done = threading.Event()

    def again() -> None:
        job()
        if not done.is_set():
            worker.submit(again)

    worker.submit(again)
    try:
        yield
    finally:
        done.set()


def _at(timings: list[Timing], percentile: int) -> float:
    return float(np.percentile([timing.total_s for timing in timings], percentile))


def _row(measure: str, race: Race, baseline: list[Timing], ratios: dict[int, int]) -> Row:
    sample = f"{len(race.hawk)} flown of {race.tries}"
    target = ", ".join(f"{ratio} times at p{at}" for at, ratio in ratios.items())
    if not race.hawk:
        return Row(measure, sample, "none reached the wire", target, False)
    pairs = {at: (_at(race.hawk, at), _at(baseline, at)) for at in (50, 95)}
    result = "; ".join(
        f"p{at} {ours * 1e3:.0f} ms against {theirs * 1e3:.0f}"
        # A stop can be sent before the word has ended.
        + (f" ({theirs / ours:.1f} times)" if ours > 0 else "")
        for at, (ours, theirs) in pairs.items()
    )
    met = all(pairs[at][1] >= ratio * pairs[at][0] for at, ratio in ratios.items())
    return Row(measure, sample, result, target, met)


def _stages(measure: str, race: Race) -> Row:
    names = {
        "before_s": "to the decode",
        "decode_s": "decode",
        "after_s": "rest of the silence",
        "wire_s": "to the wire",
    }
    parts = []
    for stage, name in names.items():
        times_ms = [getattr(timing, stage) * 1e3 for timing in race.hawk] or [np.nan]
        parts.append("{} {:.0f} / {:.0f}".format(name, *np.percentile(times_ms, (50, 95))))
    return Row(f"{measure}, by stage (p50 / p95, ms)", str(len(race.hawk)), "; ".join(parts))
