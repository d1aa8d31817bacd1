"""Finds flights and reads them back, a line at a time."""

import json
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from hawk.core.errors import SetupError
from hawk.flightlog.layout import CLOSED, EVENTS, FORMAT, Entry

MAX_LINE_BYTES = 1_000_000
_LONGEST_FLIGHT_S = 1e9
_FIRST_BYTES = b'{"format"'

Warn = Callable[[str], None]


@dataclass(frozen=True)
class Flight:
    events_path: Path
    # Empty if the log was cut within its first line.
    header: Entry

    @property
    def name(self) -> str:
        return self.events_path.parent.name

    @property
    def is_replay(self) -> bool:
        # The folder's name holds the kind and the start too, for when the header is lost.
        return self.header["kind"] == "replay" if "kind" in self.header else "-replay" in self.name

    @property
    def started(self) -> str:
        """Text that sorts by time."""
        return str(self.header.get("time", self.name)).replace("-", "").replace(":", "")

    def entries(self, warn: Warn) -> Iterator[Entry]:
        if self.header.get("format", FORMAT) != FORMAT:
            raise SetupError(
                f"{self.events_path} has format {self.header['format']}, and this Hawk reads "
                f"format {FORMAT}. Upgrade Hawk."
            )
        closed = False
        with self.events_path.open("rb") as file:
            file.readline(MAX_LINE_BYTES)
            for number, line in enumerate(iter(partial(file.readline, MAX_LINE_BYTES), b""), 2):
                entry, whole = _parse(line), line.endswith(b"\n")
                if _is_event(entry):
                    closed = whole and entry["event"] == CLOSED
                    yield entry
                elif whole and line.strip():
                    warn(f"Line {number} of {self.events_path} is damaged, and was skipped.")
        if not closed:
            warn(f"{self.events_path} is cut short, or Hawk is still writing it.")


def all_flights(log_dir: Path, warn: Warn) -> list[Flight]:
    """Oldest first."""
    try:
        paths = list(log_dir.glob(f"*/{EVENTS}"))
    except OSError as error:
        raise SetupError(f"Cannot read {log_dir}: {error.strerror}. Check --log-dir.") from error
    flights = []
    for events_path in paths:
        try:
            flights.append(_open(log_dir, str(events_path)))
        except SetupError as error:
            warn(str(error))
    return sorted(flights, key=lambda flight: (flight.started, flight.name))


def find_flight(log_dir: Path, name: str | None, warn: Warn) -> Flight:
    """With no name: the latest flight or demo, never a replay."""
    if name is not None:
        return _open(log_dir, name)
    flights = all_flights(log_dir, warn)
    if flown := [flight for flight in flights if not flight.is_replay]:
        return flown[-1]
    if flights:
        raise SetupError(f"{log_dir} holds only replays. Name one, such as {flights[-1].name}.")
    raise SetupError(f"There are no flights in {log_dir}. Run `hawk demo`, or pass --log-dir.")


def _open(log_dir: Path, name: str) -> Flight:
    """`name` is the path of a flight's folder or events file, or else a name in `log_dir`."""
    path = Path(name)
    try:
        path = path if path.exists() else log_dir / name
        path = path / EVENTS if path.is_dir() else path
        with path.open("rb") as file:
            first = file.readline(MAX_LINE_BYTES)
    except OSError as error:
        raise SetupError(
            f"Cannot read the flight {path}: {error.strerror}. `hawk log list` shows the flights."
        ) from error
    header = _parse(first)
    cut = not first.endswith(b"\n") and _FIRST_BYTES.startswith(first[: len(_FIRST_BYTES)])
    if "format" not in header and not cut:
        raise SetupError(f"{path} is not a Hawk flight log. Give a flight's folder.")
    return Flight(path, header)


def _is_event(entry: Entry) -> bool:
    since_s = entry.get("t_s")
    timed = isinstance(since_s, int | float) and 0 <= since_s < _LONGEST_FLIGHT_S
    return timed and isinstance(entry.get("event"), str)


def _parse(line: bytes) -> Entry:
    """Empty if the line is not a JSON object."""
    try:
        # A bare NaN becomes text, as the writer has it, so that --json prints only valid JSON.
        entry = json.loads(line.decode("utf-8-sig"), parse_constant=str)
    except (ValueError, RecursionError):
        return {}
    return entry if isinstance(entry, dict) else {}
