"""The checks on the pilot's raw words, which hold whatever made the calls."""

import pytest

from hawk.core.calls import Land, Takeoff
from hawk.core.orders import Order
from hawk.core.speech import Utterance
from hawk.safety.authority import check_age, check_words, needs_second_decode
from hawk.understanding.grammar import Grammar
from hawk.understanding.reading import Orders
from tests.safety.situations import LIMITS
from tests.understanding.phrasings import EXAMPLES


def rule(call, text, unprompted=None, source="heard", named=True):
    objection = check_words(
        Order((call,), Utterance(text, source, 0, 1, unprompted), named, "Hawk")
    )
    return objection and objection[1].rule.key


@pytest.mark.parametrize(
    "text",
    [
        "Hawk, don't take off",
        "Hawk, don\N{RIGHT SINGLE QUOTATION MARK}t launch",
        "Hawk, do not lift off",
        "Hawk, take off, no wait",
        "Hawk, take off?",
        "Hawk, ready for take off",
        "Hawk, before we launch",
        "Hawk, return to launch",
        "Hawk, he said take off",
        "Hawk, go up",
        "Hawk, launching",
        "Hawk, do you want to take off",
        "Hawk, takeoff checklist",
        "Hawk, pre-launch checks",
        "Hawk, delay launch",
        "Hawk, that take off was rough",
        "Hawk, take off when I say",
        "Hawk, forklift off to your left",
    ],
)
@pytest.mark.parametrize("source", ["heard", "typed"])
def test_a_takeoff_call_needs_a_plain_order_in_the_words(text, source):
    assert rule(Takeoff(), text, text, source) == "not_ordered"


def test_only_heard_speech_needs_the_name_and_the_second_decode():
    assert rule(Takeoff(), "take off", source="typed", named=False) is None
    assert rule(Takeoff(), "take off", "take off", named=False) == "name_needed"
    assert rule(Takeoff(), "Hawk, take off") == "not_borne_out"
    assert rule(Land(), "land", source="typed") is None
    assert rule(Land(), "land") == "not_borne_out"


@pytest.mark.parametrize(
    "unprompted", ["Left.", "", "Don't land.", "Lander", "England.", "Island."]
)
def test_a_land_must_be_in_the_second_decode(unprompted):
    assert rule(Land(), "Land.", unprompted) == "not_borne_out"


@pytest.mark.parametrize(
    ("unprompted", "passes"),
    [
        ("Hawk, takeoff.", True),
        ("Ork, take off.", True),
        ("Take off", True),
        ("Ready for take off?", False),
        ("Abort take off.", False),
        ("Return to launch.", False),
        ("We'll take off.", False),
        ("Hawk, then take off.", False),
    ],
)
def test_the_second_decode_must_order_the_take_off_too(unprompted, passes):
    assert rule(Takeoff(), "Hawk, take off.", unprompted) == (None if passes else "not_borne_out")


def test_every_take_off_and_landing_in_the_grammar_passes_these_checks():
    grammar, checked = Grammar("Hawk"), 0
    for _, text in EXAMPLES:
        meaning = grammar.read(text).meaning
        for call in meaning.calls if isinstance(meaning, Orders) else ():
            if isinstance(call, Takeoff | Land):
                checked += 1
                assert needs_second_decode(text), text
                assert rule(call, text, text) is None, text

    assert checked > 40


@pytest.mark.parametrize(("age_s", "expired"), [(7.999, False), (8, False), (8.001, True)])
def test_an_order_may_be_eight_seconds_old(age_s, expired):
    order = Order((Land(),), Utterance("land", "typed", 0, 0))

    assert bool(check_age(order, age_s, -1, LIMITS)) == expired
