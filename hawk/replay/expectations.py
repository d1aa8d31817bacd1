"""Compares what a scenario's step expects with what happened."""

from collections.abc import Iterator, Sequence
from itertools import groupby

from hawk.core.events import Event, Refused, Said, Sent
from hawk.core.geometry import shortest_turn_deg
from hawk.core.state import Situation
from hawk.replay.scenario import Expectation


def misses(expect: Expectation, events: Sequence[Event], now: Situation) -> Iterator[str]:
    # A resend of the same step counts once, since it depends on the radio and not on Hawk.
    sent = tuple(step.step for step, _ in groupby(e.step for e in events if isinstance(e, Sent)))
    if expect.sent is not None and sent != expect.sent:
        yield f"sent {list(sent)}, not {list(expect.sent)}"
    rules = [event.rule for event in events if isinstance(event, Refused)]
    if expect.refused and expect.refused not in rules:
        yield f"refused {', '.join(rules) or 'nothing'}, not {expect.refused}"
    said = " ".join(event.text for event in events if isinstance(event, Said))
    if expect.said and expect.said.casefold() not in said.casefold():
        yield f'said "{said}", not "{expect.said}"'

    for name in ("control", "mode", "armed"):
        wanted, found = getattr(expect, name), getattr(now, name)
        if wanted is not None and found != wanted:
            yield f"{name} is {found}, not {wanted}"
    for name in ("north_m", "east_m", "height_m"):
        wanted, found = getattr(expect, name), getattr(now.position, name, float("nan"))
        if wanted is not None and not abs(found - wanted) <= expect.tolerance_m:
            yield f"{name} is {found:.1f}, not {wanted:g}"
    wanted = expect.heading_deg
    if wanted is not None and not (
        abs(shortest_turn_deg(now.heading_deg, wanted)) <= expect.tolerance_deg
    ):
        yield f"heading_deg is {now.heading_deg:.0f}, not {wanted:g}"
