"""Words that one pilot's name for Hawk is heard as."""

import re
from collections import Counter

from hawk.core.settings import CopilotSettings
from hawk.understanding.grammar import Grammar
from hawk.understanding.reading import Orders

# Once may be a cough, or somebody else's name.
TIMES_HEARD = 2
MOST_WORDS = 200


class AliasFinder:
    def __init__(self, settings: CopilotSettings) -> None:
        self._settings = settings
        self._grammar = Grammar(settings.name, settings.aliases)
        self._heard: Counter[str] = Counter()
        self.found: list[str] = []

    def hear(self, text: str) -> bool:
        """True when this has made a word worth suggesting: only it spoils a whole order."""
        first = re.match(r"[^\W\d_]+(?=[\s,.!])", text)
        reading = self._grammar.read(text)
        if not first or reading.named or reading.meaning or len(self._heard) >= MOST_WORDS:
            return False
        word = first[0].lower()
        # The grammar refuses an alias that is a word of an order, or a negation.
        with_it = Grammar(self._settings.name, [word]).read(text)
        if not (with_it.named and isinstance(with_it.meaning, Orders)):
            return False
        self._heard[word] += 1
        if self._heard[word] == TIMES_HEARD:
            self.found.append(word)
        return self._heard[word] == TIMES_HEARD
