import numpy as np
import pytest

from hawk.core.speech import Utterance
from hawk.hearing.talk_button import TalkButton


@pytest.fixture
def button():
    return TalkButton(is_only_the_name=lambda text: text == "Hawk.")


def keyed(button, started_s, text="Go up one metre."):
    return button.mark(Utterance(text, "heard", started_s, started_s + 1)).keyed


@pytest.mark.parametrize(("started_s", "taken"), [(9, False), (9.7, True), (14, True), (16, False)])
def test_a_tap_opens_the_microphone_for_a_few_seconds(button, started_s, taken):
    button.key_pressed(10)
    assert keyed(button, started_s) is taken


def test_a_tap_is_for_one_utterance_even_if_that_is_delivered_twice(button):
    button.key_pressed(10)
    assert [keyed(button, 11, "Stop."), keyed(button, 11), keyed(button, 13)] == [True, True, False]


@pytest.mark.parametrize("first", ["", "Hawk."])
def test_a_cough_or_the_name_alone_does_not_use_up_a_tap(button, first):
    button.key_pressed(10)
    assert [keyed(button, 10.5, first), keyed(button, 12), keyed(button, 14)] == [True, True, False]


def test_a_held_key_covers_every_utterance_until_its_release(button):
    for at_s in (10, *np.arange(10.6, 30, 0.03)):
        button.key_pressed(at_s)
    assert [keyed(button, at_s) for at_s in (11, 20, 29, 31)] == [True, True, True, False]


def test_a_switch_opens_nothing_after_its_last_report(button):
    for at_s in (10, 10.25, 11):
        button.switch_held(at_s)
    assert [keyed(button, 11.5), keyed(button, 10.6)] == [False, True]
