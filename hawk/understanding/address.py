"""Whether an utterance begins with Hawk's name, and what follows it."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from enum import Enum, auto

from hawk.understanding.vocabulary import Vocabulary, whole_words
from hawk.understanding.words import DASH, PAUSE, split_words

# Stands for the name after the start of an utterance, where it is only a courtesy.
NAME = "<name>"


class Called(Enum):
    NOTHING = auto()
    BY_NAME = auto()
    BY_MISHEARING = auto()
    BY_EVERYDAY_WORD = auto()


@dataclass(frozen=True)
class Address:
    called: Called
    rest: str


class Names:
    def __init__(
        self, name: str, aliases: Sequence[str], vocabulary: Vocabulary, reserved: Collection[str]
    ) -> None:
        """`reserved` are the words of orders, which an alias must not swallow."""
        name = _spelling(name)
        shipped = vocabulary.misheard_name
        self._called: dict[str, Called] = {}
        self._glued: dict[str, str] = {}
        if name == shipped.name:
            self._called |= dict.fromkeys(shipped.everyday, Called.BY_EVERYDAY_WORD)
            self._called |= dict.fromkeys(shipped.unmistakable, Called.BY_MISHEARING)
            self._glued |= shipped.glued
        for alias in map(_spelling, aliases):
            if not all(word in reserved for word in alias.split()):
                self._called[alias] = Called.BY_MISHEARING
        if name:
            self._called[name] = Called.BY_NAME
        self.spellings = sorted(self._called, key=len, reverse=True)
        self._glued |= {f"{each}stop": f"{each} stop" for each in self.spellings}
        # A Hawk called Seven must still fly "forward twenty seven".
        self._courtesies = [] if all(word in reserved for word in name.split()) else [name]
        self._greeting = whole_words(f"^(?:{'|'.join(vocabulary.greetings)})(?: {PAUSE})?")

    def find(self, words: list[str]) -> Address:
        text = " ".join(self._glued.get(word, word) for word in words).removeprefix(f"{DASH} ")
        opening = self._greeting.sub("", text).lstrip() + " "
        for spelling in self.spellings:
            called = self._called[spelling]
            set_off = f" {PAUSE} " if called is Called.BY_EVERYDAY_WORD else " "
            if opening.startswith(spelling + set_off):
                # Whisper repeats a misheard name along with the rest of a loop.
                repeats = [] if called is Called.BY_NAME else [spelling]
                return Address(called, self._mark(opening.removeprefix(spelling), repeats))
        return Address(Called.NOTHING, self._mark(" ".join(words), []))

    def _mark(self, text: str, repeats: list[str]) -> str:
        for spelling in self._courtesies + repeats:
            text = f" {text} ".replace(f" {spelling} ", f" {NAME} ")
        return text.strip()


def _spelling(name: str) -> str:
    return " ".join(word for word in split_words(name) if word != PAUSE)
