"""Takes each utterance to an order, a question, or nothing."""

import math
from dataclasses import replace

from hawk.copilot import attention
from hawk.copilot.attention import STOP
from hawk.copilot.own_voice import Comparison, OwnVoice
from hawk.copilot.questions import Questions
from hawk.core.bus import Bus
from hawk.core.calls import Call, Hold, Land, Status
from hawk.core.events import Asked, Event, Heard, Noted, Reported, Route, Speaking, Spoke
from hawk.core.orders import Order
from hawk.core.settings import CopilotSettings
from hawk.core.speech import Utterance
from hawk.flight.aircraft import Aircraft
from hawk.safety.aircraft_rules import TO_MOVE, first_broken
from hawk.safety.rules import Refusal, Rule
from hawk.understanding.grammar import Grammar
from hawk.understanding.reading import (
    Amount,
    Cancel,
    Confirm,
    Declined,
    Orders,
    Reading,
    Unfinished,
)

# For this long after an exchange, speech in the air is taken to be for Hawk.
EXCHANGE_S = 20.0

_DECLINED = {
    "arm": Rule.ARM,
    "disarm": Rule.DISARM,
    "kill": Rule.KILL,
    "creep_vertical": Rule.CREEP_VERTICAL,
}


class Copilot:
    def __init__(
        self, aircraft: Aircraft, grammar: Grammar, settings: CopilotSettings, bus: Bus
    ) -> None:
        self._gate = aircraft.gate
        self._executor = aircraft.executor
        self._grammar = grammar
        self._settings = settings
        self._bus = bus
        self._own_voice = OwnVoice()
        self._name_carrier = attention.NameCarrier(grammar)
        self._questions = Questions(aircraft.gate, bus)
        self._exchange_s = -math.inf
        bus.subscribe(self._on_event)

    def hear(self, words: Utterance) -> None:
        reading = attention.read(self._grammar, words)
        echo = None
        if words.source == "heard" and not self._settings.headset:
            echo = self._own_voice.compare(words)
        if echo and (echo.overlaps or self._repeats_hawk(reading, echo)):
            self._hear_over_hawk(words, reading, echo)
            return
        words = self._name_carrier.join(words)
        reading = attention.read(self._grammar, words)
        if reading.named and reading.meaning is None and attention.is_one_heard_word(words):
            # An answer now would talk over the order that is about to follow.
            self._log(words, "ignored", note="only the name")
            return
        # Hawk's own "Hold" must not stop it, even among words that are otherwise the pilot's.
        self._attend(words, reading, self._grammar.read(echo.remainder) if echo else reading)

    def close(self) -> None:
        self._questions.drop(Rule.NO_CONSENT)

    def _on_event(self, event: Event) -> None:
        if isinstance(event, Speaking):
            self._own_voice.began(event.text, self._gate.time_s())
        elif isinstance(event, Spoke):
            self._own_voice.ended(event.text, self._gate.time_s())

    def _repeats_hawk(self, reading: Reading, echo: Comparison) -> bool:
        meanings = (self._grammar.read(sentence).meaning for sentence in echo.sentences)
        understood = isinstance(reading.meaning, Orders) and not attention.is_stop(reading)
        return echo.matches or (understood and reading.meaning in meanings)

    def _hear_over_hawk(self, words: Utterance, whole: Reading, echo: Comparison) -> None:
        """Only a stop or a land gets through, and only in words that are not Hawk's."""
        pilots = self._grammar.read(echo.remainder)
        if self._stops(pilots):
            self._act(words, replace(pilots, meaning=STOP))
        elif pilots.meaning == Orders((Land(),)) and not (whole.objects or words.fragment):
            self._attend(words, pilots, pilots)
        else:
            self._log(words, "ignored", note="Hawk was speaking, or had just said this")
            # Hawk's own voice earns no tone, or every read-back would invite its order again.
            own = echo.overlaps and echo.matches
            if not own and (whole.named or whole.meaning or pilots.meaning):
                self._bus.emit(Asked(question="tone"))

    def _stops(self, reading: Reading) -> bool:
        return attention.is_stop(reading) or (reading.objects and self._executor.moving)

    def _attend(self, words: Utterance, reading: Reading, pilots: Reading) -> None:
        stops = self._stops(pilots)
        if attention.is_stop(reading) and not stops:
            reading = replace(reading, meaning=None)
        airborne = self._gate.telemetry.airborne or self._executor.moving
        require_name = self._settings.require_name
        if attention.is_addressed(words, reading, airborne=airborne, require_name=require_name):
            stop_only = stops and not attention.is_stop(reading)
            self._act(words, replace(reading, meaning=STOP) if stop_only else reading)
        elif stops:
            self._act(words, replace(reading, meaning=STOP))
        elif self._wants_the_name(reading):
            calls = reading.meaning.calls if isinstance(reading.meaning, Orders) else ()
            self._log(words, "ignored", calls, note="it did not begin with the name")
            self._gate.refuse(Refusal(Rule.NAME_NEEDED), calls[0] if calls else None, words.text)
        elif words.text and airborne and not require_name and self._in_exchange(words):
            # This is no exchange itself, or nearby talk would keep Hawk asking for ever.
            self._log(words, "question")
            self._bus.emit(Asked(question="say_again"))
        else:
            self._log(words, "ignored", note="not addressed to Hawk" if words.text else "no words")

    def _wants_the_name(self, reading: Reading) -> bool:
        answers = isinstance(reading.meaning, Confirm | Cancel | Amount) and self._questions.open
        return answers or isinstance(reading.meaning, Orders | Declined)

    def _in_exchange(self, words: Utterance) -> bool:
        return words.started_s - self._exchange_s <= EXCHANGE_S

    def _act(self, words: Utterance, reading: Reading) -> None:
        self._exchange_s = words.ended_s
        meaning = reading.meaning
        if isinstance(meaning, Amount):
            call = self._questions.complete(meaning, words)
            meaning = Orders((call,)) if call else None
        elif isinstance(meaning, Orders) and self._questions.could_be_answer(meaning, words):
            meaning = None
        calls = meaning.calls if isinstance(meaning, Orders) else ()
        self._log(words, attention.route_of(replace(reading, meaning=meaning)), calls)
        match meaning:
            case Orders(calls=(Status(),)):
                self._bus.emit(Reported(state=self._gate.situation(), fresh=self._gate.fresh))
            case Orders():
                self._submit(Order(meaning.calls, words, reading.named, meaning.queued))
            case Unfinished():
                self._ask_how_far(meaning, words)
            case Confirm():
                self._confirm(words)
            case Cancel():
                topic = "cancelled" if self._questions.open else "nothing_pending"
                self._questions.clear()
                self._bus.emit(Noted.model_validate({"topic": topic}))
            case Declined(request=request):
                self._gate.refuse(Refusal(_DECLINED[request]), None, words.text)
            case None:
                # "No, not that" withdraws a question, although the rest of it is not understood.
                if reading.objects:
                    self._questions.clear()
                self._bus.emit(Asked(question="say_again"))

    def _submit(self, order: Order) -> None:
        dropped = self._questions.clear()
        needs_consent = self._executor.submit(order)
        if dropped:
            self._gate.refuse(Refusal(Rule.OVERTAKEN), dropped.calls[0], dropped.words.text)
        if needs_consent:
            # A stop at the head of the chain has been sent already, and must not be sent again.
            plan = tuple(call for call in order.calls if not isinstance(call, Hold))
            self._questions.ask_consent(replace(order, calls=plan))

    def _confirm(self, words: Utterance) -> None:
        if order := self._questions.take_plan(words):
            self._executor.submit(replace(order, confirmed_s=words.ended_s))
        else:
            self._bus.emit(Noted(topic="nothing_pending"))

    def _ask_how_far(self, unfinished: Unfinished, words: Utterance) -> None:
        outlook = self._executor.outlook()
        if refusal := first_broken(TO_MOVE, outlook, self._gate.limits):
            self._gate.refuse(refusal, None, words.text, outlook)
        else:
            self._questions.ask_how_far(unfinished)

    def _log(
        self, words: Utterance, route: Route, calls: tuple[Call, ...] = (), note: str = ""
    ) -> None:
        self._bus.emit(
            Heard(
                text=words.text,
                source=words.source,
                route=route,
                calls=calls,
                unprompted_text=words.unprompted_text,
                delay_s=self._gate.time_s() - words.ended_s,
                note=note,
                pcm=words.pcm,
            )
        )
