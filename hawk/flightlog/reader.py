"""Finds flights and reads them back, a line at a time."""

import json
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from hawk.core.errors import SetupError
from hawk.flightlog.layout import EVENTS, FORMAT, Entry

MAX_LINE_BYTES = 1_000_000

Warn = Callable[[str], None]


@dataclass(frozen=True)
class Flight:
    events_path: Path
    # Empty if the log was cut within its first line.
    header: Entry

    @property
    def name(self) -> str:
        return self.events_path.parent.name

    def entries(self, warn: Warn) -> Iterator[Entry]:
        with self.events_path.open("rb") as file:
            lines = iter(partial(file.readline, MAX_LINE_BYTES), b"")
            for number, line in enumerate(lines, 1):
                entry = _parse(line)
                if entry is not None and _is_event(entry):
                    yield entry
                elif entry is None and not line.endswith(b"\n"):
                    warn(
                        f"{self.events_path} is cut short, and was read up to line {number}."
                    )
                    return
                elif (entry is None or number > 1) and line.strip():
                    warn(f"Line {number} of {self.events_path} is damaged, and was skipped.")
            if not file.tell():
                warn(f"{self.events_path} is cut short: it is empty.")


def open_flight(path: Path) -> Flight:
    events_path = path / EVENTS if path.is_dir() else path
    try:
        with events_path.open("rb") as file:
            first = file.readline(MAX_LINE_BYTES)
    except OSError as error:
        raise SetupError(
            f"Cannot read the flight {events_path}: {error.strerror}. "
            "`hawk log list` shows the flights."
        ) from error
    header = _parse(first) or {}
    cut = not first.endswith(b"\n") and b'{"format"'.startswith(first[:9])
    if "format" not in header and not cut:
        raise SetupError(f"{events_path} is not a Hawk flight log. Give a flight's folder.")
    if header.get("format", FORMAT) != FORMAT:
        raise SetupError(
            f"{events_path} has format {header['format']}, and this Hawk reads format {FORMAT}. "
            "Upgrade Hawk."
        )
    return Flight(events_path, header)


def all_flights(log_dir: Path, warn: Warn) -> list[Flight]:
    """Oldest first."""
    flights = []
    for events_path in log_dir.glob(f"*/{EVENTS}"):
        try:
            flights.append(open_flight(events_path))
        except SetupError as error:
            warn(str(error))
    # A folder's name gives its start to the second, even where its header is lost.
    return sorted(flights, key=lambda f: (_started(f), str(f.header.get("time")), f.name))


def find_flight(log_dir: Path, name: str | None, warn: Warn) -> Flight:
    """With no name: the latest flight or demo, never a replay."""
    if name is not None:
        return open_flight(Path(name) if Path(name).exists() else log_dir / name)
    flights = all_flights(log_dir, warn)
    flown = [flight for flight in flights if flight.header.get("kind") != "replay"]
    if flown:
        return flown[-1]
    if flights:
        raise SetupError(f"{log_dir} holds only replays. Name one, such as {flights[-1].name}.")
    raise SetupError(f"There are no flights in {log_dir}. Run `hawk demo`, or pass --log-dir.")


def _is_event(entry: Entry) -> bool:
    return isinstance(entry.get("event"), str) and isinstance(entry.get("t_s"), int | float)


def _started(flight: Flight) -> str:
    time = str(flight.header.get("time", flight.name))
    return time.replace("-", "").replace(":", "")[:15]


def _parse(line: bytes) -> Entry | None:
    try:
        entry = json.loads(line.decode("utf-8-sig"))
    except (ValueError, RecursionError):
        return None
    return entry if isinstance(entry, dict) else None
