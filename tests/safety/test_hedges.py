import pytest

from hawk.safety.hedges import is_hedged


@pytest.mark.parametrize(
    "text",
    [
        "Is it safe to land here",
        "Back off a bit?",
        "Should we get a little higher",
        "Hawk, remind me to land in five minutes.",
        "Could you back off when I wave?",
        "Once the dog has gone, come closer",
        "He said to go up a bit",
        "Then get closer to me",
        "Hawk, then go any further forward.",
        "Hawk, after that, back off a bit.",
        "Give me some room. Give me some room.",
        "Don't go left, go right two metres",
        "Nobody wants you closer",
    ],
)
def test_words_that_may_be_no_order_for_now(text):
    assert is_hedged(text) is True


@pytest.mark.parametrize(
    "text",
    [
        "Hawk, back off a couple of metres and face the other way.",
        "Could you give me some room?",
        "Why don't you come a bit closer?",
        "Once more",
        "Swing left a bit then push on two metres",
        "Up a bit, then up a bit",
        "I can't see it, go up a bit",
    ],
)
def test_plain_free_speech(text):
    assert is_hedged(text) is False
