"""The radio alone, with numbered packets."""

from itertools import pairwise

import pytest
from pytest import approx

from hawk_sitl import Radio

from .station import mavlink

DT_S = 0.05


def carry(radio, seconds, *, size=20, then_s=0):
    """Sends a packet each way every step. Returns (time, number) of those that arrive each way."""
    up, down = [], []
    for step in range(round((seconds + then_s) / DT_S)):
        if step * DT_S < seconds - 1e-9:
            radio.send_up(step.to_bytes(size))
            radio.send_down([step.to_bytes(size)])
        for arrivals, packets in zip((up, down), radio.step(DT_S), strict=True):
            arrivals += [(step * DT_S, int.from_bytes(packet)) for packet in packets]
    return up, down


def numbers(arrivals):
    return [number for _, number in arrivals]


def reports(radio, seconds):
    frames = []
    for _ in range(round(seconds / DT_S)):
        radio.send_down([b"x"])
        frames += radio.step(DT_S)[1]
    return [mavlink.MAVLink(None).decode(bytearray(frame)) for frame in frames if frame != b"x"]


def test_a_clear_radio_passes_everything_in_no_time():
    radio = Radio()
    radio.send_up(b"up")
    radio.send_down([b"one", b"two"])
    assert radio.step(0) == ([b"up"], [b"one", b"two"])


def test_each_way_has_its_own_loss():
    radio = Radio(1)
    radio.set_loss(up=0.1, down=0.5)
    up, down = carry(radio, 100)
    assert (len(up) / 2000, len(down) / 2000) == approx((0.9, 0.5), abs=0.03)


def test_the_seed_fixes_the_luck():
    def luck(seed):
        radio = Radio(seed)
        radio.set_loss(0.3, 0.3)
        radio.set_delay(0.1, 0.2)
        return carry(radio, 5)

    assert luck(4) == luck(4) != luck(5)


def test_bursts_lose_runs_of_packets_both_ways_at_once():
    radio = Radio(2)
    radio.set_bursts(0.5, 2)
    up, down = map(numbers, carry(radio, 400))
    runs = [after - before - 1 for before, after in pairwise(up)]
    assert up == down
    assert set(runs) <= {0, 10, 11}
    assert len(up) / 8000 == approx(0.8, abs=0.04)


def test_jitter_delays_but_keeps_the_order():
    radio = Radio()
    radio.set_delay(0.5, 0.3)
    up, _ = carry(radio, 10, then_s=1)
    delays_s = [at_s - number * DT_S for at_s, number in up]
    assert numbers(up) == list(range(200))
    assert 0.5 <= min(delays_s) < 0.7 < max(delays_s) <= 0.8 + 1e-6


def test_a_duplicate_arrives_later():
    radio = Radio()
    radio.set_duplicates(1, 2)
    up, _ = carry(radio, DT_S, then_s=3)
    assert up == [(0, 0), (approx(2), 0)]


def test_reordering_loses_nothing():
    radio = Radio()
    radio.set_reordering(0.2, 0.3)
    up = numbers(carry(radio, 10, then_s=1)[0])
    assert up != sorted(up) == list(range(200))


def test_an_outage_loses_what_was_sent_in_it():
    radio = Radio()
    radio.cut(3, up=False)
    up, down = carry(radio, 4)
    assert (len(up), down[0][0]) == (80, approx(3, abs=0.06))
    assert len(down) == approx(20, abs=1)


def test_a_backlog_arrives_all_at_once():
    radio = Radio()
    radio.cut(3, backlog=True)
    up, _ = carry(radio, 4)
    assert numbers(up) == list(range(80))
    assert up[0][0] == up[58][0] == approx(3, abs=0.06)


def test_a_backlog_is_bounded_and_keeps_the_oldest():
    radio = Radio()
    radio.cut(60, backlog=True)
    up, _ = carry(radio, 59, size=200, then_s=2)
    assert numbers(up) == list(range(65536 // 200))


def test_the_cap_is_a_byte_budget_with_a_bounded_wait():
    radio = Radio()
    radio.set_cap(1200)
    _, down = carry(radio, 60, size=100)
    assert len(down) * 100 / 60 == approx(1200, rel=0.01)
    assert max(at_s - number * DT_S for at_s, number in down) == approx(2048 / 1200, abs=0.15)


def test_clear_ends_an_outage_and_every_other_fault():
    radio = Radio()
    radio.set_loss(1, 1)
    radio.set_delay(5)
    radio.set_bursts(10, 0.05)
    radio.cut(100)
    carry(radio, 1)
    radio.clear()
    assert numbers(carry(radio, 1)[0]) == list(range(20))


def test_status_is_sent_only_when_asked_for():
    radio = Radio()
    assert reports(radio, 3) == []
    radio.reports_status = True
    heard = reports(radio, 3)
    assert [(m.get_type(), m.get_srcSystem(), m.get_srcComponent()) for m in heard] == [
        ("RADIO_STATUS", 51, 68)
    ] * 3
    assert heard[-1].rssi - heard[-1].noise > 100
    assert (heard[-1].rxerrors, heard[-1].txbuf) == (0, 100)


@pytest.mark.parametrize(("loss", "margin"), [(0.1, 25), (0.3, 15), (0.7, 3)])
def test_a_weak_signal_agrees_with_its_loss(loss, margin):
    radio = Radio(3)
    radio.set_weak(loss)
    last = reports(radio, 50)[-1]
    assert (last.rssi - last.noise, last.remrssi - last.remnoise) == approx((margin,) * 2, abs=5)
    assert last.rxerrors == approx(loss * 980, abs=40)
