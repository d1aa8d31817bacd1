"""From numbers as they are spoken or written to one word each, which the sentences can match.

Each pattern here has exactly one reading. No sentence takes two numbers in a row, so whatever
is left in pieces ("two three", "3. 5") is never flown.
"""

import re
from collections.abc import Callable
from decimal import Decimal

from text_to_num import text2num

from hawk.understanding.vocabulary import whole_words
from hawk.understanding.words import DASH, PAUSE

# The first character of a number word says where it may be used.
NUMBER = "#"
ANGLE = "~"  # "one eighty" is 180 of a turn, but may be 1.80 of a length
BEARING = "@"  # "090" and "two seven zero" are only ever headings

_ONES = "one|two|three|four|five|six|seven|eight|nine"
_TEENS = "ten|eleven|twelve|thirteen|fourteen|fifteen|sixteen|seventeen|eighteen|nineteen"
_TENS = "twenty|thirty|forty|fifty|sixty|seventy|eighty|ninety"
_RADIO_DIGITS = {"zero": "0", "oh": "0", "nought": "0", "niner": "9"}
NUMBER_WORDS = frozenset(f"{_ONES}|{_TEENS}|{_TENS}|hundred|thousand|half|quarter".split("|"))

_DIGIT = rf"(?:{_ONES}|{'|'.join(_RADIO_DIGITS)}|[0-9])"
_TWO_FIGURES = rf"(?:(?:{_TENS})(?: (?:{_ONES}))?|{_TEENS})"
_UNDER_100 = rf"(?:{_TWO_FIGURES}|{_ONES})"
_UNDER_1000 = rf"(?:(?:(?:a|{_ONES}) )?hundred(?:(?: and)? {_UNDER_100})?|{_UNDER_100})"
_FIGURES = "(?:0|[1-9][0-9]{0,11})"
_WHOLE = rf"(?:(?:a|{_UNDER_100}) thousand|{_UNDER_1000}|zero|{_FIGURES})"
_UNIT_FOLLOWS = "(?= (?:metres|centimetres|feet|degrees))"

_FRACTIONS = {
    "half": "0.5", "a half": "0.5", "one half": "0.5", "1/2": "0.5",
    "quarter": "0.25", "a quarter": "0.25", "one quarter": "0.25", "1/4": "0.25",
    "three quarters": "0.75", "3/4": "0.75",
}  # fmt: skip
_FRACTION = "|".join(_FRACTIONS)


def _whole(words: str) -> int:
    return int(words) if words.isdigit() else int(text2num(words.removeprefix("a "), "en"))


def _digits(words: str) -> str:
    return "".join(
        word if word.isdigit() else _RADIO_DIGITS.get(word) or str(_whole(word))
        for word in words.split()
    )


def _decimal(found: re.Match[str]) -> str:
    return f"{NUMBER}{_whole(found[1] or '0')}.{_digits(found[2])}"


def _mixed(found: re.Match[str]) -> str:
    return f"{NUMBER}{_whole(found[1]) + Decimal(_FRACTIONS[found[2] or found[3]])}"


_DECIMALS = rf"(?:point|decimal) ([0-9]{{2,6}}|{_DIGIT}(?: {_DIGIT})*)"
# Longer forms first, since each takes its words away from those after it.
_FORMS: list[tuple[re.Pattern[str], Callable[[re.Match[str]], str]]] = [
    # "Up to point five" may be "up two point five".
    (whole_words(r"(?:to|for) (?:point|decimal|\.[0-9]+)"), lambda _: "?"),
    (whole_words(rf"(?:({_WHOLE}) |(?:oh|nought) )?{_DECIMALS}"), _decimal),
    (whole_words(rf"({_FIGURES})?\.([0-9]{{1,12}})"), _decimal),
    (whole_words(rf"({_WHOLE}) (?:and ({_FRACTION})|(1/2|1/4|3/4))"), _mixed),
    (
        whole_words(rf"({_FRACTION})(?: of)?(?: a)?{_UNIT_FOLLOWS}"),
        lambda found: NUMBER + _FRACTIONS[found[1]],
    ),
    (
        whole_words(rf"(?:one|two|three|[1-3]) {_DIGIT} {_DIGIT}(?= degrees)"),
        lambda found: ANGLE + _digits(found[0]),
    ),
    (
        whole_words(rf"{_DIGIT} {_DIGIT} {_DIGIT}|0[0-9][0-9]"),
        lambda found: BEARING + _digits(found[0]),
    ),
    # "To seven zero" may be "two seven zero".
    (whole_words(rf"(?<!to )(?:{_ONES}|niner) zero"), lambda found: ANGLE + _digits(found[0])),
    (
        whole_words(rf"(one|two|three) ({_TWO_FIGURES})"),
        lambda found: f"{ANGLE}{_whole(found[1])}{_whole(found[2])}",
    ),
    (whole_words(_WHOLE), lambda found: f"{NUMBER}{_whole(found[0])}"),
    (whole_words(rf"a{_UNIT_FOLLOWS}"), lambda _: f"{NUMBER}1"),
]
# A dash before a number may be a minus sign, and one at the end marks speech that was cut off.
_DASH_AS_PAUSE = re.compile(rf"{DASH}(?=(?: [{DASH}{PAUSE}])* [a-z<])")


def read_numbers(text: str) -> list[str]:
    """The words of `text`, with each number as one word and the pauses gone."""
    for pattern, write in _FORMS:
        text = pattern.sub(write, text)
    return [word for word in _DASH_AS_PAUSE.sub(PAUSE, text).split() if word != PAUSE]
