"""PX4's parameters. Hawk reads them by name, and never writes one."""

import struct
from collections import Counter
from collections.abc import Iterable
from typing import Any

_INT32 = 6
# A name that this firmware lacks is never answered.
MAX_REQUESTS = 6
# Several times what PX4 has, since another station's download arrives here too.
_MAX_KEPT = 10_000


class Parameters:
    def __init__(self) -> None:
        self.values: dict[str, float] = {}
        self._answered: set[str] = set()
        self._requests: Counter[str] = Counter()

    def take(self, fields: dict[str, Any]) -> None:
        name, value = fields["param_id"], fields["param_value"]
        if value is None:
            # PX4 packs an integer's bytes into the float, where -1 ("unassigned") reads as NaN.
            value = -1
        elif fields["param_type"] == _INT32:
            (value,) = struct.unpack("<i", struct.pack("<f", value))
        if name in self.values or len(self.values) < _MAX_KEPT:
            self.values[name] = value
            self._answered.add(name)

    def unasked(self, names: Iterable[str]) -> list[str]:
        """Those that are neither answered nor given up on."""
        return [n for n in names if n not in self._answered and self._requests[n] < MAX_REQUESTS]

    def requested(self, name: str) -> None:
        self._requests[name] += 1

    def read_again(self) -> None:
        """The old values stand until new ones come, so that a known danger stays known."""
        self._answered.clear()
        self._requests.clear()
