"""The entry point. Each command imports its heavy parts itself, so the others start quickly."""

import sys

import typer

from hawk.cli import demo, fly, hear, log, parse, replay, sim
from hawk.cli.terminal import warn
from hawk.core.errors import SetupError

app = typer.Typer(
    help="Hawk, a voice copilot for PX4 multicopters.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
)
for command in (demo.demo, fly.fly, replay.replay, hear.hear, parse.parse, sim.sim):
    app.command()(command)
app.add_typer(log.app, name="log")


def main() -> None:
    try:
        app()
    except SetupError as error:
        warn(str(error))
        sys.exit(2)
