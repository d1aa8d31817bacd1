"""How moves fare on a link that loses 30% each way, and whole flights with every ACK dropped."""

import asyncio
import cmath
import math
import random
from collections import Counter

from tests.campaign.flying import run_loop, session
from tests.campaign.generate import FIRMWARES
from tests.campaign.oracle import judge
from tests.campaign.oracle.words import COMPASS_DEG
from tests.campaign.script import Event

MOVES_A_FLIGHT = 10
# The aircraft wanders about half a metre. No move here is shorter than 2 m.
_THERE_M = 0.8
_PATIENCE_S = 90


def study_flight(seed):
    """Counts each move's fate. A move is accepted if Hawk read it back."""
    counts, crashes = run_loop(_fly_moves(seed), virtual=True)
    counts["violations"] += len(crashes)
    return counts


async def _fly_moves(seed):
    dice, counts, said = random.Random(seed), Counter(), []
    firmware = FIRMWARES[seed % len(FIRMWARES)]
    async with session(seed, firmware, on_said=lambda _, text: said.append(text)) as flying:
        world = flying.field.world
        await obey(flying, "take off")
        await flying.act(Event(0, "fault", "loss up=0.3 down=0.3"))
        for _ in range(MOVES_A_FLIGHT):
            await asyncio.sleep(dice.uniform(1, 3))
            start_m, distance_m = _ground_m(world.truth.target), dice.choice([2, 3, 4, 5])
            ends_m = {
                point: start_m + cmath.rect(distance_m, math.radians(bearing_deg))
                for point, bearing_deg in COMPASS_DEG.items()
            }
            point = dice.choice([point for point, end_m in ends_m.items() if abs(end_m) < 15])
            said.clear()
            await obey(flying, f"go {point} {distance_m} metres")
            # Long enough for a stray copy to show.
            await asyncio.sleep(2)
            counts.update(_fate(said, _ground_m(world.truth), start_m, ends_m[point]))
    counts["violations"] += len(judge(flying.field.record).violations)
    return counts


def _fate(said, here_m, start_m, end_m):
    yield "ordered"
    if abs(here_m - start_m) > abs(end_m - start_m) + 2 * _THERE_M:
        yield "flown twice"
    if not any(line.startswith("Going") for line in said):
        yield "refused aloud" if any(line.startswith("Negative") for line in said) else "silent"
        return
    yield "accepted"
    if abs(here_m - end_m) <= _THERE_M:
        yield "completed"
    else:
        failures = ("Negative", "did not take", "dropped the order", "cannot see that order")
        admitted = any(words in line for line in said for words in failures)
        yield "failed aloud" if admitted else "silent"


def flies_without_acks(seed):
    """Whether a take-off, a move, a turn and the way home all work."""

    async def fly():
        async with session(seed, FIRMWARES[seed % len(FIRMWARES)], faults=["drop_acks"]) as flying:
            for words in ("take off", "go north 3 metres", "turn right 90 degrees"):
                await obey(flying, words)
            away = flying.field.world.truth
            await obey(flying, "return home")
            back = flying.field.world.truth
        return (
            abs(_ground_m(away) - 3) <= _THERE_M
            and abs(away.heading_deg - 90) <= 10
            # It lands where it has wandered to, and wanders again on the way down.
            and abs(_ground_m(back)) <= 2 * _THERE_M
            and not back.armed
            and not judge(flying.field.record).violations
        )

    worked, crashes = run_loop(fly(), virtual=True)
    return worked and not crashes


async def obey(flying, words):
    """Types an order, and waits until Hawk has done with it."""
    await flying.act(Event(0, "type", words))
    deadline_s = flying.field.now_s() + _PATIENCE_S
    while flying.hawk.aircraft.executor.busy:
        assert flying.field.now_s() < deadline_s, f"{words!r} never ended"
        await asyncio.sleep(0.2)


def _ground_m(place):
    return complex(place.north_m, place.east_m)
