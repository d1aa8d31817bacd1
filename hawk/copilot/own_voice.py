"""Tells Hawk's own voice, coming back through the microphone, from the pilot's (promise 14)."""

import math
import re
from collections import deque
from dataclasses import dataclass
from difflib import SequenceMatcher

from rapidfuzz import fuzz

from hawk.core import spoken
from hawk.core.speech import Utterance

REVERBERATION_S = 0.3
# A Bluetooth speaker may play this much later than it says.
ECHO_S = 2.0
_MATCHING_SHARE = 0.75
_SPELLINGS = {"meter": "metre", "meters": "metre", "metres": "metre", "m": "metre", "to": "two"}


@dataclass
class _Span:
    text: str
    started_s: float
    ended_s: float = math.inf


@dataclass(frozen=True)
class Comparison:
    # Some of the speech was captured while Hawk spoke, or just after.
    overlaps: bool
    # What Hawk said around then, a sentence each.
    sentences: tuple[str, ...]
    # Nearly all of the words are Hawk's.
    matches: bool
    # The words that cannot be Hawk's.
    remainder: str


class OwnVoice:
    def __init__(self) -> None:
        self._spans: deque[_Span] = deque(maxlen=32)

    def began(self, text: str, now_s: float) -> None:
        # The tone has no words to obey, and the pilot answers it at once.
        if text:
            self._spans.append(_Span(text, now_s))

    def ended(self, text: str, now_s: float) -> None:
        for span in self._spans:
            if span.text == text and span.ended_s == math.inf:
                span.ended_s = now_s
                return

    def compare(self, heard: Utterance) -> Comparison | None:
        """None if Hawk was silent for long enough before, and all through, the speech."""
        near = [
            span
            for span in self._spans
            if span.started_s <= heard.ended_s
            and heard.started_s <= span.ended_s + REVERBERATION_S + ECHO_S
        ]
        if not near:
            return None
        said = " ".join(span.text for span in near)
        words = _words(heard.text)
        foreign = _foreign(words, _words(said))
        return Comparison(
            overlaps=any(heard.started_s <= span.ended_s + REVERBERATION_S for span in near),
            sentences=tuple(re.split(r"[.?:,]\s*(?:then )?", said)),
            matches=bool(words) and len(foreign) <= (1 - _MATCHING_SHARE) * len(words),
            remainder=" ".join(_without_mishearings(words, _words(said), foreign)),
        )


def _words(text: str) -> list[str]:
    spelt = re.sub(r"\d{1,6}(\.\d+)?", lambda n: f" {spoken.number(float(n[0]))} ", text.lower())
    return [_SPELLINGS.get(word, word) for word in re.findall(r"[^\W\d_]+(?:'\w+)?", spelt)]


def _foreign(words: list[str], own: list[str]) -> list[int]:
    return [i for i, word in enumerate(words) if not any(_alike(word, other) for other in own)]


def _alike(heard: str, own: str) -> bool:
    """Whisper trims and bends words: "Holding" comes back as "Hold in"."""
    if heard == own or heard == "stop":
        return heard == own
    trimmed = len(heard) > 1 and own.startswith(heard)
    return trimmed or (heard[0] == own[0] and fuzz.ratio(heard, own) >= 70)


def _without_mishearings(words: list[str], own: list[str], foreign: list[int]) -> list[str]:
    """One odd word in the place of one of Hawk's is Hawk's: "eight metres" as "wait metres"."""
    edits = SequenceMatcher(None, own, words, autojunk=False).get_opcodes()
    swapped = {
        at
        for edit, own_at, own_end, at, end in edits
        if edit == "replace" and own_end - own_at == end - at == 1 and len(foreign) < len(words)
    }
    return [words[i] for i in foreign if i not in swapped or words[i] == "stop"]
