"""What a check found."""

import re
from dataclasses import dataclass
from typing import Literal

from hawk.core.errors import SetupError


@dataclass(frozen=True)
class Result:
    check: str
    result: Literal["pass", "warn", "fail"]
    detail: str
    remedy: str = ""


def failure(check: str, error: SetupError) -> Result:
    """The error that would have stopped a flight. It gives the cause, and then the remedy."""
    # A library's own message, in brackets, may have sentences of its own.
    cause, *remedy = re.split(r"(?<=\.) (?=[A-Z][^)]*(?:\(|$))", str(error), maxsplit=1)
    return Result(check, "fail", cause, "".join(remedy))
