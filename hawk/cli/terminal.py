"""Printing. Transcripts and the aircraft's messages stay text: no markup, no control codes."""

import json

from rich.console import Console
from rich.text import Text

from hawk.core.calls import Call
from hawk.core.events import Route
from hawk.flightlog import timeline
from hawk.flightlog.layout import Entry

_out = Console(highlight=False, soft_wrap=True)
_err = Console(highlight=False, soft_wrap=True, stderr=True)


def say(text: str, style: str = "") -> None:
    _out.print(Text(_printable(text), style=style))


def warn(text: str) -> None:
    _err.print(Text(_printable(text)))


def print_json(entry: Entry) -> None:
    print(json.dumps(entry), flush=True)


def print_event(entry: Entry) -> None:
    if row := timeline.row(entry):
        say(f"{entry['t_s']:6.1f}  {row.label:<8}  {row.text}", row.style)


def print_calls(
    source: str, text: str, route: Route, calls: tuple[Call, ...], *, as_json: bool
) -> None:
    dumped = [json.loads(call.model_dump_json()) for call in calls]
    if as_json:
        print_json({"source": source, "text": text, "route": route, "calls": dumped})
    else:
        say(f'{source}: "{text}" -> {", ".join(map(timeline.call_text, dumped)) or route}')


def _printable(text: str) -> str:
    return "".join(char if char.isprintable() else ascii(char)[1:-1] for char in text)
