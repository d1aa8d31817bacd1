"""Matches words against `grammars/sentences.lark`."""

import re
from functools import cache

from lark import Lark, ParseTree, UnexpectedInput
from lark.lexer import PatternRE, TerminalDef

from hawk.understanding.vocabulary import read_grammar_file


def _end_at_a_space(terminal: TerminalDef) -> None:
    terminal.pattern = PatternRE(f"(?:{terminal.pattern.to_regexp()}) ")


@cache
def load_parser() -> Lark:
    # Earley finds every reading, where a faster parser would silently choose one.
    return Lark(
        read_grammar_file("sentences.lark"),
        parser="earley",
        ambiguity="explicit",
        edit_terminals=_end_at_a_space,
    )


def sentence_words() -> frozenset[str]:
    patterns = " ".join(terminal.pattern.value for terminal in load_parser().terminals)
    return frozenset(re.findall(r"[a-z']+", patterns))


def parse(words: list[str]) -> ParseTree | None:
    """The one sentence that all of `words` make, if there is exactly one."""
    try:
        tree = load_parser().parse("".join(f"{word} " for word in words))
    except UnexpectedInput:
        return None
    return None if any(tree.find_data("_ambig")) else tree
