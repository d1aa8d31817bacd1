"""Finds listed words anywhere in any text, however long or garbled."""

import re
import unicodedata
from collections.abc import Iterable

_LETTERS = re.compile(r"[^\W\d_]+")
_STRETCHED = re.compile(r"(.)\1{2,}")


def _letters(text: str) -> str:
    words = " ".join(_LETTERS.findall(unicodedata.normalize("NFKC", text).lower()))
    # A shout can be written "stoooop".
    return _STRETCHED.sub(r"\1", words)


class Spotter:
    def __init__(self, phrases: Iterable[str], glued_to: Iterable[str] = ()) -> None:
        """A phrase also counts when it is run together with itself or one of `glued_to`."""
        phrase = "|".join(_letters(phrase) for phrase in phrases)
        names = "|".join(filter(None, map(_letters, glued_to)))
        glue = f"(?:{names})?" if names else ""
        self._pattern = re.compile(rf"(?<!\S){glue}(?:{phrase})+{glue}(?!\S)")

    def hears(self, text: str) -> bool:
        return self._pattern.search(_letters(text)) is not None
