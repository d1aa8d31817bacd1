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
Connect = Annotated[
    str | None,
    typer.Option("--connect", metavar="URL", help="udpin://HOST:PORT or serial://DEVICE:BAUD."),
]
