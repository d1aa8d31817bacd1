"""When a command may be sent again (promises 7 and 9)."""

from tests.campaign.oracle.numbers import MAX_SENDS, TICK_S
from tests.campaign.oracle.verdict import Breach
from tests.campaign.oracle.wire import ECHO, LANDED, View, spot_of


def breaches(sends, command, view):
    """`sends` are the earlier copies of `command`."""
    if len(sends) >= MAX_SENDS:
        yield Breach(9, "more than six sends")
    if command.kind == "move":
        if _was_echoed(sends[0], view):
            yield Breach(7, "a move resent after its echo")
    elif not never_arrived(sends[-1], view):
        yield Breach(7, "a change of mode repeated without proof that it was lost")


def _was_echoed(first, view):
    wire, target = view.wire, first.target
    # A turn leaves the echoed position as it was, and so can a move that repeats an earlier one.
    before = wire.latest(ECHO, first.at_s)
    earlier = wire.sent(("move",), until_s=first.at_s - 1e-6)[-1:]
    if (before and target.same(spot_of(before))) or any(target.same(c.target) for c in earlier):
        return False
    return any(
        echo.made_s > first.at_s and target.same(spot_of(echo)) and echo.truth.mode == "hold"
        for echo in wire.reports(ECHO, first.at_s, view.at_s)
    )


def never_arrived(last, view):
    wire = view.wire
    acks = wire.reports("COMMAND_ACK", last.at_s + wire.slack_s, view.at_s)
    if any(ack.fields["command"] == last.fields["command"] for ack in acks):
        return False
    then = View(wire, last.at_s)
    mode, landed = wire.latest("CURRENT_MODE", view.at_s), wire.latest(LANDED, view.at_s)
    # The echo is silent on the ground.
    reports = [mode, landed, view.echo] if then.airborne else [mode, landed]
    return (
        all(report and report.made_s > last.at_s - TICK_S for report in reports)
        and mode.truth.mode == then.mode
        and view.on_ground == then.on_ground
    )
