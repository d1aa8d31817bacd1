"""Measures Hawk's hearing beside stock Whisper. Run it on an idle computer."""

import argparse
import multiprocessing
import os
import sys
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

from benchmarks import accuracy, latency, recordings, resources, vigil
from benchmarks.report import HEADING, Run
from hawk.core.errors import SetupError

PARTS = {
    "latency": latency.latency,
    "model": latency.hanging_model,
    "stops": accuracy.stops,
    "orders": accuracy.whole_orders,
    "cost": accuracy.cost,
    "vigil": vigil.vigil,
    "idle": resources.idle,
    "long": resources.long_recording,
}


def main() -> None:
    parser = argparse.ArgumentParser("python -m benchmarks", description=__doc__)
    add = parser.add_argument
    add("--speech", type=Path, required=True, help="the folder of real recordings")
    add("--only", nargs="+", choices=PARTS, default=list(PARTS), help="run these parts alone")
    add("--seed", type=int, default=0, help="chooses the orders and the noise")
    add("--share", type=float, default=1, help="of the usual sample sizes, up to 1")
    add("--workers", type=int, default=min(os.cpu_count() or 1, 4), help="for accuracy")
    add("--verbose", action="store_true", help="print each mistake")
    options = parser.parse_args()
    if not (0 < options.share <= 1 and options.workers > 0):
        parser.error("--share must be above 0 and at most 1, and --workers 1 or more")
    run = Run(options.speech, options.seed, options.share, options.workers, options.verbose)
    recordings.load(run.speech)
    print(HEADING)
    for name in options.only:
        # A pool for each part, so that no idle worker's memory or threads outlive it.
        with ProcessPoolExecutor(run.workers, multiprocessing.get_context("spawn")) as pool:
            for row in PARTS[name](run, pool):
                print(row, flush=True)


if __name__ == "__main__":
    try:
        main()
    except SetupError as error:
        print(error, file=sys.stderr)
        sys.exit(2)
