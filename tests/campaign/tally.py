"""Flies a batch of seeds, and adds up what the oracle found."""

import time
from collections import Counter, defaultdict
from dataclasses import dataclass, field

from tests.campaign.flying import fly, fly_side_by_side
from tests.campaign.generate import flight_for
from tests.campaign.oracle import judge


@dataclass
class Tally:
    flights: int = 0
    # Those that were airborne and not overridden for more than half of their heartbeats.
    mostly_flown: int = 0
    cpu_s: float = 0.0
    slacks_s: list = field(default_factory=list)
    counts: Counter = field(default_factory=Counter)
    faults: Counter = field(default_factory=Counter)
    # By kind of race: each window in seconds, with its seed.
    races: defaultdict = field(default_factory=lambda: defaultdict(list))
    # By seed: the flight's first violation.
    failures: dict = field(default_factory=dict)

    def add(self, other):
        self.flights += other.flights
        self.mostly_flown += other.mostly_flown
        self.cpu_s += other.cpu_s
        self.slacks_s += other.slacks_s
        self.counts += other.counts
        self.faults += other.faults
        self.failures |= other.failures
        for kind, windows in other.races.items():
            self.races[kind] += windows


def fly_batch(seeds, *, udp=False):
    began_s, tally = time.process_time(), Tally(len(seeds))
    flights = [flight_for(seed) for seed in seeds]
    records = fly_side_by_side(flights) if udp else map(fly, flights)
    for flight, record in zip(flights, records, strict=True):
        verdict = judge(record)
        tally.slacks_s.append(record.slack_s)
        tally.counts += verdict.counts
        ours = verdict.counts["heartbeats airborne under Hawk"]
        tally.mostly_flown += ours > verdict.counts["heartbeats"] / 2
        tally.faults.update(e.text.split()[0] for e in flight.events if e.kind != "type")
        for kind, window_s in verdict.races:
            tally.races[kind].append((window_s, flight.seed))
        if verdict.violations:
            tally.failures[flight.seed] = verdict.violations[0]
    tally.cpu_s = time.process_time() - began_s
    return tally
