"""The shape of a fault's text: a name, perhaps a word, then `key=number` options and flags."""

import math
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:
    from hawk_sitl.world import World


class Number(NamedTuple):
    least: float
    most: float
    default: float | None = None  # None must be given. Infinity is a fault that does not end.
    whole: bool = False

    def read(self, label: str, text: str) -> float:
        try:
            value = float(text)
        except ValueError:
            value = math.nan
        if not self.least <= value <= self.most or (self.whole and not value.is_integer()):
            kind = "a whole number" if self.whole else "a number"
            raise ValueError(
                f"{label} must be {kind} from {self.least:g} to {self.most:g}, not {text!r}"
            )
        return value


@dataclass(frozen=True, slots=True)
class Fault:
    text: str
    name: str
    word: str
    numbers: Mapping[str, float]
    flags: frozenset[str]
    effect: Callable[["World", "Fault"], object] = field(repr=False, compare=False)

    def __getitem__(self, key: str) -> float:
        return self.numbers[key]

    def __str__(self) -> str:
        return self.text

    def strike(self, world: "World") -> None:
        self.effect(world, self)


@dataclass(frozen=True, slots=True)
class Kind:
    example: str
    meaning: str
    effect: Callable[["World", Fault], object]
    numbers: Mapping[str, Number] = field(default_factory=dict)
    words: tuple[str, ...] = ()  # If there are any, one of them must come first.
    flags: tuple[str, ...] = ()

    @property
    def name(self) -> str:
        return self.example.split()[0]

    def read(self, parts: list[str]) -> Fault:
        """`parts` are the pieces of the text after the name."""
        text, word = " ".join([self.name, *parts]), ""
        if self.words:
            word, *parts = parts or [""]
            if word not in self.words:
                given = f", not {word!r}" if word else ""
                raise ValueError(f"{self.name} needs one of {listed(self.words)}{given}")
        numbers: dict[str, float] = {}
        for part in parts:
            key, equals, value = part.partition("=")
            if key in numbers:
                raise ValueError(f"{self.name} has {key} twice")
            if equals and key in self.numbers:
                numbers[key] = self.numbers[key].read(f"{self.name} {key}", value)
            elif part not in self.flags:
                choices = listed([*(f"{known}=N" for known in self.numbers), *self.flags])
                raise ValueError(f"{self.name} takes {choices or 'no options'}, not {part!r}")
        for key, number in self.numbers.items():
            if number.default is not None:
                numbers.setdefault(key, number.default)
            elif key not in numbers:
                raise ValueError(f"{self.name} needs {key}=N, as in {self.example!r}")
        flags = frozenset(parts).intersection(self.flags)
        return Fault(text, self.name, word, numbers, flags, self.effect)

    def describe_options(self) -> str:
        """For the manual."""
        described = [listed(f"`{word}`" for word in self.words)] if self.words else []
        for key, (least, most, default, _) in self.numbers.items():
            usual = "needed" if default is None else f"{default:g}".replace("inf", "no end")
            described.append(f"`{key}` {least:g} to {most:g} ({usual})")
        return "; ".join([*described, *(f"`{flag}`" for flag in self.flags)])


def listed(choices: Iterable[str]) -> str:
    return ", ".join(choices)
