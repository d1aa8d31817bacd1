"""Whether the pilot's words forbid what a model made of them. Models land on "don't land yet".

Once the words hold a negation, a call must be named outside its reach and not inside it. This
errs towards refusing, since the pilot can always give a plain order instead.
"""

import re
from collections.abc import Sequence

from hawk.core.calls import Call, Creep, Face, Hold, Move, SetHeight, Status, Yaw

_NOT = (
    r"(?:\b(?:no|nope|nah|not|never|neither|nor|nothing|nowhere|cannot|dont|cant|wont|negative"
    r"|without|avoid\w*|refrain|except|instead of|rather than|any\w+ but)|n['’]t)\b"  # noqa: RUF001
)
# These take back all that came before them.
_RETRACTION = re.compile(
    r"\b(?:no|nope|nah|negative) *[,.;!]"
    r"|\b(?:never ?mind|cancel|belay|disregard|scratch|forget|ignore) (?:that|it)\b"
)
_NEGATION = re.compile(rf"{_NOT}|\b(?:nevermind|cancel|belay|disregard|scratch|forget|ignore)\b")
_NUMBER = r"(?:\d+|one|two|three|four|five|six|seven|eight|nine|ten)"
# A corrected amount, a complaint and a suggestion forbid no motion.
_HARMLESS = re.compile(
    rf"\bno,? make (?:it|that) (?={_NUMBER}\b)|\bnot {_NUMBER}\W*$"
    r"|\b(?:can['’]t|cannot) (?:see|hear)\b|\bwhy don['’]t (?:we|you)\b"  # noqa: RUF001
)

_CUES = {
    "forward": r"\b(?:forward|ahead)",
    "back": r"\b(?:back|reverse)",
    "left": r"\bleft",
    "right": r"\bright",
    "up": r"\b(?:up|climb|higher|rise)",
    "down": r"\b(?:down|descend|lower|drop)",
    # Unanchored, for "northeast".
    "north": "north",
    "south": "south",
    "east": "east",
    "west": "west",
}
_TURN = r"\b(?:turn|yaw|rotat|spin|swing|fac(?:e|ing)|point)"
_HEIGHT = f"{_CUES['up']}|{_CUES['down']}"
_MOTION = "|".join([*_CUES.values(), _TURN, r"\bland"])
# Whisper puts commas anywhere, so a negation reaches over them to the first motion named, and
# from there to the end of that clause and of any list joined by "or".
_REACH = re.compile(
    rf"(?:{_NEGATION.pattern}).*?(?:{_MOTION})(?:[^.;!?]*\bn?or\b)?[^,.;!?]*", re.DOTALL
)
_GAP = " "


def first_negated(calls: Sequence[Call], text: str) -> Call | None:
    words = text.lower()
    if not _NEGATION.search(words):
        return None
    moves = (call for call in calls if not isinstance(call, Hold | Status))
    return next((call for call in moves if not _still_asked(call, words)), None)


def _still_asked(call: Call, words: str) -> bool:
    cues = _cues(call)
    if cues is None:
        return False
    words = _HARMLESS.sub(_GAP, words)
    if not _NEGATION.search(words):
        return True
    standing = _RETRACTION.split(words)[-1]
    asked, forbidden = _REACH.sub(_GAP, standing), _REACH.findall(standing)
    # A negation that reaches no motion, as in "but not yet", may be meant for any of them.
    if _NEGATION.search(asked):
        return False
    return all(
        re.search(cue, asked) and not any(re.search(cue, clause) for clause in forbidden)
        for cue in cues
    )


def _cues(call: Call) -> list[str] | None:
    """The words that name a call. None for a take-off, landing or return, which no doubt allows."""
    if isinstance(call, Move | Creep):
        return [_CUES[part] for part in call.direction.split("_")]
    if isinstance(call, Yaw):
        return [_TURN, _CUES[call.direction]]
    if isinstance(call, Face):
        return [_TURN]
    return [_HEIGHT] if isinstance(call, SetHeight) else None
