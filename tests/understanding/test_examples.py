"""The grammar's own examples and traps, and the manual's."""

import re
from pathlib import Path

import pytest
from lark import Token

from hawk.understanding import grammar as grammar_module
from hawk.understanding.grammar import MAX_WORDS, Grammar
from hawk.understanding.meanings import MAX_CHAIN
from hawk.understanding.sentences import load_parser, parse, sentence_words
from hawk.understanding.vocabulary import load_vocabulary
from tests.understanding.notation import written
from tests.understanding.phrasings import EXAMPLES, TRAPS

MANUAL = (Path(__file__).parents[2] / "docs/orders.md").read_text("utf-8")
MANUAL_EXAMPLES = [
    (meaning, text)
    for said, meaning in re.findall(r'^\| (".*?) \| `(.*?)` \|', MANUAL, re.MULTILINE)
    for text in re.findall(r'"(.*?)"', said)
]


@pytest.mark.parametrize(("meaning", "text"), EXAMPLES + MANUAL_EXAMPLES)
def test_example(grammar, meaning, text):
    assert written(grammar.read(text).meaning) == meaning


@pytest.mark.parametrize(("kind", "text"), TRAPS)
def test_trap(grammar, kind, text):
    assert grammar.read(text).meaning is None


def test_a_third_of_the_phrasings_are_traps():
    texts = [text for _, text in EXAMPLES + TRAPS]
    assert len(set(texts)) == len(texts) >= 300
    assert len(TRAPS) >= len(texts) / 3


def test_every_row_of_the_manual_is_checked_and_its_limits_are_the_real_ones():
    rows = re.findall(r'^\| ".*', MANUAL, re.MULTILINE)
    assert rows
    assert all(re.match(r'\| ".*? \| `.*?` \|', row) for row in rows)
    assert f"up to {MAX_CHAIN} orders" in MANUAL
    assert f"more than {MAX_WORDS} words" in MANUAL


@pytest.fixture(scope="module")
def sentences(grammar):
    """Every sentence that the examples match."""
    trees = []

    def recording_parse(words):
        trees.append(parse(words))
        return trees[-1]

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(grammar_module, "parse", recording_parse)
        for _, text in EXAMPLES:
            grammar.read(text)
    return [tree for tree in trees if tree is not None]


def _tokens(trees):
    return [t for tree in trees for t in tree.scan_values(lambda value: isinstance(value, Token))]


def test_every_sentence_form_has_an_example(sentences):
    forms = {str(rule.origin.name) for rule in load_parser().rules}
    used = {part.data for tree in sentences for part in tree.iter_subtrees()}
    assert {form for form in forms - used if not form.startswith("_")} == set()


def test_every_set_of_synonyms_and_every_word_has_an_example(sentences):
    tokens = _tokens(sentences)
    assert {each.name for each in load_parser().terminals} == {token.type for token in tokens}
    assert sentence_words() - set(re.findall(r"[a-z']+", " ".join(tokens))) == set()


@pytest.mark.parametrize(
    "rewrite", load_vocabulary().rewrites, ids=lambda rewrite: rewrite[0].pattern
)
def test_every_rewrite_is_needed_by_some_phrasing(grammar, rewrite):
    without = Grammar("Hawk")
    without._rewrites = [each for each in without._rewrites if each != rewrite]
    assert any(without.read(text) != grammar.read(text) for text in _touched_by(rewrite[0]))


def _touched_by(pattern):
    """The phrasings, those most likely to need this rewrite first, to keep the search short."""
    texts = [text for _, text in EXAMPLES + TRAPS]
    words = set(re.findall(r"[a-z]{2,}", pattern.pattern))
    return sorted(texts, key=lambda text: -sum(word in text.lower() for word in words))
