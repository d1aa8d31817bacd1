"""Whether the pilot's words forbid what a model made of them. Models land on "don't land yet".

Once the words hold a negation, a call must be named in a clause that is not negated, and in none
that is. This errs towards refusing, since the pilot can always give a plain order instead.
"""

import re
from collections.abc import Sequence

from hawk.core.calls import Call, Creep, Face, Hold, Move, SetHeight, Status, Yaw

_NEGATION = re.compile(
    r"\b(no|nope|nah|not|never(mind)?|neither|nor|nothing|nowhere|cannot|negative|wrong|uh\W*uh"
    r"|(do|ca|wo|must|should)nt|without|except|instead of|rather than|any\w+ but|away from"
    r"|avoid\w*|refrain|skip|abandon|postpone|delay|hold off|too (early|soon)"
    r"|nobody|forbid\w*|cancel|belay|disregard|scratch|forget|ignore)\b|n['’]t\b"  # noqa: RUF001
)
# These take back all that came before them.
_RETRACTION = re.compile(
    r"\b(?:no|nope|nah|negative) *[,.;!]"
    r"|\b(?:cancel|belay|disregard|scratch|forget|ignore) (?:that|it)\b"
)
_NUMBER = r"(\d+|one|two|three|four|five|six|seven|eight|nine|ten)"
# A corrected amount, a complaint and a suggestion forbid no motion, and these "right"s name none.
_BESIDE_THE_POINT = re.compile(
    rf"\bno,? make (it|that) (?={_NUMBER}\b)|\bnot {_NUMBER}\W*$"
    r"|\b(can['’]t|cannot) (see|hear)\b|\bwhy don['’]t (we|you)\b"  # noqa: RUF001
    r"|\ball right\b|\bright (now|away)\b"
)
_GAP = " "
_CLAUSE_END = re.compile(r"[,.;!?]|(?=\b(?:but not|but do|without|instead of|rather than))")
# As after the first comma of "don't go up, down, left or right".
_LONE_WORD = re.compile(r"\W*\w+\W*")
_OR = re.compile(r"\bor\b")

_CUES = {
    "forward": r"\b(forward|ahead)",
    "back": r"\b(back|reverse)",
    "left": r"\bleft",
    "right": r"\bright",
    "up": r"\b(up|climb|higher|rise)",
    "down": r"\b(down|descend|lower|drop)",
    # Unanchored, for "northeast".
    "north": "north",
    "south": "south",
    "east": "east",
    "west": "west",
}
_TURN = r"\b(turn|yaw|rotat|spin|swing|face|facing)"
_HEIGHT = f"{_CUES['up']}|{_CUES['down']}"
_MOTION = re.compile("|".join([*_CUES.values(), _TURN, r"\bland"]))


def first_negated(calls: Sequence[Call], text: str) -> Call | None:
    words = text.lower()
    if not _NEGATION.search(words):
        return None
    moves = (call for call in calls if not isinstance(call, Hold | Status))
    return next((call for call in moves if not _still_asked(call, words)), None)


def holds_negation(words: str) -> bool:
    """One that may forbid a motion, in lower-case words."""
    return _NEGATION.search(_BESIDE_THE_POINT.sub(_GAP, words)) is not None


def _still_asked(call: Call, words: str) -> bool:
    cues = _cues(call)
    if cues is None:
        return False
    if not holds_negation(words):
        return True
    words = _BESIDE_THE_POINT.sub(_GAP, words)
    asked, forbidden = _sorted_clauses(_RETRACTION.split(words)[-1])
    return all(_names(asked, cue) and not _names(forbidden, cue) for cue in cues)


def _sorted_clauses(words: str) -> tuple[list[str], list[str]]:
    """Those that ask, and those that forbid."""
    asked: list[str] = []
    forbidden: list[str] = []
    # Whisper puts commas anywhere, so a negation is unspent until it has reached a motion.
    unspent, side = False, asked
    clauses = _CLAUSE_END.split(words)
    for index, clause in enumerate(clauses):
        if unspent or _NEGATION.search(clause):
            side, unspent = forbidden, not _MOTION.search(clause)
        elif not (_LONE_WORD.fullmatch(clause) or any(map(_OR.search, clauses[index:]))):
            side = asked
        side.append(clause)
    # One that reaches none, as in "but not yet", may be meant for all that came before.
    return ([] if unspent else asked), forbidden


def _names(clauses: list[str], cue: str) -> bool:
    return any(re.search(cue, clause) for clause in clauses)


def _cues(call: Call) -> list[str] | None:
    """The words that name a call. None for a take-off, landing or return: any negation bars it."""
    if isinstance(call, Move | Creep):
        return [_CUES[part] for part in call.direction.split("_")]
    if isinstance(call, Yaw):
        return [_TURN, _CUES[call.direction]]
    if isinstance(call, Face):
        return [_TURN]
    return [_HEIGHT] if isinstance(call, SetHeight) else None
