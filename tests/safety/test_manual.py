"""The manual's table of refusals is the validator's. Run this module to print it afresh."""

from pathlib import Path

from hawk.safety.rules import Rule

PAGE = Path(__file__).parents[2] / "docs/refusals.md"


def table():
    rows = [
        f"| `{r.key}` | {r.template.format(amount='*N metres*', limit='*N metre*')} | {r.hint} |"
        for r in Rule
    ]
    return "\n".join(["| Rule | Hawk says | Hint |", "|---|---|---|", *rows])


def test_the_manual_lists_every_rule():
    assert table() in PAGE.read_text("utf-8")


if __name__ == "__main__":
    print(table())
