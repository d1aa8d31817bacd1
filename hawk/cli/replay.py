"""`hawk replay`."""

from collections.abc import Sequence
from contextlib import ExitStack, closing
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from hawk.cli.options import Config, Connect, Json, LogDir, Simulated
from hawk.cli.signals import run_until_signalled
from hawk.cli.terminal import print_event, print_json, warn
from hawk.core.config import load_settings
from hawk.core.errors import SetupError
from hawk.core.settings import Settings
from hawk.core.speech import SAMPLE_RATE_HZ
from hawk.flightlog.layout import Kind, default_log_dir

if TYPE_CHECKING:
    from hawk.replay.scenario import Scenario
    from hawk.replay.sound import Sound
    from hawk.voice.output import Output
    from hawk.voice.piper import Piper


def replay(
    sources: Annotated[
        list[Path], typer.Argument(help="Recordings or scenario files (.yaml), played in turn.")
    ],
    connect: Connect = None,
    simulated: Simulated = False,
    config: Config = None,
    log_dir: LogDir = None,
    as_json: Json = False,
) -> None:
    """Fly recordings or a scenario on a simulator. A missed expectation exits 1."""
    settings = load_settings(config)
    play(
        "replay",
        sources,
        settings,
        connect,
        log_dir,
        simulated=simulated,
        aloud=False,
        as_json=as_json,
    )


def play(
    kind: Kind,
    sources: Sequence[Path],
    settings: Settings,
    connect: str | None,
    log_dir: Path | None,
    *,
    simulated: bool,
    aloud: bool,
    as_json: bool,
) -> None:
    from hawk.daemon import Setup, running
    from hawk.replay.runner import Runner
    from hawk.replay.scenario import built_in_options, load_source

    if connect is not None and not simulated:
        raise SetupError(
            f"A {kind} flies with nobody at the controls, so it refuses a real aircraft. "
            f"If {connect} is a simulator, add --simulated."
        )
    scenarios = [load_source(source) for source in sources]
    options = built_in_options(scenarios, connected=connect is not None)
    # Hawk's voice in this run cannot be in a recording, so it is as if the pilot wore a headset.
    copilot = settings.copilot.model_copy(update={"headset": True})
    settings = settings.model_copy(update={"copilot": copilot})

    async def fly() -> None:
        show = print_json if as_json else print_event
        folder = log_dir or default_log_dir()
        setup = Setup(
            kind,
            settings,
            folder,
            show,
            connect,
            simulated=True,
            whisper=whisper,
            voice=voice,
            built_in_options=options,
        )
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

            sound = stack.enter_context(closing(Sound(scenarios, settings)))
            whisper = Whisper.load(settings.hearing, settings.copilot.name)
        voice = _voice(settings, scenarios, sound) if aloud else None
        if not run_until_signalled(fly()):
            raise typer.Exit(130)


def _voice(
    settings: Settings, scenarios: "Sequence[Scenario]", sound: "Sound | None"
) -> "tuple[Piper, Output]":
    from hawk.voice.output import SilentOutput, open_output
    from hawk.voice.piper import Piper

    piper = Piper.load(settings.voice.model)
    # Synthesised now, into the cache, so that each read-back starts at once on a first run too.
    for step in (step for scenario in scenarios for step in scenario.steps):
        if step.expect and step.expect.said:
            list(piper.say(step.expect.said))
    # Opened once every model has loaded, since loading starves a running speaker.
    try:
        if sound:
            sound.play_through(open_output(settings.voice, SAMPLE_RATE_HZ))
        return piper, open_output(settings.voice, piper.sample_rate_hz)
    except SetupError:
        if settings.voice.device:
            raise
        warn("There is no speaker, so this runs in silence.")
        return piper, SilentOutput(piper.sample_rate_hz)
