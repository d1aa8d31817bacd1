"""One long flight in virtual time, to see whether anything in Hawk grows."""

import asyncio
import gc
import sys
import types
from collections import deque
from typing import NamedTuple

from hawk.understanding.grammar import Grammar
from tests.campaign.field import Field
from tests.campaign.flying import run_loop, session
from tests.campaign.loss import obey
from tests.campaign.script import Event

_SAMPLES = 12
# One lap, which uses most of what Hawk has: a plan, a stop, a refusal, an outage and a takeover.
_LAP = (
    ("fault", "battery percent=100", 0.1),
    ("type", "go north 3 metres then go east 3 metres", 1),
    ("type", "confirm", 14),
    ("type", "turn left 180 degrees", 2),
    ("type", "stop", 2),
    ("type", "go up 20 metres", 1),
    ("fault", "outage s=3 backlog", 5),
    ("fault", "switch position", 2),
    ("fault", "switch hold", 4),
    ("type", "status", 1),
)
# What Hawk refers to but does not own.
_NOT_HAWKS = (type, types.ModuleType, asyncio.AbstractEventLoop, Field, Grammar)


class Sample(NamedTuple):
    flown_s: float
    moves: int
    # All that can be reached from Hawk's parts.
    held_bytes: int
    longest_queue: int
    tasks_and_timers: int
    # Of the whole process, so a cache in a module shows too.
    process_blocks: int


def fly_for(seconds):
    samples, crashes = run_loop(_fly(seconds), virtual=True)
    assert not crashes, crashes
    return samples


async def _fly(seconds):
    samples, moves = [], 0
    async with session(0, (1, 17), faults=["loss up=0.05 down=0.05"]) as flying:
        field = flying.field
        await obey(flying, "take off to 4 metres")
        while field.now_s() < seconds:
            for kind, text, wait_s in _LAP:
                await flying.act(Event(0, kind, text))
                await asyncio.sleep(wait_s)
            await _come_back(flying)
            assert not field.world.truth.on_ground, "the flight ended early"
            moves += sum(sent.packet.name == "COMMAND_INT" for sent in field.record.runs[-1].sent)
            field.forget()
            if field.now_s() >= seconds * (len(samples) + 1) / _SAMPLES:
                samples.append(_sample(flying, moves))
    return samples


async def _come_back(flying):
    truth = flying.field.world.truth
    for offset_m, ways in ((truth.north_m, ("north", "south")), (truth.east_m, ("east", "west"))):
        await obey(flying, f"go {ways[offset_m > 0]} {min(max(abs(offset_m), 1), 5):.0f} metres")
    await obey(flying, f"climb to {4 if truth.height_m > 4.5 else 5} metres")


def _sample(flying, moves):
    gc.collect()
    loop, held = asyncio.get_running_loop(), _reachable(flying.hawk)
    return Sample(
        flown_s=flying.field.now_s(),
        moves=moves,
        held_bytes=sum(map(sys.getsizeof, held)),
        longest_queue=max(
            len(part) for part in held if isinstance(part, list | deque | dict | set)
        ),
        tasks_and_timers=len(asyncio.all_tasks()) + len(loop._scheduled),
        process_blocks=sys.getallocatedblocks(),
    )


def _reachable(root):
    found, waiting = {}, [root]
    while waiting:
        part = waiting.pop()
        if id(part) in found or isinstance(part, _NOT_HAWKS):
            continue
        found[id(part)] = part
        is_function = isinstance(part, types.FunctionType)
        # A function refers to its module's globals, and so to everything.
        waiting += (part.__closure__ or ()) if is_function else gc.get_referents(part)
    return list(found.values())


def growth(samples):
    """What is over a tenth larger in the last third than at its largest in the first."""
    third = max(1, len(samples) // 3)

    def peak(part, name):
        return max(getattr(sample, name) for sample in part)

    # A few timers come and go. The process is mostly libraries, so a tenth of it would hide a leak.
    allowed = {
        "held_bytes": lambda early: early * 1.1,
        "longest_queue": lambda early: early * 1.1,
        "tasks_and_timers": lambda early: early + 5,
        "process_blocks": lambda early: early + 2000,
    }
    return [
        name
        for name, limit in allowed.items()
        if peak(samples[-third:], name) > limit(peak(samples[:third], name))
    ]
