import pytest

from hawk.hearing.transcript import Decode, believe


@pytest.mark.parametrize(
    ("text", "score", "believed"),
    [
        ("Land.", -0.99, "Land."),
        ("Land.", -1.0, ""),
        ("Go forward 3 meters.", -1.4, ""),
        ("Stop.", -2.5, "Stop."),
        ("Go down. Stop. Land.", -1.2, "Stop."),
        ("Abort!", -1.2, "Stop."),
        ("Stopwatch.", -1.2, ""),
    ],
)
def test_only_a_stop_survives_a_poor_score(text, score, believed):
    assert believe(Decode(text, score, cut=False)).text == believed


@pytest.mark.parametrize(
    ("text", "phrase"),
    [
        ("Stop. Stop. Stop. Stop. St", "Stop."),
        ("Go forward 3 meters. Go forward 3 meters. Go forward", "Go forward 3 meters."),
        ("Hawk, take off. Hawk, take off. Hawk", "Hawk, take off."),
        ("Hawk, take off. Take off. Take off. Take", "Hawk, take off."),
    ],
)
def test_a_loop_up_to_the_cap_is_one_whole_phrase(text, phrase):
    assert believe(Decode(text, -0.2, cut=True)) == Decode(phrase, -0.2, cut=False)


@pytest.mark.parametrize(
    "text",
    [
        "Go forward 3 meters then turn right",
        "Go forward 3 meters. Go forward 3 meters. No, wait a",
        "Go forward 3 meters. Then left. Then left. Then left. Then",
        "Forward 2 2 2 2 2 2",
        "",
    ],
)
def test_anything_else_that_reaches_the_cap_stays_cut(text):
    decode = Decode(text, -0.2, cut=True)
    assert believe(decode) == decode


@pytest.mark.parametrize(
    ("text", "believed"),
    [
        ("Go up. Turn left. Go up. Turn left.", "Go up. Turn left."),
        ("Land. Land. No.", "Land. Land. No."),
        ("Go up. Stop. Go up. Stop. Go up.", "Go up. Stop. Go up. Stop. Go up."),
        ("Twenty twenty.", "Twenty twenty."),
    ],
)
def test_short_of_the_cap_only_a_repeat_of_the_whole_is_a_loop(text, believed):
    assert believe(Decode(text, -0.2, cut=False)).text == believed
