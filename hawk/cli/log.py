"""`hawk log`."""

from collections import Counter
from collections.abc import Callable
from pathlib import Path
from typing import Annotated

import typer

from hawk.cli.options import Config, Json, LogDir
from hawk.cli.terminal import print_event, print_json, say, warn
from hawk.core.config import load_settings
from hawk.core.errors import SetupError
from hawk.flightlog.layout import Entry, default_log_dir
from hawk.flightlog.reader import Flight, all_flights, find_flight
from hawk.flightlog.timeline import call_text, state_text

app = typer.Typer(help="Review flights.", no_args_is_help=True)

FlightName = Annotated[
    str | None,
    typer.Argument(help="A flight's name or folder. By default the latest flight or demo."),
]
_REFUSAL_KEYS = ("time", "text", "call", "rule", "reason", "state")
_SUMMARY_LINE = "{flight:<26}{duration_s:7.0f} s  {utterances:4} heard  {refusals:3} refused"


@app.command("list")
def list_flights(config: Config = None, log_dir: LogDir = None, as_json: Json = False) -> None:
    """List the flights, oldest first."""
    load_settings(config)
    folder = log_dir or default_log_dir()
    flights = all_flights(folder, warn)
    if not flights:
        warn(f"There are no flights in {folder}.")
    for flight in flights:
        try:
            summary = _summary(flight)
        except SetupError as error:
            warn(str(error))
            continue
        if as_json:
            print_json(summary)
        else:
            say(_SUMMARY_LINE.format_map(summary))


@app.command()
def show(
    flight: FlightName = None, config: Config = None, log_dir: LogDir = None, as_json: Json = False
) -> None:
    """Print a flight's timeline."""
    _print_each(flight, config, log_dir, print_json if as_json else print_event)


@app.command()
def refusals(
    flight: FlightName = None, config: Config = None, log_dir: LogDir = None, as_json: Json = False
) -> None:
    """Print each refusal: the words, the call, the rule, the reason and the state."""

    def as_data(entry: Entry) -> None:
        print_json({key: entry[key] for key in _REFUSAL_KEYS})

    if not _print_each(flight, config, log_dir, as_data if as_json else _refusal, only="refused"):
        warn("Nothing was refused.")


def _summary(flight: Flight) -> Entry:
    counts: Counter[str] = Counter()
    duration_s = 0.0
    for entry in flight.entries(warn):
        counts[entry["event"]] += 1
        duration_s = entry["t_s"]
    return {
        "flight": flight.name,
        **{key: flight.header.get(key) for key in ("kind", "time", "simulated")},
        "duration_s": duration_s,
        "utterances": counts["heard"],
        "refusals": counts["refused"],
    }


def _print_each(
    name: str | None,
    config: str | None,
    log_dir: Path | None,
    output: Callable[[Entry], None],
    only: str | None = None,
) -> int:
    load_settings(config)
    count = 0
    for entry in find_flight(log_dir or default_log_dir(), name, warn).entries(warn):
        if only in (None, entry["event"]):
            count += 1
            try:
                output(entry)
            except (AttributeError, KeyError, OverflowError, TypeError, ValueError):
                warn(f"The event at {entry['t_s']} s is damaged, and was skipped.")
    return count


def _refusal(entry: Entry) -> None:
    say(f'{entry["time"]}  "{entry["text"]}"', "bold")
    say(f"  call    {call_text(entry['call'])}")
    say(f"  rule    {entry['rule']}", "red")
    say(f"  reason  {entry['reason']}")
    say(f"  hint    {entry['hint']}")
    say(f"  state   {state_text(entry['state'])}")
