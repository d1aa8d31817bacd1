"""The name, stops, objections and limits."""

from concurrent.futures import ThreadPoolExecutor

import pytest

from hawk.core.calls import Hold, Land, Takeoff
from hawk.understanding.grammar import MAX_WORDS, Grammar
from hawk.understanding.meanings import MAX_CHAIN
from hawk.understanding.reading import Orders, Reading
from hawk.understanding.vocabulary import load_vocabulary
from tests.understanding.notation import written
from tests.understanding.phrasings import EXAMPLES

VOCABULARY = load_vocabulary()
STOP = Orders((Hold(),))
LAND = Orders((Land(),))
TAKE_OFF = Orders((Takeoff(),))
NOTHING = Reading(None, named=False)


@pytest.mark.parametrize(
    "text",
    [
        "Hawk",
        "Hawk, take off",
        "hey hawk land",
        "OK, Hawk, land",
        "Okay Hawk! Land.",
        "Hawk, what do you see?",
        "Hawk, don't take off",
        "Hawkland",
        "Hawkstop",
        "Pork stop",
        "Hey Pork, take off",
        "Park, status",
    ],
)
def test_named(grammar, text):
    assert grammar.read(text).named


@pytest.mark.parametrize(
    "text",
    [
        "",
        "take off",
        "take off, Hawk",
        "please Hawk take off",
        "the hawk is up",
        "Hawking radiation",
        "Hawk's battery",
        "Pork",
        "Pork is for dinner",
        "park take off",
        "Hold. Take off.",
        "Go up. Land.",
    ],
)
def test_not_named(grammar, text):
    assert not grammar.read(text).named


@pytest.mark.parametrize("alias", VOCABULARY.misheard_name.unmistakable)
def test_an_unmistakable_mishearing_serves_for_take_off(grammar, alias):
    assert grammar.read(f"{alias} take off") == Reading(TAKE_OFF, named=True)
    assert grammar.read(alias) == NOTHING


@pytest.mark.parametrize("alias", VOCABULARY.misheard_name.everyday)
def test_an_everyday_mishearing_needs_a_pause(grammar, alias):
    assert grammar.read(f"{alias}, land") == Reading(LAND, named=True)
    assert grammar.read(f"{alias} land") == NOTHING
    assert grammar.read(f"{alias}, take off") == Reading(TAKE_OFF, named=True)
    assert grammar.read(f"{alias} take off") == NOTHING


@pytest.mark.parametrize("glued", VOCABULARY.misheard_name.glued)
def test_a_name_glued_to_an_order(grammar, glued):
    text, meaning = (f"{glued} off", TAKE_OFF) if glued.endswith("lift") else (glued, LAND)
    assert grammar.read(text) == Reading(meaning, named=True)


def test_another_name_has_only_its_own_mishearings():
    kestrel = Grammar("Kestrel", ["Castrol"])
    assert kestrel.read("Kestrel, take off") == Reading(TAKE_OFF, named=True)
    assert kestrel.read("Castrol, take off") == Reading(TAKE_OFF, named=True)
    assert kestrel.read("Kestrelstop") == Reading(STOP, named=True)
    for text in ("Hawk, take off", "Pork, take off", "Hawkland", "Castrol oil"):
        assert kestrel.read(text) == NOTHING


def test_a_name_is_not_looked_for_inside_a_word():
    assert Grammar("Fin").read("Finland") == NOTHING


def test_an_alias_that_is_an_order_word_is_ignored():
    grammar = Grammar("Hawk", ["Hold", "Forward", "Go up", "Never", "Twenty"])
    assert grammar.read("Hold. Take off.") == Reading(STOP, named=False)
    for text in ("Forward take off", "Go up. Land.", "Never take off"):
        assert grammar.read(text).meaning is None
    assert written(grammar.read("twenty two metres forward").meaning) == "move forward 22"


def test_a_name_that_is_a_number_is_not_taken_out_of_one():
    reading = Grammar("Seven").read("Seven, forward twenty seven")
    assert written(reading.meaning) == "move forward 27"


@pytest.mark.parametrize("stop", VOCABULARY.stops)
@pytest.mark.parametrize(
    "frame", ["{}", "{0}, {0}!", "oh {} there's a dog", "go forward 3 metres {}", "Hawk{}"]
)
def test_a_stop_is_heard_anywhere(grammar, stop, frame):
    assert grammar.read(frame.format(stop)).meaning == STOP


@pytest.mark.parametrize("text", ["Holding.", "Stopped.", "household", "waiter", "hovercraft"])
def test_a_stop_is_a_whole_word(grammar, text):
    assert grammar.read(text).meaning is None


@pytest.mark.parametrize("objection", VOCABULARY.objections)
def test_an_objection_is_heard_anywhere(grammar, objection):
    assert grammar.read(f"oh {objection}, the tree") == Reading(None, named=False, objects=True)


@pytest.mark.parametrize("text", ["go north 3 metres", "land now", "nothing", "a knot"])
def test_an_objection_is_a_whole_word(grammar, text):
    assert not grammar.read(text).objects


def test_the_longest_chain(grammar):
    longest = " then ".join(["go up one metre"] * MAX_CHAIN)
    assert len(grammar.read(longest).meaning.calls) == MAX_CHAIN
    assert grammar.read(f"{longest} then land").meaning is None
    assert grammar.read(f"{longest} then stop").meaning == STOP


def test_the_longest_utterance(grammar):
    assert grammar.read("please, " * (MAX_WORDS - 1) + "land").meaning == LAND
    assert grammar.read("please, " * MAX_WORDS + "land").meaning is None


def test_an_order_is_not_read_from_the_start_of_an_endless_utterance(grammar):
    assert grammar.read("land" + " " * 10_000 + "on the roof").meaning is None


def test_the_name_and_a_stop_are_heard_in_an_endless_utterance(grammar):
    assert grammar.read("Hawk " + "blah " * 50_000 + "stop") == Reading(STOP, named=True)


def test_threads_share_one_grammar(grammar):
    meanings, texts = zip(*EXAMPLES, strict=True)
    with ThreadPoolExecutor(4) as pool:
        readings = list(pool.map(grammar.read, texts))
    assert tuple(written(reading.meaning) for reading in readings) == meanings
