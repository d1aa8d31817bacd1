"""The word lists and rewrites of `grammars/words.yaml`."""

import re
from dataclasses import dataclass
from functools import cache
from importlib.resources import files

import yaml


@dataclass(frozen=True)
class MisheardName:
    name: str
    unmistakable: list[str]
    everyday: list[str]
    glued: dict[str, str]


@dataclass(frozen=True)
class Vocabulary:
    stops: list[str]
    objections: list[str]
    open_endings: list[str]
    greetings: list[str]
    misheard_name: MisheardName
    rewrites: list[tuple[re.Pattern[str], str]]


def read_grammar_file(name: str) -> str:
    return files("hawk_grammars").joinpath(name).read_text("utf-8")


def whole_words(pattern: str) -> re.Pattern[str]:
    return re.compile(rf"(?<!\S)(?:{pattern})(?!\S)")


@cache
def load_vocabulary() -> Vocabulary:
    data = yaml.safe_load(read_grammar_file("words.yaml"))
    return Vocabulary(
        stops=data["stops"],
        objections=data["objections"],
        open_endings=data["open_endings"],
        greetings=data["greetings"],
        misheard_name=MisheardName(**data["misheard_name"]),
        rewrites=[(whole_words(heard), meant) for heard, meant in data["rewrites"]],
    )
