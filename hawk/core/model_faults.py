"""Every way in which the model can fail: what is spoken, and a hint. None moves the aircraft."""

from enum import Enum


class ModelFault(Enum):
    # The model could not be asked, or would not take the request.
    NO_MODEL = (
        "I have no model, so plain orders only.",
        "Set model.id.",
    )
    NO_KEY = (
        "I have no key for the model, so plain orders only.",
        "Set ANTHROPIC_API_KEY, or use a local model.",
    )
    NO_NETWORK = (
        "I cannot reach the model, so plain orders only.",
        "Check the network, or that the server at model.base_url is running.",
    )
    PORTAL = (
        "A web page answered instead of the model.",
        "Sign in to the network in a browser, or check model.base_url.",
    )
    WRONG_KEY = (
        "The model's key was rejected.",
        "Check the key. A server at model.base_url gets only the key in model.api_key.",
    )
    FORBIDDEN = (
        "This account is barred from the model.",
        "Check what the key's account may use, and from which country.",
    )
    NO_CREDIT = (
        "The model's account is out of credit.",
        "Add credit, or raise the account's spending limit.",
    )
    UNKNOWN_MODEL = (
        "The server has never heard of that model.",
        "Check model.id, and that model.base_url does not end in /v1.",
    )
    BAD_REQUEST = (
        "The model rejected my request.",
        "Check that this model accepts model.thinking and model.effort.",
    )
    RATE_LIMIT = (
        "The model is rationing my requests.",
        "Try again shortly.",
    )
    OVERLOADED = (
        "The model is overloaded.",
        "Try again shortly.",
    )
    SERVER_ERROR = (
        "The model's server has failed.",
        "Try again, or read a local server's log.",
    )
    TIMEOUT = (
        "The model took too long.",
        "Try again, or raise model.deadline_s.",
    )
    CANCELLED = (
        "I have dropped the model's answer.",
        "Something came between the question and the answer.",
    )
    NOT_LOGGED = (
        "The log has no answer to that.",
        "A replay heard other words than its flight did. Add --fresh to ask the model.",
    )

    # The model replied, and the reply cannot be used.
    CUT_REPLY = (
        "The model's reply was cut short.",
        "Try again. If it recurs, raise model.max_tokens.",
    )
    LONG_REPLY = (
        "The model's reply was too long.",
        "Give a shorter order.",
    )
    GARBLED = (
        "The model's reply was garbled.",
        "Check that the server speaks Anthropic's Messages API.",
    )
    DECLINED = (
        "The model declined to answer.",
        "Use other words.",
    )
    BAD_CALL = (
        "The model's plan was faulty, so I have flown none of it.",
        "Use other words, or a plain order.",
    )

    def __init__(self, spoken: str, hint: str) -> None:
        self.spoken = spoken
        self.hint = hint

    @property
    def key(self) -> str:
        return self.name.lower()
