"""`hawk preflight`."""

import typer

from hawk.cli.options import Config, Connect, Json, Sim, aircraft_url
from hawk.cli.signals import run_until_signalled
from hawk.cli.terminal import print_json, say
from hawk.core.config import load_settings
from hawk.flightlog.timeline import FINDING_STYLES, finding_text


def preflight(
    connect: Connect = None, sim: Sim = False, config: Config = None, as_json: Json = False
) -> None:
    """Check the aircraft and its parameters. It writes none. A failed check exits 1."""
    from hawk.daemon import inspect_aircraft

    limits = load_settings(config).limits
    url = aircraft_url(connect, sim)

    async def check() -> None:
        findings = [finding.model_dump() for finding in await inspect_aircraft(url, limits)]
        for finding in findings:
            if as_json:
                print_json(finding)
            else:
                result = finding["result"]
                say(f"{result:<8} {finding_text(finding)}", FINDING_STYLES[result])
        if any(finding["result"] == "fail" for finding in findings):
            raise typer.Exit(1)

    if not run_until_signalled(check()):
        raise typer.Exit(130)
