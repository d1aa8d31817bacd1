"""What telemetry says about a packet that has gone (promises 7 and 9).

An ACK never shows that an order worked: PX4 answers "unsupported" to a move that it flies, and
"accepted" to a change of mode that it refuses.
"""

from hawk.core.geometry import Point, shortest_turn_deg
from hawk.core.state import Mode
from hawk.core.steps import Arm, Disarm, Hold, Land, Reposition, Takeoff
from hawk.flight.gate import Dispatch, Gate
from hawk.flight.targets import same

MAX_SENDS = 6
POLL_S = 0.05
RESEND_S = 1.0
# A report counts as made after a send only once the packet has had time to arrive and act.
_TRAVEL_S = 0.3

# A hover wanders by about half a metre, at about a quarter of a metre a second.
ARRIVED_M = 0.5
_ARRIVED_HEIGHT_M = 0.3
SETTLED_M_S = 0.35
_FACING_DEG = 6.0
_TURNED_DEG = 2.0


def made_after(made_s: float, sent: Dispatch) -> bool:
    return made_s > sent.sent_s + _TRAVEL_S


def mode_took(gate: Gate, sent: Dispatch) -> bool:
    telemetry = gate.telemetry
    match sent.step:
        case Arm():
            return telemetry.armed.value
        case Disarm():
            return not telemetry.armed.value and made_after(telemetry.armed.made_s, sent)
        case Takeoff():
            return telemetry.mode.value is Mode.TAKEOFF or telemetry.airborne
        case Land():
            # It may follow a Hold that has not shown yet, and the Land before that is not this.
            news = sent.state.mode is not Mode.LAND or made_after(telemetry.mode.made_s, sent)
            return (telemetry.mode.value is Mode.LAND and news) or not telemetry.armed.value
        case Hold():
            return telemetry.mode.value is Mode.HOLD and made_after(telemetry.mode.made_s, sent)
    return False


def was_rejected(gate: Gate, sent: Dispatch) -> bool:
    ack = gate.telemetry.acks.get(sent.command)
    return ack is not None and ack.heard_s >= sent.sent_s and not ack.accepted


def may_repeat(gate: Gate, sent: Dispatch) -> bool:
    """Whether a change of mode provably never arrived.

    If it did arrive and the pilot then chose otherwise, a second copy would overrule the pilot.
    """
    telemetry = gate.telemetry
    if gate.time_s() - sent.sent_s < RESEND_S or not gate.fresh:
        return False
    if isinstance(sent.step, Disarm):
        return made_after(telemetry.armed.made_s, sent)
    ack = telemetry.acks.get(sent.command)
    reports = [telemetry.current_mode.made_s, telemetry.landed_state.made_s, telemetry.armed.made_s]
    if sent.echo or sent.state.airborne:
        reports.append(telemetry.echo.made_s)
    return (
        (ack is None or ack.heard_s < sent.sent_s)
        and all(made_after(made_s, sent) for made_s in reports)
        # The mode as it is now: one from before an outage could hide a takeover.
        and telemetry.fix.made_s - telemetry.current_mode.made_s <= _TRAVEL_S
        and telemetry.current_mode.value is sent.state.mode
        and telemetry.landed_state.value == sent.landed_state
        and same(gate.echo, sent.echo)
    )


def is_echoed(gate: Gate, sent: Dispatch, step: Reposition) -> bool:
    telemetry = gate.telemetry
    in_hold = telemetry.mode.value is Mode.HOLD
    if not (in_hold and same(gate.echo, step.target) and telemetry.echo.made_s > sent.sent_s):
        return False
    if sent.echo and not same(sent.echo, step.target):
        return True
    # A turn leaves the echoed position as it was, so only the heading can show that it took.
    echo = telemetry.echo.value
    yaw_deg = telemetry.heading_deg if echo is None or echo.yaw_deg is None else echo.yaw_deg
    before_deg = sent.state.heading_deg if sent.echo_yaw_deg is None else sent.echo_yaw_deg
    to_go_deg = abs(shortest_turn_deg(yaw_deg, step.heading_deg))
    if to_go_deg <= _TURNED_DEG:
        return True
    # An earlier turn may still be running, so the yaw must be beyond where that one would end.
    if sent.state.ordered_heading_deg is not None:
        earlier_deg = sent.state.ordered_heading_deg
        before_deg = min(
            (before_deg, earlier_deg), key=lambda h: abs(shortest_turn_deg(h, step.heading_deg))
        )
    return to_go_deg <= abs(shortest_turn_deg(before_deg, step.heading_deg)) - _TURNED_DEG


def was_missed(gate: Gate, sent: Dispatch, step: Reposition) -> bool:
    """Whether fresh reports show that a reposition which is not yet echoed never arrived."""
    if not (made_after(gate.telemetry.echo.made_s, sent) and gate.fresh):
        return False
    # While the aircraft is still turning, there is no telling which heading it is turning to.
    return not same(gate.echo, step.target) or gate.telemetry.heading_is_steady


def is_facing(gate: Gate, heading_deg: float, within_deg: float = _FACING_DEG) -> bool:
    return abs(shortest_turn_deg(gate.telemetry.heading_deg, heading_deg)) <= within_deg


def rests_on(gate: Gate, target: Point, within_m: float = ARRIVED_M) -> bool:
    position = gate.telemetry.position
    return (
        position is not None
        and position.ground_distance_m(target) <= within_m
        and abs(position.height_m - target.height_m) <= min(within_m, _ARRIVED_HEIGHT_M)
        and gate.telemetry.speed_m_s <= SETTLED_M_S
        and gate.fresh
    )
