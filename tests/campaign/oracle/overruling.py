"""What Hawk's packets did on arrival to an aircraft that others were flying (promises 6 and 7)."""

from tests.campaign.oracle.control import MODE_COMMANDS
from tests.campaign.oracle.verdict import Breach, Race
from tests.campaign.oracle.wire import HAWK_ID, kind_of

ON_THE_RADIO = "Takeoff, Land or Hold was on the radio when others took over"
UNREPORTED = "Takeoff, Land or Hold left Hawk before the takeover was reported"
KEPT_FOR_HOLD = "PX4 kept a move that came outside Hold, and flew it when the pilot selected Hold"
_KEPT_S = 0.5


def check(record, verdict):
    for at_s, sent, before, after in record.arrivals:
        kind = kind_of(sent.packet)
        others = before.failsafe or (
            before.mode_changed_by not in (HAWK_ID, "itself") and before.mode != "hold"
        )
        if kind == "move" and before.armed and before.mode != "hold":
            verdict.races += _kept_for_hold(at_s, record.changes)
        undone = (after.mode, after.failsafe) != (before.mode, before.failsafe)
        if not (kind and before.armed and others and undone):
            continue
        earlier = [change for change in record.changes if change.at_s <= at_s]
        taken = next(c for c in reversed(earlier) if _is_same(c.truth, before))
        if kind not in MODE_COMMANDS:
            verdict.charge(at_s, [Breach(7, "a late packet undid the pilot")], kind)
        elif not _armed_in_it(earlier, taken):
            # One that left after the report is a violation, which the gate's check finds.
            race = ON_THE_RADIO if sent.at_s <= taken.at_s else UNREPORTED
            verdict.races.append(Race(race, at_s - taken.at_s))


def _kept_for_hold(arrived_s, changes):
    for at_s, truth in changes:
        # A target that PX4 picks for itself has no heading.
        moving = truth.mode == "hold" and truth.target and truth.target.heading_deg is not None
        if moving and 0 <= at_s - arrived_s <= _KEPT_S and truth.mode_changed_by != HAWK_ID:
            return [Race(KEPT_FOR_HOLD, at_s - arrived_s)]
    return []


def _is_same(one, other):
    return (one.mode, one.failsafe, one.armed) == (other.mode, other.failsafe, other.armed)


def _armed_in_it(changes, taken):
    """The mode in which Hawk armed is no takeover."""
    index = changes.index(taken)
    return index > 0 and not changes[index - 1].truth.armed and not taken.truth.failsafe
