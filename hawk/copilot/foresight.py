"""What hearing needs to know about words before it hands them on. Any thread may ask."""

from hawk.copilot import attention
from hawk.safety.authority import needs_second_decode
from hawk.understanding.grammar import Grammar


class Foresight:
    def __init__(self, grammar: Grammar) -> None:
        self._grammar = grammar

    def needs_check(self, text: str) -> bool:
        return needs_second_decode(text)

    def is_stop(self, text: str) -> bool:
        return attention.is_stop(self._grammar.read(text))
