"""The aircraft's own messages, which explain why it will not arm."""

import math
from typing import Any

_CHUNK_CHARS = 50
_MAX_CHARS = 250
_WARNING = 4
_RECENT_S = 10.0


class StatusText:
    def __init__(self) -> None:
        self._unfinished = ""
        self._complaint = ""
        self._complained_s = -math.inf

    def take(self, fields: dict[str, Any], now_s: float) -> str:
        """Returns the message once it is whole. A long one comes in chunks."""
        text = (self._unfinished if fields["chunk_seq"] else "") + str(fields["text"])
        more = fields["id"] and len(fields["text"]) == _CHUNK_CHARS and len(text) < _MAX_CHARS
        self._unfinished = text if more else ""
        # "Arming denied" only says that a check failed. The check's own message says which.
        vaguer = text.startswith("Arming denied") and "Preflight Fail" in self.complaint(now_s)
        if fields["severity"] <= _WARNING and text.strip() and not vaguer:
            self._complaint, self._complained_s = text.strip(), now_s
        return "" if more else text.strip()

    def complaint(self, now_s: float) -> str:
        return self._complaint if now_s - self._complained_s < _RECENT_S else ""
