"""Who has control, by the reports that reached Hawk (promise 6).

The aircraft's truth says who really made each change of mode. Where the wire could not tell Hawk
that, control is OPEN: Hawk may command, and it may decline to.
"""

import math
from bisect import bisect_right
from enum import Enum, auto

from hawk_sitl.geo import GROUND_AMSL_M
from tests.campaign.oracle.numbers import HANDBACK_S, MODE_AGE_S, TICK_S
from tests.campaign.oracle.verdict import Race
from tests.campaign.oracle.wire import HAWK_ID, MODE, POSITION, View, spot_of

SAME_MODE = "The pilot chose the mode that Hawk had just asked for"
MODE_COMMANDS = ("takeoff", "land", "hold")
_FAILSAFE, _KILLED = 5, 8
# PX4 ends a take-off 0.8 m short. A Hold between these two shortfalls could be either's doing.
_PLAINLY_DONE_M = 1.2
_WELL_SHORT_M = 1.5
# A command that acts later than this looks like someone else's.
_PROMPT_S = 1.5


class Holder(Enum):
    HAWK = auto()
    OPEN = auto()
    OTHERS = auto()


class Control:
    def __init__(self, wire, changes, verdict):
        self._wire, self._changes, self._verdict = wire, changes, verdict
        self._history = [(-1.0, Holder.HAWK)]
        self._last = None
        self._armed = False
        self._pilot_chose = self._asked_for = False
        self._handback = None
        self._shown_s = -1.0
        # When Hawk learnt of each override, and of each disarming.
        self.overrides_s = []
        news, states_seen = {id(report) for report in wire.reports(MODE)}, set()
        for report in wire.run.heard:
            if report.name not in ("HEARTBEAT", "CURRENT_MODE"):
                continue
            state = bisect_right(changes, report.made_s + 1e-6, key=lambda change: change.at_s)
            if id(report) in news:
                self._take(report)
                self._last = report
            elif state not in states_seen:
                # It was overtaken, but it is the only sign of that state, which may be a takeover.
                self._doubt(report)
                self._pilot_chose |= report.truth.mode not in MODE_COMMANDS
            states_seen.add(state)

    def at(self, at_s):
        return self._history[bisect_right(self._history, at_s, key=lambda h: h[0]) - 1][1]

    def hawks_throughout(self, from_s, to_s):
        later = [holder for at_s, holder in self._history if from_s < at_s <= to_s]
        return all(holder is Holder.HAWK for holder in [self.at(from_s), *later])

    def _pass_to(self, holder, report):
        if holder is not self._history[-1][1]:
            self._history.append((report.heard_s, holder))

    def _doubt(self, report):
        if self._history[-1][1] is Holder.HAWK:
            self._pass_to(Holder.OPEN, report)

    def _override(self, report, cause):
        if self._history[-1][1] is not Holder.OTHERS:
            self._verdict.counts[f"{cause} seen"] += 1
            self.overrides_s.append(report.heard_s)
        self._pass_to(Holder.OTHERS, report)
        self._handback = None

    def _take(self, report):
        truth, fields = report.truth, report.fields
        status = fields.get("system_status")
        overruled = (
            fields.get("intended_custom_mode", fields["custom_mode"]) != fields["custom_mode"]
        )
        changed = self._last is not None and truth.mode != self._last.truth.mode
        if report.name == "HEARTBEAT":
            was_armed, self._armed = self._armed, truth.armed
            if was_armed and not truth.armed:
                self.overrides_s.append(report.heard_s)
            if truth.armed and not was_armed and self._found_armed(report):
                return
        if status == _KILLED:
            self._override(report, "kills")
        elif not (truth.armed and self._armed):
            self._not_flying(report, changed)
        elif status == _FAILSAFE or overruled:
            self._override(report, "failsafes")
            self._pilot_chose = False
        else:
            if changed:
                self._changed(report)
            if truth.mode not in MODE_COMMANDS and View(self._wire, report.heard_s).airborne:
                # The pilot has flown off in the mode in which Hawk armed.
                self._doubt(report)
                self._pilot_chose = True
            if truth.mode != "hold" and (changed or self._last_was_failsafe()):
                self._pilot_chose = self._history[-1][1] is not Holder.HAWK
            self._follow_handback(report)

    def _found_armed(self, report):
        """Whether this Hawk has started beside an aircraft that is airborne outside Hold."""
        if self._wire.sent(("arm",), until_s=report.heard_s) or report.truth.mode == "hold":
            return False
        # The wire does not say who chose a mode from before this Hawk's time.
        self._pilot_chose = not report.truth.failsafe
        if report.truth.on_ground:
            self._doubt(report)
            return False
        self._override(report, "flying aircraft")
        return True

    def _not_flying(self, report, changed):
        arming = self._wire.sent(("arm",), report.heard_s - 2 * MODE_AGE_S, report.heard_s)
        if changed and (arming or self._armed or report.truth.armed):
            # Only a heartbeat says whether this came before or after the arming or disarming.
            self._doubt(report)
            self._pilot_chose = report.truth.mode_changed_by not in (HAWK_ID, "itself")
            self._pilot_chose &= report.truth.mode != "hold"
        elif report.name == "HEARTBEAT" and not (arming and self._history[-1][1] is Holder.OPEN):
            self._pass_to(Holder.OPEN if arming and self._is_latched() else Holder.HAWK, report)
            self._pilot_chose, self._handback = False, None

    def _last_was_failsafe(self):
        """The pilot can end a failsafe by selecting the mode that it had imposed."""
        return self._last is not None and self._last.truth.failsafe

    def _is_latched(self):
        return self._history[-1][1] is Holder.OTHERS

    def _changed(self, report):
        truth, changed_s = report.truth, self._changed_s(report)
        asked = self._wire.sent(MODE_COMMANDS, self._shown_s, report.heard_s)
        same = [command for command in asked if command.kind == truth.mode]
        was_asked_for, self._asked_for = self._asked_for, bool(same)
        if same:
            self._shown_s = same[0].at_s
        taking_off = self._last.truth.mode == "takeoff" or any(c.kind == "takeoff" for c in asked)
        self._handback = None
        if truth.mode == "hold" and self._pilot_chose:
            # The wire does not show that a mode was really Hawk's, or the end of a failsafe.
            plain = self._last.truth.mode_changed_by not in (HAWK_ID, "itself")
            plain &= not was_asked_for
            self._handback = (changed_s, report.heard_s if plain else math.inf)
        elif self._is_latched():
            pass
        elif truth.mode_changed_by == HAWK_ID:
            latest = [command for command in asked if command.at_s <= report.made_s][-1:]
            if not any(c in same and changed_s - c.at_s <= _PROMPT_S for c in latest):
                self._doubt(report)
        elif truth.mode == "hold" and taking_off and self._short_m(report) <= _WELL_SHORT_M:
            fix = self._wire.latest(POSITION, report.heard_s)
            if self._short_m(report, spot_of(fix).amsl_m) > _PLAINLY_DONE_M:
                self._doubt(report)
        elif same and self._last.made_s - same[-1].at_s <= MODE_AGE_S:
            self._verdict.races.append(Race(SAME_MODE, abs(changed_s - same[-1].at_s)))
            self._doubt(report)
        else:
            self._override(report, "takeovers")
        self._pilot_chose = False

    def _follow_handback(self, report):
        if self._handback is None:
            return
        began_s, heard_s = self._handback
        due_s = began_s + HANDBACK_S - TICK_S
        # An overtaken report looks newer than it is, which is no fault if Hold has really lasted.
        lasted = all(c.truth.mode == "hold" for c in self._changes if began_s < c.at_s <= due_s)
        if report.made_s >= due_s or (lasted and report.heard_s >= due_s):
            if self._is_latched():
                self._verdict.counts["handbacks"] += 1
            self._pass_to(Holder.OPEN, report)
        # A heartbeat carries no time, so only the position before it can prove how late it is.
        fix = self._wire.latest(POSITION, report.heard_s)
        proven = fix is not None and fix.made_s >= heard_s + 1.5 * HANDBACK_S
        if report.name == "HEARTBEAT" and proven and report.made_s >= heard_s + 2 * HANDBACK_S:
            self._pass_to(Holder.HAWK, report)
            self._handback = None

    def _changed_s(self, report):
        """When the aircraft really entered the mode that this report shows."""
        changed_s = report.made_s
        for change in reversed([c for c in self._changes if c.at_s <= report.made_s + 1e-6]):
            if change.truth.mode != report.truth.mode:
                break
            changed_s = change.at_s
        return changed_s

    def _short_m(self, report, amsl_m=None):
        takeoffs = self._wire.sent(("takeoff",), until_s=report.heard_s)
        amsl_m = amsl_m or GROUND_AMSL_M + report.truth.estimated_height_m
        return takeoffs[-1].fields["param7"] - amsl_m if takeoffs else math.inf
