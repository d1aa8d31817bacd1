"""Whether the pilot's own words, and their age, allow an order (promises 4 and 12).

These checks read the raw words, so they hold whatever turned the words into calls.
"""

import math
import re

from hawk.core.calls import Call, Land, Takeoff
from hawk.core.orders import Order
from hawk.core.settings import Limits
from hawk.safety.rules import Refusal, Rule

# No boundary in front: Whisper glues the name on, as in "Porklift off" and "Hawkland".
_TAKEOFF = re.compile(r"(take\W*off|lift\W*off|launch)\b")
_LAND = re.compile(r"(land(ing)?|touch\W*down)\b")
_NEGATION = re.compile(r"\b(no|not|never|cannot|dont|cancel|negative|without)\b|n['’]t\b")  # noqa: RUF001
# Anywhere before the take-off words, one of these makes them a mention or a question.
_MENTION = re.compile(
    r"\b(before|after|when|once|until|if|unless|ready|about|return|back|say|says|said|tell|told"
    r"|why|how|what|shall|should|can|could|would|will|may|might|did|is|are|we|i|he|she|they"
    r"|the|a|of|during|abort|stop)\b"
)


def check_words(order: Order) -> tuple[Call, Refusal] | None:
    heard = order.words.source == "heard"
    unprompted = (order.words.unprompted_text or "").lower()
    for call in order.calls:
        if isinstance(call, Takeoff):
            if not orders_takeoff(order.words.text):
                return call, Refusal(Rule.NOT_ORDERED)
            if heard and not order.named:
                return call, Refusal(Rule.NAME_NEEDED)
        # A vocabulary prompt makes Whisper hear these two in noise and in other words.
        words = {Takeoff: _TAKEOFF, Land: _LAND}.get(type(call))
        if heard and words and (not words.search(unprompted) or _NEGATION.search(unprompted)):
            return call, Refusal(Rule.NOT_BORNE_OUT)
    return None


def orders_takeoff(text: str) -> bool:
    text = text.lower()
    found = _TAKEOFF.search(text)
    if not found or "?" in text or _NEGATION.search(text):
        return False
    return not _MENTION.search(text[: found.start()])


def needs_second_decode(text: str) -> bool:
    return bool(_TAKEOFF.search(text.lower()) or _LAND.search(text.lower()))


def check_age(
    order: Order, now_s: float, interrupted_s: float, limits: Limits, since_s: float = -math.inf
) -> Refusal | None:
    """`interrupted_s` is the latest stop, land or change of control.

    `since_s` restarts the order's time: a take-off's follower is given the take-off's end.
    """
    if interrupted_s > order.words.ended_s:
        return Refusal(Rule.OVERTAKEN)
    ready_s = max(order.words.ended_s, order.confirmed_s or -math.inf, since_s)
    return Refusal(Rule.EXPIRED) if now_s - ready_s > limits.order_age_s else None
