"""`hawk demo`."""

from importlib.resources import files
from pathlib import Path
from typing import Annotated

import typer

from hawk.cli.options import Config, Connect, Json, LogDir
from hawk.cli.replay import Simulated, play
from hawk.core.config import load_settings


def demo(
    connect: Connect = None,
    simulated: Simulated = False,
    mute: Annotated[bool, typer.Option("--mute", help="Print the timeline, only.")] = False,
    config: Config = None,
    log_dir: LogDir = None,
    as_json: Json = False,
) -> None:
    """Speak a short flight to the built-in aircraft, through the whole real pipeline."""
    scenario = Path(str(files("hawk_scenarios") / "demo.yaml"))
    play("demo", [scenario], connect, simulated, not mute, load_settings(config), log_dir, as_json)
