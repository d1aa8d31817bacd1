"""What must hold for any number, any example and any text."""

from decimal import Decimal

from hypothesis import given, settings
from hypothesis import strategies as st
from num2words import num2words

from hawk.core.calls import Face, Hold, Move, Status, Takeoff, Yaw
from hawk.understanding.numbers import NUMBER_WORDS
from hawk.understanding.reading import Confirm, Orders
from hawk.understanding.sentences import sentence_words
from tests.understanding.phrasings import EXAMPLES

examples = st.sampled_from([text for _, text in EXAMPLES])
lengths = st.decimals(0, 999, places=2).map(lambda value: Decimal(f"{value.normalize():f}"))
spellings = st.sampled_from([str, num2words])
thorough = settings(max_examples=250)


def calls(reading):
    return reading.meaning.calls if isinstance(reading.meaning, Orders) else ()


def acts(reading):
    moves = any(not isinstance(call, Hold | Status) for call in calls(reading))
    return moves or reading.meaning == Confirm()


def with_word(text, word, data):
    words = text.split()
    words.insert(data.draw(st.integers(0, len(words))), word)
    return " ".join(words)


@thorough
@given(
    lengths,
    spellings,
    st.sampled_from([("metres", "1"), ("m", "1"), ("centimeters", "0.01"), ("feet", "0.3048")]),
    st.sampled_from(["go forward {} {}", "{} {} forward", "Forward, {} {}."]),
)
def test_a_length_round_trips(grammar, value, spell, unit, frame):
    reading = grammar.read(frame.format(spell(value), unit[0]))
    distance_m = float(value * Decimal(unit[1]))
    assert calls(reading) == (Move(direction="forward", distance_m=distance_m),)


@given(st.integers(0, 999), spellings)
def test_an_angle_round_trips(grammar, degrees, spell):
    reading = grammar.read(f"turn left {spell(degrees)} degrees")
    assert calls(reading) == (Yaw(direction="left", degrees=degrees),)


@given(st.integers(0, 360))
def test_a_heading_round_trips_figure_by_figure(grammar, heading_deg):
    figures = f"{heading_deg:03}"
    for spoken in (figures, "-".join(figures), " ".join(map(num2words, figures))):
        assert calls(grammar.read(f"heading {spoken}")) == (Face(heading_deg=heading_deg),)


@thorough
@given(st.text("0123456789.,- ", min_size=1, max_size=6))
def test_figures_are_read_as_python_reads_them_or_not_at_all(grammar, figures):
    for call in calls(grammar.read(f"forward {figures} metres")):
        # Punctuation that is set apart from the figures, or follows them, is a pause.
        number = [word for word in figures.split() if any(map(str.isdigit, word))]
        assert [call.distance_m] == [float(word.rstrip(".,-")) for word in number]
        assert "-" not in figures[: figures.index(number[0]) + 1]


@thorough
@given(st.lists(st.sampled_from([*sorted(NUMBER_WORDS), "a", "and", "point", "oh"]), max_size=5))
def test_any_run_of_number_words_is_one_distance_or_nothing(grammar, words):
    reading = grammar.read(f"forward {' '.join(words)} metres")
    assert [call.tool for call in calls(reading)] in ([], ["move"])


@given(lengths, spellings, st.sampled_from(["-", "- ", "\N{MINUS SIGN}", "minus ", "negative "]))
def test_a_minus_is_never_dropped(grammar, value, spell, minus):
    for frame in ("go up {} metres", "{} metres up", "turn left {} degrees", "{}"):
        assert grammar.read(frame.format(minus + spell(value))).meaning is None


@thorough
@given(examples, st.sampled_from(["don't", "do not", "never", "not", "no", "can't"]), st.data())
def test_a_negated_example_never_acts(grammar, text, negation, data):
    assert not acts(grammar.read(with_word(text, negation, data)))


@thorough
@given(
    examples,
    st.sampled_from(
        ["banana", "if", "when", "said", "tomorrow", "or", "maybe", "sorry", "#3", "%"]
    ),
    st.data(),
)
def test_an_example_with_a_stray_word_never_acts(grammar, text, stray, data):
    assert not acts(grammar.read(with_word(text, stray, data)))


@thorough
@given(examples, st.sampled_from(["stop", "wait", "whoa", "abort"]))
def test_a_stop_after_any_example_is_a_stop(grammar, text, stop):
    assert calls(grammar.read(f"{text}... {stop}!")) == (Hold(),)


@thorough
@given(examples, st.integers(2, 4))
def test_a_looped_example_never_flies_more_than_once(grammar, text, copies):
    looped = grammar.read(". ".join([text] * copies))
    assert not acts(looped) or looped.meaning == grammar.read(text).meaning


@thorough
@given(st.text() | st.text(st.characters(categories=["Cs", "Nd", "No", "P", "Z"])))
def test_any_text_is_read_without_raising(grammar, text):
    assert not acts(grammar.read(f"banana {text}"))
    assert isinstance(grammar.read(text).named, bool)


@thorough
@given(st.lists(examples, min_size=1, max_size=4), st.sampled_from([" then ", " and ", ". "]))
def test_every_chain_is_well_formed(grammar, links, join):
    chain = calls(grammar.read(join.join(links)))
    assert Hold() not in chain[1:-1]
    assert Status() not in chain or len(chain) == 1
    assert not any(isinstance(call, Takeoff) for call in chain[1:])


def test_no_single_word_moves_but_those_that_mean_nothing_else(grammar):
    acting = {word for word in sentence_words() if acts(grammar.read(word))}
    assert acting == {"land", "launch", "rtl", "rth", "confirm", "confirmed"}
