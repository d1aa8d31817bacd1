"""From what a server sent to a finished message, or to the fault that it amounts to. Pure."""

import re
from dataclasses import dataclass
from typing import Any, Literal

from pydantic import BaseModel, ValidationError

from hawk.core.consultation import Consultation, Reply, Silence, Tokens
from hawk.core.model_faults import ModelFault

_LONGEST_DETAIL = 300

_BY_STATUS = {
    401: ModelFault.WRONG_KEY,
    402: ModelFault.NO_CREDIT,
    403: ModelFault.FORBIDDEN,
    404: ModelFault.UNKNOWN_MODEL,
    408: ModelFault.TIMEOUT,
    429: ModelFault.RATE_LIMIT,
    503: ModelFault.OVERLOADED,
    504: ModelFault.TIMEOUT,
    511: ModelFault.PORTAL,
    529: ModelFault.OVERLOADED,
}
# Anthropic gives these as 400 or 429, and only the message tells them from the others.
_NO_CREDIT = re.compile(r"credit balance|usage limit|spend(ing)? (limit|cap)", re.IGNORECASE)
_BY_STOP_REASON = {
    "refusal": ModelFault.DECLINED,
    # Each of these can leave a plan's first calls whole and lose the rest.
    "max_tokens": ModelFault.CUT_REPLY,
    "model_context_window_exceeded": ModelFault.CUT_REPLY,
    "pause_turn": ModelFault.CUT_REPLY,
    "schema_enforcement_failed": ModelFault.CUT_REPLY,
    "stop_sequence": ModelFault.CUT_REPLY,
}


@dataclass(frozen=True)
class Failure:
    fault: ModelFault
    # The server's own words, or the check that failed. For the screen, and never spoken.
    detail: str = ""

    @property
    def hint(self) -> str:
        detail = f" ({self.detail[:_LONGEST_DETAIL]})" if self.detail else ""
        return self.fault.hint + detail

    @property
    def explanation(self) -> str:
        return f"{self.fault.spoken} {self.hint}"


class Block(BaseModel):
    # A block of any other type might be a call, and a plan must not fly without it.
    type: Literal["text", "thinking", "redacted_thinking", "tool_use"]
    text: str = ""
    name: Any = None
    input: Any = None


class Message(BaseModel):
    type: Literal["message"]
    stop_reason: str
    # Ollama gives null for output that it cannot parse.
    content: list[Block] | None

    def blocks(self, kind: str) -> list[Block]:
        return [block for block in self.content or [] if block.type == kind]


class _Problem(BaseModel):
    message: str


class _Error(BaseModel):
    error: _Problem


class _Metered(BaseModel):
    usage: dict[str, Any]


def received(reply: Reply | Silence) -> Message | Failure:
    """Any message at all, however it ended."""
    if isinstance(reply, Silence):
        return Failure(ModelFault[reply.cause.upper()], reply.detail)
    start = reply.body.lstrip("\ufeff \t\r\n")[:1]
    # A page with a server's error status is a gateway's, and no invitation to sign in.
    if 300 <= reply.status < 400 or (start == "<" and reply.status < 500):
        return Failure(ModelFault.PORTAL, f"HTTP {reply.status}")
    if reply.status >= 400:
        return _rejection(reply)
    try:
        return Message.model_validate_json(reply.body)
    except ValidationError as error:
        cut = start == "{" and "EOF while parsing" in error.errors()[0]["msg"]
        return Failure(ModelFault.CUT_REPLY if cut else ModelFault.GARBLED)


def finished(consultation: Consultation) -> Message | Failure:
    """Only a message that the model ended by itself, in the way that its content implies."""
    message = received(consultation.reply)
    if isinstance(message, Failure):
        return message
    # Ollama says "tool_use" of a plan that it has cut off, and only the count gives it away.
    if (tokens_in(consultation.reply).output_tokens or 0) >= consultation.request["max_tokens"]:
        return Failure(ModelFault.CUT_REPLY, "it used all of model.max_tokens")
    if message.stop_reason == ("tool_use" if message.blocks("tool_use") else "end_turn"):
        return message
    fault = _BY_STOP_REASON.get(message.stop_reason, ModelFault.GARBLED)
    return Failure(fault, f"it ended with {message.stop_reason}")


def tokens_in(reply: Reply | Silence) -> Tokens:
    if isinstance(reply, Silence):
        return Tokens()
    try:
        usage = _Metered.model_validate_json(reply.body).usage
        return Tokens(**{name: usage.get(name) for name in Tokens.model_fields})
    except ValidationError:
        return Tokens()


def _rejection(reply: Reply) -> Failure:
    try:
        said = _Error.model_validate_json(reply.body).error.message
    except ValidationError:
        said = ""
    other = ModelFault.BAD_REQUEST if reply.status < 500 else ModelFault.SERVER_ERROR
    fault = ModelFault.NO_CREDIT if _NO_CREDIT.search(said) else _BY_STATUS.get(reply.status, other)
    return Failure(fault, f"HTTP {reply.status} {said}".strip())
