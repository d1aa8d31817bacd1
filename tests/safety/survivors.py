"""Compares the survivors of a finished mutmut run with those that docs/mutants.md explains.

A survivor is known by its function and its changed line, since mutmut's numbers shift.
"""

import re
import subprocess
import sys
from collections import Counter
from pathlib import Path

from mutmut.mutation.diff_apply import get_diff_for_mutant

PAGE = Path(__file__).parents[2] / "docs/mutants.md"


def statuses():
    command = [sys.executable, "-m", "mutmut", "results", "--all", "true"]
    listing = subprocess.run(command, capture_output=True, encoding="utf-8", check=True).stdout
    return dict(re.findall(r"(\S+__mutmut_\d+): (.+)", listing))


def row(mutant):
    """The first two cells of the mutant's row in the page."""
    function = re.sub(r"^hawk\.safety\.|(?<=\.)x[_ǁ]|__mutmut_\d+$", "", mutant).replace("ǁ", ".")
    diff = get_diff_for_mutant(mutant)
    added, removed = (re.findall(rf"^[{sign}] +(.*)", diff, re.MULTILINE) for sign in "+-")
    change = " ".join(added or ["without", *removed]).replace("|", r"\|")
    return f"| `{function}` | `{change}` |"


def main():
    found = statuses()
    counts = Counter(found.values())
    survivors = Counter(row(mutant) for mutant, status in found.items() if status == "survived")
    explained = Counter(re.findall(r"^(\| `.+?` \| `.+?` \|) \w", PAGE.read_text("utf-8"), re.M))
    problems = [
        *(f"Not explained: {each}" for each in (survivors - explained).elements()),
        *(f"Explained, but not a survivor: {each}" for each in (explained - survivors).elements()),
        *(f"{m}: {status}" for m, status in found.items() if status not in ("killed", "survived")),
    ]
    print(f"{len(found)} mutants: {counts['killed']} killed, {counts['survived']} survived.")
    print("\n".join(problems) or f"Every survivor is explained in {PAGE.name}.")
    return 1 if problems or not found else 0


if __name__ == "__main__":
    sys.exit(main())
