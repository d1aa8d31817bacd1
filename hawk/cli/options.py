"""Options that several commands share."""

from pathlib import Path
from typing import Annotated

import typer

Config = Annotated[
    str | None,
    typer.Option("--config", metavar="FILE", help="A settings file, or a shipped profile's name."),
]
LogDir = Annotated[
    Path | None, typer.Option("--log-dir", metavar="DIR", help="The folder that holds flights.")
]
Json = Annotated[bool, typer.Option("--json", help="Print JSON Lines on standard output.")]
Mute = Annotated[bool, typer.Option("--mute", help="Print what is said, and make no sound.")]
Simulated = Annotated[
    bool, typer.Option("--simulated", help="State that the aircraft at --connect is a simulator.")
]
Connect = Annotated[
    str | None,
    typer.Option("--connect", metavar="URL", help="udpin://HOST:PORT or serial://DEVICE:BAUD."),
]
