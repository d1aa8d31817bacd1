"""The one request that the model may be working on, and what Hawk does with its answer.

An answer is used once. Whatever becomes of it, the model is not asked about it again.
"""

import asyncio
from collections.abc import Callable
from dataclasses import dataclass

from hawk.copilot.history import History
from hawk.copilot.questions import Questions
from hawk.core.calls import Status
from hawk.core.events import Asked, ControlChanged, Event, ModelChanged, Proposed, Reported
from hawk.core.model_faults import ModelFault
from hawk.core.orders import Order
from hawk.core.speech import Utterance
from hawk.flight.gate import Gate
from hawk.safety.hedges import is_hedged
from hawk.safety.rules import Refusal, Rule
from hawk.understanding.model.answers import word_answer
from hawk.understanding.model.briefing import Briefing
from hawk.understanding.model.client import Model
from hawk.understanding.model.messages import Failure
from hawk.understanding.model.outcomes import Negated, Outcome
from hawk.understanding.model.tools import Answer, NoAction
from hawk.understanding.reading import Orders


@dataclass(frozen=True)
class Request:
    words: Utterance
    named: bool
    # It only followed an exchange, so it may be nearby talk, which deserves no answer.
    overheard: bool
    # A plan awaited "confirm", and the model may take these words for that.
    amid_consent: bool = False


class Adviser:
    def __init__(
        self,
        model: Model | None,
        gate: Gate,
        questions: Questions,
        name: str,
        submit: Callable[[Order], None],
    ) -> None:
        self._model = None if model is None or model.absence else model
        self._gate = gate
        self._bus = gate.bus
        self._questions = questions
        self._name = name
        self._submit = submit
        self._history = History(gate.bus, gate.time_s)
        self._pending: tuple[Request, asyncio.Task[None]] | None = None
        # The fault that the pilot was last told of, until the model next works.
        self._fault: ModelFault | None = None
        gate.bus.subscribe(self._on_event)

    @property
    def present(self) -> bool:
        return self._model is not None

    @property
    def busy(self) -> bool:
        return self._pending is not None

    def is_working_on(self, words: Utterance) -> bool:
        return self._pending is not None and self._pending[0].words is words

    def ask(self, request: Request) -> None:
        assert self._model
        self.drop()
        gate = self._gate
        briefing = Briefing(
            request.words.text, gate.situation(), gate.limits, self._history.recent()
        )
        self._pending = request, asyncio.create_task(self._consult(self._model, briefing, request))

    def cancel(self) -> Request | None:
        if self._pending is None:
            return None
        (request, task), self._pending = self._pending, None
        task.cancel()
        return request

    def drop(self) -> None:
        """Cancels the answer in flight, and says so (promise 12)."""
        if (request := self.cancel()) and not request.overheard:
            self._gate.refuse(Refusal(Rule.OVERTAKEN), None, request.words.text)

    def note_health(self, failure: Failure | None) -> None:
        """What a warm-up found. The pilot hears only of a change."""
        if (failure.fault if failure else None) is not self._fault:
            self._announce(failure)

    async def _consult(self, model: Model, briefing: Briefing, request: Request) -> None:
        outcome: Outcome
        try:
            outcome = await model.ask(briefing)
        except Exception as error:
            # A fault in the SDK must not leave the pilot waiting. Its text might quote the key.
            outcome = Failure(ModelFault.GARBLED, type(error).__name__)
        # A library can swallow a cancellation, and that must not revive the answer.
        if self._pending and self._pending[0] is request:
            self._pending = None
            if isinstance(outcome, Failure):
                self._fail(outcome, request)
            else:
                self._fault = None
                trusted = not (model.plans_need_consent or request.amid_consent)
                self._use(outcome, request, trusted=trusted)

    def _use(self, outcome: Outcome, request: Request, *, trusted: bool) -> None:
        gate, words = self._gate, request.words
        match outcome:
            case Orders(calls=(Status(),)):
                self._bus.emit(Reported(state=gate.situation(), fresh=gate.fresh))
            case Orders(calls=calls):
                self._bus.emit(Proposed(text=words.text, calls=calls))
                self._submit(
                    Order(
                        calls,
                        words,
                        request.named,
                        self._name,
                        author="model" if trusted else "untrusted_model",
                    )
                )
            case Answer():
                now = gate.situation()
                answer = word_answer(outcome, now, gate.limits, self._history.recent())
                self._bus.emit(Reported(state=now, fresh=gate.fresh, answer=answer))
            case Negated(call=call):
                gate.refuse(Refusal(Rule.NEGATED), call, words.text)
            case NoAction(reason="not_an_order") if request.overheard:
                pass
            # The answer would come without the hedge, and fly.
            case NoAction(reason="no_amount") if not is_hedged(words.text):
                self._questions.ask_how_far(None)
            case NoAction(reason="impossible"):
                gate.refuse(Refusal(Rule.IMPOSSIBLE), None, words.text)
            case _:
                self._bus.emit(Asked(question="say_again"))

    def _fail(self, failure: Failure, request: Request) -> None:
        # A field with no signal stays so, and Hawk is then as it is with no model.
        old_news = request.overheard or failure.fault is ModelFault.NO_NETWORK
        if old_news and failure.fault is self._fault:
            self._bus.emit(Asked(question="say_again"))
        else:
            self._announce(failure)

    def _announce(self, failure: Failure | None) -> None:
        self._fault = failure.fault if failure else None
        if failure:
            self._bus.emit(ModelChanged(fault=failure.fault.key, hint=failure.hint))
        else:
            self._bus.emit(ModelChanged(fault=None))

    def _on_event(self, event: Event) -> None:
        if isinstance(event, ControlChanged):
            self.drop()
