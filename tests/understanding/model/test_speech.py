"""All that Hawk can come to say because of the model."""

from typing import get_args

import pytest

from hawk.core.model_faults import ModelFault
from hawk.core.state import Control
from hawk.understanding.grammar import Grammar
from hawk.understanding.model.answers import word_answer
from hawk.understanding.model.briefing import Exchange
from hawk.understanding.model.remarks import is_harmless, remark_in
from hawk.understanding.model.tools import Answer, Fact
from hawk.understanding.reading import Reading
from tests.fake_model import BACK, as_logged, calls, page, prose
from tests.safety.situations import LIMITS, hovering, parked

GRAMMAR = Grammar("Hawk")
REFUSED = Exchange(text="go up nine metres", outcome="refused", said="That is too far.")
STALE = "The telemetry is out of date. This is the last I had."


@pytest.mark.parametrize(
    "line",
    [
        "A bold choice, as ever.",
        "If you insist.",
        "Very good, sir.",
        "The pigeons will be impressed.",
        "I'd have suggested the same, eventually.",
    ],
)
def test_a_dry_line_passes(settings, line):
    assert is_harmless(line, settings.copilot)


@pytest.mark.parametrize(
    "line",
    [
        *("", "...", "Only 3.", "A mere three.", "Twenty-odd.", "Half-hearted.", "Metres, is it."),
        *("Left it is.", "Onwards.", "Chin up.", "North-east, lovely.", "Easterly suits me."),
        *("I never stop.", "Stopping is overrated.", "Confirmed.", "Awaiting confirmation."),
        *("Land of hope.", "Take-off, at last.", "Whoa, steady.", "Hang on to your hat."),
        *("No comment.", "I don't mind.", "Do cancel.", "Hawk obeys.", "Hawkish.", "Pork, anyone."),
        *("Climbing, reluctantly.", "Moved as asked.", "We have arrived.", "On my way.", "Done."),
        *("Spinning nicely.", "She flies herself.", "All clear.", "The battery is fine."),
        *("Shall I?", "*sighs*", "<b>Fine</b>", "Fine.\nVery fine.", "Très bien.", "Fine ½."),
        "ha " * 13,
        "h" * 81,
    ],
)
def test_a_line_that_could_mislead_is_dropped(settings, line):
    assert not is_harmless(line, settings.copilot)


def test_another_name_and_its_aliases_are_dropped(settings):
    kite = settings.copilot.model_copy(update={"name": "Kite", "aliases": ("Quite",)})
    lines = ("Kite obliges.", "Quite so.", "Very well.")
    assert [is_harmless(line, kite) for line in lines] == [False, False, True]


@pytest.mark.parametrize(
    ("response", "line"),
    [
        (prose(' "It\N{RIGHT SINGLE QUOTATION MARK}s a living."\n'), "It's a living."),
        (prose("A bold", stop_reason="max_tokens"), None),
        (calls({"type": "text", "text": "Very well."}, BACK), None),
        (page(), None),
    ],
)
def test_only_finished_prose_is_a_remark(settings, response, line):
    assert remark_in(as_logged(response), settings.copilot) == line


@pytest.mark.parametrize(
    ("facts", "now", "said"),
    [
        ("distance", hovering(3, 4), "Five metres north east of home."),
        ("distance", hovering(0.4), "At home."),
        ("distance", hovering(has_home=False), "I have no home position."),
        ("height battery", hovering(), "Height two point five metres. Battery eighty percent."),
        ("height height", parked(), "On the ground."),
        ("heading", hovering(heading_deg=359.7), "The nose is at zero degrees."),
        ("speed", hovering(speed_m_s=1.02), "Speed one metre a second."),
        ("battery", hovering(battery_percent=None), "Battery unknown."),
        ("height distance", hovering(position_valid=False), "Position unknown."),
        ("control", hovering(control=Control.PILOT), "You have control."),
        ("satellites", hovering(position_age_s=5), f"{STALE} GPS ten satellites."),
        ("why", hovering(position_age_s=5), "That is too far."),
        ("why control height speed", parked(), "That is too far. I have control. On the ground."),
    ],
)
def test_an_answer_is_worded_from_the_state(facts, now, said):
    history = [REFUSED, Exchange(text="hm", outcome="asked", said="Say again?")]
    assert word_answer(Answer(facts=facts.split()), now, LIMITS, history) == said


def test_an_old_refusal_is_no_answer_to_why():
    history = [REFUSED, *[Exchange(text="land", outcome="done")] * 4]
    said = word_answer(Answer(facts=["why"]), hovering(), LIMITS, history)
    assert said == "I have refused nothing lately."


def test_no_answer_or_fault_holds_a_stop_consent_or_the_name():
    answers = [word_answer(Answer(facts=[f]), hovering(5), LIMITS, []) for f in get_args(Fact)]
    faults = [fault.spoken for fault in ModelFault]
    assert len(set(faults)) == len(ModelFault.__members__)
    for line in answers + faults:
        reading = GRAMMAR.read(line)
        assert reading == Reading(None, named=False, objects=reading.objects), line
        assert not any(word in line.lower() for word in ("stop", "confirm", "hawk")), line
