"""Whisper sometimes writes one phrase again and again, until its tokens run out."""

from collections.abc import Callable

from hawk.understanding.numbers import ANGLE, BEARING, NUMBER

_JOINS = frozenset({"then", "and", "that", "next"})


def without_loop(words: list[str], interrupts: Callable[[str], bool]) -> list[str]:
    """One copy of the phrase, if `words` are nothing but copies of it.

    `interrupts` says whether some words are the pilot breaking in, and so not a cut copy.
    """
    for size in range(1, len(words)):
        phrase = words[:size]
        copies = 1
        while words[copies * size : (copies + 1) * size] == phrase:
            copies += 1
        rest = words[copies * size :]
        if rest and (not _is_cut_copy(rest, phrase, copies) or interrupts(" ".join(rest))):
            continue
        # "Two two" may be 22.
        only_a_number = size == 1 and phrase[0][0] in (NUMBER, ANGLE, BEARING)
        # "Up one then up one" is a chain.
        return words if only_a_number or phrase[-1] in _JOINS else phrase
    return words


def _is_cut_copy(rest: list[str], phrase: list[str], copies: int) -> bool:
    if copies > 1:
        return " ".join(phrase).startswith(" ".join(rest))
    # With no loop yet in sight, a lone "go" may be a missed "stop", "turn left 9" after
    # "turn left 90" a correction, and a chain may simply end with the words it began with.
    return len(rest) > 1 and rest == phrase[: len(rest)] and _JOINS.isdisjoint(phrase)
