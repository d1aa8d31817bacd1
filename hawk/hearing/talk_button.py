"""Push-to-talk: which utterances were spoken with the button down. There is no clock here.

Neither button reports its release. A held key repeats and a held switch is reported again and
again, so a press lasts as long as its reports do, and one that goes stale ends by itself.
"""

from collections import deque
from collections.abc import Callable
from dataclasses import dataclass, replace

from hawk.core.speech import Utterance

# Longer than a keyboard's wait before it repeats, and than two lost reports of the switch.
REPORT_GAP_S = 0.8
# The pilot may press as the first word begins, and the switch is sampled only now and then.
LATE_PRESS_S = 0.5
LAST_REPORT_S = 0.3
TAP_OPENS_S = 5.0
PRESSES_KEPT = 32


@dataclass
class _Press:
    first_s: float
    last_s: float
    # It also covers one utterance that begins after its release.
    is_tap: bool
    # The start of the utterance that used it. One that is heard twice has the same start.
    spent_on_s: float | None = None

    def covers(self, started_s: float) -> bool:
        waiting = self.is_tap and self.spent_on_s in (None, started_s)
        until_s = self.last_s + (TAP_OPENS_S if waiting else LAST_REPORT_S)
        return self.first_s - LATE_PRESS_S <= started_s <= until_s


class TalkButton:
    def __init__(self, is_only_the_name: Callable[[str], bool]) -> None:
        self._is_only_the_name = is_only_the_name
        self._presses: deque[_Press] = deque(maxlen=PRESSES_KEPT)

    def key_pressed(self, at_s: float) -> None:
        self._down(at_s, is_tap=True)

    def switch_held(self, at_s: float) -> None:
        self._down(at_s, is_tap=False)

    def mark(self, words: Utterance) -> Utterance:
        presses = [press for press in self._presses if press.covers(words.started_s)]
        # A cough, or the pause in "Hawk, take off", must not use up the tap.
        if presses and words.text and not self._is_only_the_name(words.text):
            for press in presses:
                press.spent_on_s = words.started_s
        return replace(words, keyed=bool(presses))

    def _down(self, at_s: float, *, is_tap: bool) -> None:
        for press in self._presses:
            if press.is_tap == is_tap and 0 <= at_s - press.last_s <= REPORT_GAP_S:
                press.last_s = at_s
                return
        self._presses.append(_Press(at_s, at_s, is_tap))
