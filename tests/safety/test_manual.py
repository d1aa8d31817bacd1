"""The manual's tables are the code's. Run this module to print the refusals afresh."""

from pathlib import Path

from hawk.safety.rules import Rule
from tests.safety.aircraft_setups import BAD, findings

DOCS = Path(__file__).parents[2] / "docs"


def table():
    rows = [
        f"| `{r.key}` | {r.template.format(amount='*N metres*', limit='*N metre*')} | {r.hint} |"
        for r in Rule
    ]
    return "\n".join(["| Rule | Hawk says | Hint |", "|---|---|---|", *rows])


def test_the_manual_lists_every_rule():
    assert table() in (DOCS / "refusals.md").read_text("utf-8")


def test_the_manual_gives_every_preflight_check_with_the_value_to_set():
    page = (DOCS / "preflight.md").read_text("utf-8")

    for f in findings(parameters=BAD, firmware=None):
        setting = f" `{f.parameter}` | {f.wanted} |" if f.parameter else ""
        risk = f" {f.result}: {f.detail} |" if f.parameter in BAD else ""
        assert f"\n| {f.check} |{setting}{risk}" in page


if __name__ == "__main__":
    print(table())
