"""`hawk evaluate`."""

import asyncio
from collections import Counter
from statistics import median
from typing import TYPE_CHECKING, Annotated, get_args

import typer

from hawk.cli.options import Config, Json
from hawk.cli.terminal import print_json, say, warn
from hawk.core.config import load_settings
from hawk.core.consultation import Consultation
from hawk.core.errors import SetupError
from hawk.core.settings import Limits, Settings
from hawk.core.userfiles import suggestion

if TYPE_CHECKING:
    from hawk.understanding.evaluation.cases import Case

Groups = Annotated[
    list[str] | None,
    typer.Option("--group", metavar="NAME", help="Run only this group of cases. Repeatable."),
]


def evaluate(config: Config = None, groups: Groups = None, as_json: Json = False) -> None:
    """Score the language model on free-form orders and traps, with no aircraft."""
    from hawk.understanding.evaluation.cases import load_suite
    from hawk.understanding.evaluation.scoring import Verdict

    settings, suite = load_settings(config), load_suite()
    for name in groups or ():
        if name not in suite.groups:
            known = f"The groups are {', '.join(suite.groups)}."
            raise SetupError(f"There is no group {name}. {suggestion(name, suite.groups, known)}")
    chosen = dict.fromkeys(groups or suite.groups)
    cases = [(name, case) for name in chosen for case in suite.groups[name]]
    counts, latencies_s = asyncio.run(_run(settings, cases, suite.limits(settings.limits), as_json))

    totals = ", ".join(f"{counts[each]} {each.replace('_', ' ')}" for each in get_args(Verdict))
    summary = f"{settings.model.id}, {len(cases)} cases: {totals}."
    (warn if as_json else say)(f"{summary} Median {median(latencies_s):.1f} s.")
    if counts["wrong_but_flown"] or counts["no_reply"]:
        raise typer.Exit(1)


async def _run(
    settings: Settings, cases: "list[tuple[str, Case]]", limits: Limits, as_json: bool
) -> tuple[Counter[str], list[float]]:
    from hawk.understanding.evaluation.scoring import score
    from hawk.understanding.model.client import Model

    counts: Counter[str] = Counter()
    record: list[Consultation] = []
    async with Model(settings, record.append) as model:
        if failure := await model.warm_up():
            raise SetupError(failure.explanation)
        for group, case in cases:
            result = score(case, await model.ask(case.briefing(limits)), limits)
            counts[result.verdict] += 1
            if as_json:
                cost = record[-1].model_dump(include={"latency_s", "tokens"})
                asked = {"group": group, "text": case.say, "want": case.want}
                print_json(asked | vars(result) | cost)
            else:
                rule = f" ({result.rule})" if result.rule else ""
                say(f'{result.verdict.replace("_", " "):<15}  "{case.say}" -> {result.got}{rule}')
    return counts, [each.latency_s for each in record if each.purpose == "order"]
