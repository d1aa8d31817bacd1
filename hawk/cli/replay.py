"""`hawk replay`."""

from collections.abc import Sequence
from contextlib import ExitStack, closing
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from hawk.cli.options import Config, Connect, Json, LogDir
from hawk.cli.signals import run_until_signalled
from hawk.cli.terminal import print_event, print_json, warn
from hawk.core.config import load_settings
from hawk.core.errors import SetupError
from hawk.core.settings import Settings
from hawk.flightlog.layout import Kind, default_log_dir

if TYPE_CHECKING:
    from hawk.voice.output import Output
    from hawk.voice.piper import Piper

Simulated = Annotated[
    bool, typer.Option("--simulated", help="State that the aircraft at --connect is a simulator.")
]


def replay(
    sources: Annotated[
        list[Path], typer.Argument(help="Recordings or scenario files (.yaml), played in turn.")
    ],
    connect: Connect = None,
    simulated: Simulated = False,
    aloud: Annotated[
        bool, typer.Option("--aloud", help="Play the pilot and Hawk through the speaker.")
    ] = False,
    config: Config = None,
    log_dir: LogDir = None,
    as_json: Json = False,
) -> None:
    """Fly recordings or a scenario on a simulator. A missed expectation exits 1."""
    play("replay", sources, connect, simulated, aloud, load_settings(config), log_dir, as_json)


def play(
    kind: Kind,
    sources: Sequence[Path],
    connect: str | None,
    simulated: bool,
    aloud: bool,
    settings: Settings,
    log_dir: Path | None,
    as_json: bool,
) -> None:
    from hawk.daemon import Setup, running
    from hawk.replay.runner import Runner
    from hawk.replay.scenario import load_source

    if connect is not None and not simulated:
        raise SetupError(
            f"A {kind} flies with nobody at the controls, so it refuses a real aircraft. "
            f"If {connect} is a simulator, add --simulated."
        )
    scenarios = [load_source(source) for source in sources]
    # Hawk's voice in this run cannot be in a recording, so it is as if the pilot wore a headset.
    copilot = settings.copilot.model_copy(update={"headset": True})
    settings = settings.model_copy(update={"copilot": copilot})

    async def fly() -> None:
        show = print_json if as_json else print_event
        setup = Setup(kind, settings, log_dir or default_log_dir(), show, connect, whisper, voice)
        async with running(setup) as daemon:
            runner = Runner(daemon, sound)
            await runner.play(scenarios)
        met = runner.checked - runner.failed
        tally = f"{met} of {runner.checked} expectations met. " if runner.checked else ""
        warn(f"{tally}The log is in {daemon.log.folder}")
        if runner.failed:
            raise typer.Exit(1)

    with ExitStack() as stack:
        sound = whisper = None
        if any(step.say or step.play for scenario in scenarios for step in scenario.steps):
            from hawk.hearing.whisper import Whisper
            from hawk.replay.sound import Sound

            sound = stack.enter_context(closing(Sound(scenarios, settings, aloud=aloud)))
            whisper = Whisper.load(settings.hearing, settings.copilot.name)
        voice = _voice(settings) if aloud else None
        if not run_until_signalled(fly()):
            raise typer.Exit(130)


def _voice(settings: Settings) -> "tuple[Piper, Output]":
    from hawk.voice.output import SilentOutput, open_output
    from hawk.voice.piper import Piper

    piper = Piper.load(settings.voice.model)
    try:
        return piper, open_output(settings.voice, piper.sample_rate_hz)
    except SetupError:
        if settings.voice.device:
            raise
        warn("There is no speaker, so this runs in silence.")
        return piper, SilentOutput(piper.sample_rate_hz)
