"""Figures as words, because a synthesiser reads "3 m" as "three em"."""

from num2words import num2words

_LARGEST = 1e6


def number(value: float, places: int = 2) -> str:
    if value > _LARGEST:
        return "more than a million"
    rounded = round(value, places)
    return str(num2words(int(rounded) if rounded == int(rounded) else rounded)).replace(",", "")


def counted(value: float, unit: str, places: int = 2) -> str:
    words = number(value, places)
    return f"{words} {unit}" if words == "one" else f"{words} {unit}s"


def sentence(text: str) -> str:
    return text[:1].upper() + text[1:]
