from pytest import approx

from hawk.flight.clock import AircraftClock


def test_an_overtaken_report_is_kept_only_if_it_is_the_newest_of_its_kind():
    clock = AircraftClock()
    clock.stamped("echo", 10.0, 110.0)
    clock.stamped("position", 10.6, 110.6)

    assert clock.stamped("position", 10.4, 110.7) is None
    assert clock.stamped("echo", 10.25, 110.7) == approx(110.25, abs=0.01)
    assert clock.unstamped(110.8) == approx(110.6)
