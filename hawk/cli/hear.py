"""`hawk hear`."""

from pathlib import Path
from typing import Annotated

import typer

from hawk.cli.options import Config, Json
from hawk.cli.terminal import print_calls
from hawk.core.config import load_settings


def hear(
    files: Annotated[list[Path], typer.Argument(help="WAV, FLAC, MP3 or M4A files.")],
    config: Config = None,
    as_json: Json = False,
) -> None:
    """Show the words and calls in recordings, with no aircraft and no limits."""
    from hawk.copilot.attention import NameCarrier, interpret
    from hawk.copilot.foresight import Foresight
    from hawk.hearing import offline
    from hawk.hearing.files import read_audio
    from hawk.hearing.whisper import Whisper
    from hawk.understanding.grammar import Grammar

    settings = load_settings(config)
    # A bad file is refused before the model is loaded, or any line printed.
    for path in files:
        read_audio(path)
    whisper = Whisper.load(settings.hearing, settings.copilot.name)
    grammar = Grammar(settings.copilot.name, settings.copilot.aliases)
    for path in files:
        silent, carrier = True, NameCarrier(grammar)
        for heard in offline.hear(read_audio(path), whisper, settings.hearing, Foresight(grammar)):
            silent, words = False, carrier.join(heard)
            route, calls = interpret(grammar, words, require_name=settings.copilot.require_name)
            print_calls(str(path), words.text, route, calls, as_json=as_json)
        if silent:
            print_calls(str(path), "", "ignored", (), as_json=as_json)
