"""What the oracle returns."""

from collections import Counter
from dataclasses import dataclass, field
from typing import NamedTuple


class Breach(NamedTuple):
    promise: int
    rule: str


class Violation(NamedTuple):
    at_s: float
    breach: Breach
    detail: str

    def __str__(self):
        promise, rule = self.breach
        return f"promise {promise}, {rule}: {self.detail} at {self.at_s:.2f} s"


class Race(NamedTuple):
    """Something that Hawk cannot promise to prevent, and how long its window was."""

    kind: str
    window_s: float


@dataclass
class Verdict:
    violations: list[Violation] = field(default_factory=list)
    races: list[Race] = field(default_factory=list)
    # How much there was to judge.
    counts: Counter = field(default_factory=Counter)

    def charge(self, at_s, breaches, detail):
        self.violations += [Violation(at_s, breach, detail) for breach in breaches]
