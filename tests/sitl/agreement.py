"""How far a re-flight is from its recording. `python -m tests.sitl.agreement` prints it."""

import difflib
import statistics
from collections import defaultdict

from .reflight import Reflight
from .traces import EXTRACTS, parse

# PX4's own hover is up to 0.96 m from its target, and its heartbeat is up to 1 s late.
TOLERANCES = {
    "ack results": 0,
    "mode order": 0,
    "landed order": 0,
    "heartbeat order": 0,
    "mode_s": 1.0,
    "landed_s": 1.0,
    "heartbeat_s": 2.0,
    "across_m": 1.0,
    "height_m": 0.5,
    "heading_deg": 10.0,
}


def errors(name, text):
    """Every error, by aspect. One of order or result is 0 for a match and 1 for a mismatch."""
    recorded = parse(text)
    flown = Reflight(recorded, firmware=(1, 18) if name.startswith("v118") else (1, 17))
    found = defaultdict(list)
    for _, across_m, height_m, heading_deg in flown.errors:
        found["across_m"].append(across_m)
        found["height_m"].append(abs(height_m))
        found["heading_deg"].append(abs(heading_deg))
    for kind in ("mode", "landed", "heartbeat"):
        pairs, unmatched = _align(_only(kind, recorded), _only(kind, flown.events))
        found[f"{kind} order"] = [0] * len(pairs) + [1] * unmatched
        # The first report only says when the recording began.
        found[f"{kind}_s"] = [abs(px4_s - model_s) for px4_s, model_s in pairs[1:]]
    # PX4 answers different commands from different threads, so only each one's own order counts.
    px4, model = (
        sorted(_only("ack", events), key=lambda ack: ack[1][:2])
        for events in (recorded, flown.events)
    )
    pairs, unmatched = _align(px4, model)
    found["ack results"] = [0] * len(pairs) + [1] * unmatched
    return found


def differences(found):
    """The worst error of each aspect that is out of tolerance."""
    return {
        aspect: round(max(values), 1)
        for aspect, values in found.items()
        if max(values) > TOLERANCES[aspect]
    }


def _only(kind, events):
    return [(time_s, tuple(words)) for time_s, its_kind, words in events if its_kind == kind]


def _align(px4, model):
    """The times of the events that match in order, and how many do not."""
    words = ([words for _, words in events] for events in (px4, model))
    pairs, unmatched = [], 0
    for change, a, a_end, b, b_end in difflib.SequenceMatcher(None, *words, False).get_opcodes():
        if change == "equal":
            pairs += [(px4[a + n][0], model[b + n][0]) for n in range(a_end - a)]
        else:
            unmatched += max(a_end - a, b_end - b)
    return pairs, unmatched


if __name__ == "__main__":
    overall = defaultdict(list)
    for path in sorted(EXTRACTS.glob("*.txt")):
        found = errors(path.stem, path.read_text())
        print(path.stem, differences(found))
        for aspect, values in found.items():
            overall[aspect] += values
    for aspect, limit in TOLERANCES.items():
        values = overall[aspect]
        print(
            f"{aspect}: {sum(value <= limit for value in values)} of {len(values)} within {limit},"
            f" median {statistics.median(values):.2f}, worst {max(values):.1f}"
        )
