import pytest

from hawk.flight.old_news import OldNews

HOLD, LAND, POSITION = b"hold", b"land", b"position"


def dropped(*reports, gap_s=0.1):
    news = OldNews()
    return [
        news.is_old(seq, "HEARTBEAT", payload, index * gap_s)
        for index, (seq, payload) in enumerate(reports)
    ]


@pytest.mark.parametrize("first", [10, 254])
def test_only_a_late_report_that_says_nothing_new_is_old(first):
    def seq(after):
        return (first + after) % 256

    assert dropped((seq(0), HOLD), (seq(5), LAND), (seq(1), HOLD)) == [False, False, True]
    assert dropped((seq(0), HOLD), (seq(5), HOLD), (seq(1), HOLD)) == [False, False, True]
    assert not any(dropped((seq(0), HOLD), (seq(5), LAND), (seq(1), POSITION)))
    assert not any(dropped((seq(0), HOLD), (seq(5), LAND), (seq(9), HOLD)))


def test_numbers_that_never_advance_or_start_again_lose_nothing():
    assert not any(dropped((0, HOLD), (0, HOLD), (0, LAND), (0, HOLD)))
    assert not any(dropped((50, HOLD), (60, LAND), (0, HOLD), gap_s=5))
