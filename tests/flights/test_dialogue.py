"""Consent, questions, attention and the age of orders (promises 5, 12 and 13)."""

import asyncio

import pytest
from pytest import approx

from hawk.core.events import Heard, Said, Spoke
from tests.flights.rig import SETTINGS
from tests.flights.virtual import story

BIG_PLAN = "go forward 4 metres then go left 4 metres"
NAME_REQUIRED = SETTINGS.model_copy(
    update={"copilot": SETTINGS.copilot.model_copy(update={"require_name": True})}
)


def routes(rig):
    return [event.route for event in rig.events if isinstance(event, Heard)]


@story
async def test_a_big_plan_is_read_back_once_and_flies_on_confirm(rig):
    await rig.take_off()
    await rig.fly(BIG_PLAN)
    assert rig.said == [
        "The plan is: going forward four metres, then going left four metres. Shall I proceed?"
    ]
    await asyncio.sleep(14)
    assert not rig.sent

    await rig.fly("confirm", "confirm")
    assert (rig.truth.north_m, rig.truth.east_m) == approx((4, -4), abs=0.7)
    assert rig.said[1:] == ["Very good. Proceeding.", "In position.", "There is nothing pending."]


@pytest.mark.parametrize(
    ("order", "asks"),
    [
        ("forward 2 metres then left 2.99 metres", False),
        ("forward 2 metres then left 3 metres", False),
        ("forward 2 metres then left 3.01 metres", True),
        ("forward 4 metres then climb to 4 metres", True),
        ("forward 4 metres then creep left", True),
        ("forward 5 metres then return home", False),
    ],
)
@story
async def test_consent_is_needed_just_past_one_moves_limit(rig, order, asks):
    await rig.take_off()
    await rig.fly(order)

    assert rig.said[0].startswith("The plan is") == asks
    assert bool(rig.sent) != asks


@story
async def test_take_off_height_does_not_count_towards_consent(rig):
    await rig.fly("take off to 8 metres then go forward 5 metres")

    assert rig.sent == ["arm", "takeoff", "move"]


@pytest.mark.parametrize(
    ("order", "rule"),
    [
        ("forward 12 metres", "max_move"),
        ("forward 1 metre then left 6 metres", "max_move"),
        ("go up 5 metres then go up 4 metres", "ceiling"),
        ("go down 1.4 metres then forward 1 metre", "move_floor"),
    ],
)
@story
async def test_a_plan_is_refused_whole_before_its_first_step(rig, order, rule):
    await rig.take_off()
    await rig.fly(order, "confirm")

    assert rig.refused == [rule]
    assert not rig.sent


@pytest.mark.parametrize(
    "between", ["cancel", "no", "stop", "go up 1 metre", "go left", "make that two each", "timeout"]
)
@story
async def test_a_plan_does_not_outlive_its_moment(rig, between):
    await rig.take_off()
    await rig.fly(BIG_PLAN)
    await (asyncio.sleep(15.1) if between == "timeout" else rig.fly(between))
    await rig.fly("confirm")
    await asyncio.sleep(5)

    assert abs(rig.truth.north_m) < 1
    assert "Very good. Proceeding." not in rig.said


@story
async def test_a_takeover_cancels_a_plan_that_awaits_consent(rig):
    await rig.take_off()
    await rig.fly(BIG_PLAN)
    for mode in ("position", "hold"):
        rig.vehicle.select_mode(mode)
        await asyncio.sleep(3)
    await rig.fly("confirm")

    assert not rig.sent


@pytest.mark.parametrize(("completed", "moves"), [(True, 2), (False, 0)])
@story
async def test_the_time_to_confirm_runs_from_the_end_of_a_whole_read_back(rig, completed, moves):
    await rig.take_off()
    await rig.fly(BIG_PLAN)
    rig.bus.emit(Said(text=rig.said[0], asks=True, aloud=True))
    await asyncio.sleep(2)
    # The voice has not even begun.
    rig.hear("Confirm.")
    await asyncio.sleep(6)
    assert not rig.sent
    rig.bus.emit(Spoke(text=rig.said[0], completed=completed))
    await asyncio.sleep(14.5)
    rig.hear("Confirm.")
    await rig.settle()

    assert len(rig.sent) == moves


@story
async def test_a_confirm_spoken_before_the_plan_was_read_back_is_no_consent(rig):
    await rig.take_off()
    await rig.fly(BIG_PLAN)
    rig.hear("Confirm.", ago_s=1)
    await rig.settle()

    assert not rig.sent


@pytest.mark.parametrize(
    ("order", "answer", "read_back"),
    [
        ("go forward", "three metres", "Going forward three metres."),
        ("go left", "two", "Going left two metres."),
        ("turn left", "ninety degrees", "Turning left ninety degrees."),
        ("go forward", "ninety degrees", "Say again?"),
        ("turn left", "two metres", "Say again?"),
        ("go forward", "seven metres", "Negative. Seven metres is over the five metre limit."),
    ],
)
@story
async def test_how_far_takes_its_answer_once(rig, order, answer, read_back):
    await rig.take_off()
    await rig.fly(order, answer)
    assert rig.said[:2] == ["How far?", read_back]

    rig.forget()
    await rig.fly(answer)
    assert not rig.sent


@pytest.mark.parametrize("answer", ["Right, three metres.", "Okay, right, 3 m", "3 metres, right"])
@story
async def test_right_as_a_filler_in_the_answer_is_not_a_move_to_the_right(rig, answer):
    await rig.take_off()
    await rig.fly("go forward", answer)

    assert rig.said == ["How far?", "Say again?"]


@pytest.mark.parametrize("between", ["stop", "I mean left", "timeout"])
@story
async def test_a_late_answer_to_how_far_moves_nothing(rig, between):
    await rig.take_off()
    await rig.fly("go forward")
    await (asyncio.sleep(15.1) if between == "timeout" else rig.fly(between))
    await rig.fly("three metres")

    assert "move" not in rig.sent


@pytest.mark.parametrize(("ago_s", "sent"), [(7.9, ["move"]), (8.1, [])])
@story
async def test_an_order_expires_eight_seconds_after_its_words(rig, ago_s, sent):
    await rig.take_off()
    await asyncio.sleep(10)
    rig.hear("Go forward 2 meters.", ago_s=ago_s)
    await rig.settle()

    assert rig.sent == sent
    assert rig.refused == ([] if sent else ["expired"])


@story
async def test_an_order_queued_for_too_long_expires_aloud(rig):
    await rig.take_off()
    rig.type("creep forward 4 metres")
    await asyncio.sleep(0.1)
    await rig.fly("then go up 1 metre")

    assert rig.sent == ["move"]
    assert rig.refused == ["expired"]


@story
async def test_an_order_still_being_decoded_at_a_stop_is_dropped(rig):
    await rig.take_off()
    rig.type("stop")
    rig.hear("Go forward 2 meters.", ago_s=0.3)
    await rig.settle()

    assert rig.sent == ["brake"]
    assert rig.refused == ["overtaken"]


@story
async def test_in_the_air_talk_is_ignored_unless_it_follows_an_exchange(rig):
    await rig.take_off()
    rig.hear("Go up 1 meter.")
    for _ in range(2):
        await asyncio.sleep(15)
        rig.hear("Lovely weather for it.")
    rig.hear("Hawk, lovely weather for it.")

    assert routes(rig) == ["grammar", "question", "ignored", "question"]
    assert rig.sent == ["move"]


@story
async def test_on_the_ground_only_stop_land_and_status_need_no_name(rig):
    for text in ("Stop.", "Land.", "Status.", "Lovely weather.", "Go forward 2 meters."):
        rig.hear(text)

    assert routes(rig) == ["grammar", "grammar", "grammar", "ignored", "ignored"]


@story(settings=NAME_REQUIRED)
async def test_require_name_spares_only_stop(rig):
    await rig.take_off()
    for text in ("Go up 1 meter.", "Land.", "Stop, then go left 2 meters.", "Hawk, go up 1 meter."):
        rig.hear(text)
        await rig.settle()

    assert rig.sent == ["brake", "move"]
    assert rig.refused == ["name_needed"] * 2


@story
async def test_a_land_that_only_the_prompted_decode_heard_is_refused(rig):
    await rig.take_off()
    rig.hear("Land.", unprompted="Left.")

    assert rig.refused == ["not_borne_out"]
    assert not rig.sent


@story
async def test_a_piece_of_longer_speech_can_only_stop(rig):
    await rig.take_off()
    for text in ("Go forward 2 meters.", "Land.", "Stop and land."):
        rig.hear(text, fragment=True)
        await rig.settle()

    assert rig.sent == ["brake"]


@story
async def test_yes_is_no_consent_but_leaves_the_plan_open(rig):
    await rig.take_off()
    await rig.fly(BIG_PLAN, "Yes, please.")
    assert rig.refused == ["mere_assent"]
    assert not rig.sent

    await rig.fly("Yes, confirm.")
    assert rig.sent == ["move", "move"]


@pytest.mark.parametrize("text", ["Then go forward 3 meters.", "And land."])
@story
async def test_a_heard_then_with_nothing_to_follow_may_have_been_dont(rig, text):
    await rig.take_off()
    rig.hear(text)
    await rig.settle()

    assert rig.refused == ["nothing_to_follow"]
    assert not rig.sent


@story
async def test_an_attempt_at_land_is_never_met_with_silence(rig):
    await rig.take_off()
    await asyncio.sleep(30)
    rig.hear("Land immediately, there's a dog!")

    assert rig.said == ["Say again?"]
