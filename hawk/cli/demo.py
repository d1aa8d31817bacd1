"""`hawk demo`."""

from importlib.resources import files
from pathlib import Path

from hawk.cli.options import Config, Connect, Json, LogDir, Mute, Simulated
from hawk.cli.replay import play
from hawk.core.config import load_settings


def demo(
    connect: Connect = None,
    simulated: Simulated = False,
    mute: Mute = False,
    config: Config = None,
    log_dir: LogDir = None,
    as_json: Json = False,
) -> None:
    """Speak a short flight to the built-in aircraft, through the whole real pipeline."""
    scenario = Path(str(files("hawk_scenarios") / "demo.yaml"))
    play(
        "demo",
        [scenario],
        load_settings(config),
        connect,
        log_dir,
        simulated=simulated,
        aloud=not mute,
        as_json=as_json,
    )
