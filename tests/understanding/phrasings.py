"""The example files, as (heading, words) pairs."""

import yaml

from hawk.understanding.vocabulary import read_grammar_file


def _pairs(name):
    groups = yaml.safe_load(read_grammar_file(name))
    return [(heading, text) for heading, texts in groups.items() for text in texts]


EXAMPLES = _pairs("examples.yaml")
TRAPS = _pairs("traps.yaml")
