"""How much of a decode to believe."""

import re
from dataclasses import dataclass

# With a vocabulary prompt, Whisper hears an order in pure noise, but scores it below this.
LOWEST_SCORE = -1.0
STOP_WORD = re.compile(r"\b(stop|halt|abort)\b", re.IGNORECASE)


@dataclass(frozen=True)
class Decode:
    text: str
    # The mean log probability of its tokens.
    score: float
    # It ran into the token cap, so the speech may hold more than the text.
    cut: bool


def believe(decode: Decode) -> Decode:
    """The prompted decode, less what is likely to be invented."""
    if decode.score > LOWEST_SCORE:
        return without_loop(decode)
    # A false stop is cheap and a lost one is not, so that word alone survives a poor score.
    return Decode("Stop." if STOP_WORD.search(decode.text) else "", decode.score, cut=False)


def without_loop(decode: Decode) -> Decode:
    """The phrase once, if the decode only repeats it, as a short window makes Whisper do."""
    words = decode.text.split()
    # The cap may have cut the last word in half.
    bare = [word.strip(".,!?").lower() for word in (words[:-1] if decode.cut else words)]
    # The name may come once only: "Hawk, take off. Take off. Take off."
    starts = (0, 1) if bare and words[0].endswith(",") else (0,)
    for length in range(1, len(bare) // 2 + 1):
        for start in starts:
            loop, phrase = bare[start:], " ".join(words[: start + length])
            repeats = len(loop) >= 2 * length and loop[length:] == loop[:-length]
            # Short of the cap, only whole sentences count: "twenty twenty" is no loop.
            if repeats and (decode.cut or (len(loop) % length == 0 and phrase[-1] in ".!?")):
                return Decode(phrase, decode.score, cut=False)
    return decode
