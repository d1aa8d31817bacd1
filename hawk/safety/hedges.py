"""Whether free speech may mean something other than "do this now" (promises 4, 5 and 13).

A model makes an order of a question, a condition or a refusal, and no word list tells them all
apart. So a model's plan for words like these waits for "confirm".
"""

import re

from hawk.safety.negation import holds_negation

_CONDITION = re.compile(
    r"\b(when|whenever|if|unless|until|once(?! more| again)|as soon as|later|soon|tomorrow"
    r"|remind|whether|suppose|imagine|said|told|seconds?|minutes?|hours?)\b"
)
_QUESTION = re.compile(r"\?|\b(is it|are we|should|shall|how long)\b")
_POLITE = re.compile(r"\b((can|could|would|will) (you|we)|how about|why don\Wt)\b")
# Whisper can hear "don't" as "then". One word, the name, may come first.
_FOLLOWS = re.compile(r"\W*(\w+\W+)?(and )?(then|after that)\b")
# Whisper writes one phrase twice, and a model then flies it twice.
_REPEAT = re.compile(r"\b(\w+ [\w ]{1,60})\W+\1\b")


def is_hedged(text: str) -> bool:
    words = text.lower()
    asks = _QUESTION.search(words) and not _POLITE.search(words)
    unsure = _CONDITION.search(words) or _FOLLOWS.match(words) or _REPEAT.search(words)
    return bool(asks or unsure or holds_negation(words))
