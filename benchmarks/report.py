"""The table that the benchmark prints."""

from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class Run:
    speech: Path
    seed: int
    # Of the usual sample sizes.
    share: float
    workers: int
    # Print each mistake too.
    verbose: bool

    def size(self, usual: int) -> int:
        return max(2, round(usual * self.share))


@dataclass(frozen=True)
class Row:
    measure: str
    sample: str
    result: str
    target: str = ""
    met: bool | None = None

    def __str__(self) -> str:
        verdict = {True: ": met", False: ": **missed**", None: ""}[self.met]
        return f"| {self.measure} | {self.sample} | {self.result} | {self.target}{verdict} |"


HEADING = "| Measure | Sample | Result | Target |\n|---|---|---|---|"


def noise_name(snr_db: float | None) -> str:
    return "clean" if snr_db is None else f"{snr_db:g} dB"


def share_row(measure: str, right: int, of: int, target_percent: int | None) -> Row:
    result = f"{right} ({right / of:.1%})"
    if target_percent is None:
        return Row(measure, str(of), result)
    return Row(measure, str(of), result, f"{target_percent}%", 100 * right >= target_percent * of)
