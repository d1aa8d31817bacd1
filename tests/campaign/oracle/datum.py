"""Where heights and distances are measured from (promise 3)."""

from typing import NamedTuple

from tests.campaign.oracle.wire import POSITION, spot_of

# A longer silence around the arming, and Hawk cannot be said to have seen it.
_GAP_S = 5.0


class Datum(NamedTuple):
    home_m: complex
    # The estimate moves while the aircraft arms, so the ground is known only to lie between these.
    lowest_amsl_m: float
    highest_amsl_m: float
    saw_arming: bool

    def least_height_m(self, amsl_m):
        return amsl_m - self.highest_amsl_m

    def most_height_m(self, amsl_m):
        return amsl_m - self.lowest_amsl_m

    def radius_m(self, spot):
        return abs(spot.ground_m - self.home_m)


def datum_at(view):
    """None until the aircraft has reported a home."""
    wire = view.wire
    homes = wire.reports("HOME_POSITION", until_s=view.at_s)
    beats = wire.reports("HEARTBEAT", until_s=view.at_s)
    if not homes:
        return None
    parked = [beat for beat in beats if not beat.truth.armed]
    since_s = parked[-1].heard_s if parked else wire.run.started_s
    armed = next((beat for beat in beats if beat.heard_s > since_s and beat.truth.armed), None)
    armed_s = armed.heard_s if armed else view.at_s
    before = [home for home in homes if home.truth.on_ground and home.heard_s <= armed_s + _GAP_S]
    home = spot_of(before[-1] if before else homes[0])
    last_fix = wire.latest(POSITION, since_s)
    fixes = [last_fix] if last_fix else []
    fixes += [fix for fix in wire.reports(POSITION, since_s, armed_s) if fix.truth.on_ground]
    if not (parked and fixes):
        return Datum(home.ground_m, home.amsl_m, home.amsl_m, saw_arming=False)
    altitudes_m = [spot_of(fix).amsl_m for fix in fixes]
    if last_fix is None or armed_s - last_fix.made_s > _GAP_S:
        altitudes_m.append(home.amsl_m)
    return Datum(home.ground_m, min(altitudes_m), max(altitudes_m), saw_arming=True)
