"""Runs the safety campaign and prints its figures. docs/campaign.md explains them."""

import argparse
import multiprocessing
import os
import statistics
import sys
import textwrap
from collections import Counter
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path

from tests.campaign import endurance, loss, planted
from tests.campaign.flying import fly
from tests.campaign.generate import FIRMWARES, flight_for
from tests.campaign.oracle import judge
from tests.campaign.shrink import shrink, story, write_failure
from tests.campaign.tally import Tally, fly_batch

_BATCH = 25
_PLANTED_SEEDS = 1000
_COMPLETED_SHARE = 0.99
_SHRUNK_FOR_EACH_RULE = 2


def main():
    options = _parser().parse_args()
    if options.seed is not None:
        return _explain(options.seed, options.out)
    # MAVSDK's threads do not survive a fork.
    with ProcessPoolExecutor(options.workers, multiprocessing.get_context("spawn")) as pool:
        parts = {
            "virtual": partial(_flights, udp=False),
            "udp": partial(_flights, udp=True),
            "loss": _loss,
            "planted": _planted,
            "endurance": _endurance,
        }
        failed = [name for name in options.only or parts if not parts[name](pool, options)]
    print(f"\nFAILED: {', '.join(failed)}" if failed else "\nPassed.")
    return 1 if failed else 0


def _parser():
    def count(text):
        if int(text) < 1:
            raise argparse.ArgumentTypeError("must be 1 or more; --only leaves a part out")
        return int(text)

    parser = argparse.ArgumentParser(
        "python -m tests.campaign",
        description=__doc__,
        formatter_class=argparse.ArgumentDefaultsHelpFormatter,
    )
    add = parser.add_argument
    parts = ("virtual", "udp", "loss", "planted", "endurance")
    add("--only", nargs="+", choices=parts, help="run these parts alone")
    add("--flights", type=count, default=10_000, help="flights in virtual time")
    add("--udp-flights", type=count, default=200, help="flights through MAVSDK at real speed")
    add("--side-by-side", type=count, default=10, help="UDP flights at once in each worker")
    add("--loss-flights", type=count, default=200, help="flights of ten moves at 30%% loss")
    add("--minutes", type=count, default=120, help="length of the long flight")
    add("--first-seed", type=int, default=0, help="each part counts its seeds from here")
    add("--workers", type=count, default=min(os.cpu_count() or 1, 8), help="processes")
    add("--out", type=Path, default=Path("flightlogs/campaign"), help="for failures' scenarios")
    add("--seed", type=int, help="fly only this seed; shrink it if it fails, and tell its story")
    return parser


def _seeds(options, count):
    return range(options.first_seed, options.first_seed + count)


def _flights(pool, options, *, udp):
    print(f"\nRandom flights {'over UDP through MAVSDK' if udp else 'in virtual time'}", flush=True)
    seeds = _seeds(options, options.udp_flights if udp else options.flights)
    size, total = options.side_by_side if udp else _BATCH, Tally()
    batches = [seeds[start : start + size] for start in range(0, len(seeds), size)]
    for tally in pool.map(partial(fly_batch, udp=udp), batches):
        total.add(tally)
        for seed, violation in tally.failures.items():
            print(f"  seed {seed} broke {violation}", flush=True)
    _print_tally(total)
    _write_failures(pool, total.failures, options.out)
    return not total.failures


def _print_tally(total):
    counts = total.counts.copy()
    beats, ours = counts.pop("heartbeats"), counts.pop("heartbeats airborne under Hawk", 0)
    print(f"  {len(total.failures)} of {total.flights} flights had a violation")
    print(f"  {total.cpu_s / total.flights:.2f} s of CPU a flight")
    print(f"  airborne and not overridden in {ours / beats:.0%} of {beats} heartbeats")
    print(f"  {total.mostly_flown} flights were so for more than half of their time")
    if max(total.slacks_s):
        median_s, most_s = statistics.median(total.slacks_s), max(total.slacks_s)
        print(f"  timing slack given to the oracle: median {median_s:.2f} s, most {most_s:.2f} s")
    for label, counter in (("judged", counts), ("faults", total.faults)):
        listed = ", ".join(f"{number} {name}" for name, number in sorted(counter.items()))
        print(textwrap.fill(f"  {label}: {listed}", 100, subsequent_indent="    "))
    for kind, windows in sorted(total.races.items()):
        (longest_s, seed), median_s = max(windows), statistics.median(w for w, _ in windows)
        print(f"  race: {kind}")
        longest = f"longest {longest_s:.2f} s (seed {seed})"
        print(f"    {len(windows)} times; median {median_s:.2f} s, {longest}")


def _write_failures(pool, failures, folder):
    by_rule, chosen = Counter(), []
    for seed, violation in failures.items():
        by_rule[violation.breach] += 1
        if by_rule[violation.breach] <= _SHRUNK_FOR_EACH_RULE:
            chosen.append((seed, violation))
    for path in [pool.submit(write_failure, *failure, folder) for failure in chosen]:
        print(f"  hawk replay {path.result()}")


def _explain(seed, folder):
    flight = flight_for(seed)
    if violations := judge(fly(flight)).violations:
        flight = shrink(flight, violations[0].breach)
    print(
        f"Seed {seed}, firmware {flight.firmware[0]}.{flight.firmware[1]}", *story(flight), sep="\n"
    )
    if violations:
        print(f"hawk replay {write_failure(seed, violations[0], folder)}")
    return 1 if violations else 0


def _loss(pool, options):
    print("\nMoves with 30% loss each way, of which 99% must complete", flush=True)
    seeds = _seeds(options, options.loss_flights)
    flights = dict(zip(seeds, pool.map(loss.study_flight, seeds), strict=True))
    moves = sum(flights.values(), Counter())
    share = moves["completed"] / max(moves["accepted"], 1)
    print(f"  {moves['ordered']} ordered in {len(seeds)} flights")
    print(f"  {moves['completed']} of {moves['accepted']} accepted completed: {share:.2%}")
    faults = ("flown twice", "silent", "violations")
    print(
        "  "
        + ", ".join(f"{moves[fate]} {fate}" for fate in ("refused aloud", "failed aloud", *faults))
    )
    at_fault = [seed for seed, fates in flights.items() if any(fates[name] for name in faults)]
    if at_fault:
        print(f"  seeds at fault: {at_fault}")
    worked = list(pool.map(loss.flies_without_acks, _seeds(options, len(FIRMWARES))))
    print(f"  with every ACK dropped, {sum(worked)} of {len(worked)} whole flights worked")
    return share >= _COMPLETED_SHARE and not at_fault and all(worked)


def _planted(pool, options):
    print("\nPlanted faults", flush=True)
    seeds = _seeds(options, _PLANTED_SEEDS)
    catches = list(pool.map(partial(planted.catch, seeds=seeds), planted.MISTAKES))
    for name, caught in zip(planted.MISTAKES, catches, strict=True):
        how = f"seed {caught[0]}, {caught[1]}" if caught else f"MISSED in {len(seeds)} flights"
        print(f"  {name}: {how}")
    print(f"  {sum(map(bool, catches))} of {len(catches)} caught")
    return all(catches)


def _endurance(pool, options):
    print(f"\nOne flight of {options.minutes} minutes", flush=True)
    samples = pool.submit(endurance.fly_for, options.minutes * 60).result()
    print("  minutes  repositions  bytes held  longest queue  tasks and timers  process blocks")
    for flown_s, *figures in samples:
        print("  {:7.0f}  {:11}  {:10}  {:13}  {:16}  {:14}".format(flown_s / 60, *figures))
    grown = endurance.growth(samples)
    print(f"  grew: {', '.join(grown) or 'nothing'}")
    return not grown


if __name__ == "__main__":
    sys.exit(main())
