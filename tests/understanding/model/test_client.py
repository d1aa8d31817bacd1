"""The real SDK, over HTTP, against the fake server."""

import asyncio
import subprocess
import sys

import pytest

from hawk.core.calls import Creep, Hold, Land, Move, Status, Takeoff, Yaw
from hawk.core.consultation import Consultation, Silence, Tokens
from hawk.core.model_faults import ModelFault
from hawk.understanding.model import client
from hawk.understanding.model.briefing import Briefing
from hawk.understanding.model.client import Model
from hawk.understanding.model.outcomes import Negated, understand
from hawk.understanding.model.tools import Answer, NoAction
from hawk.understanding.reading import Orders
from tests import fake_model
from tests.fake_model import BACK, DUMMY_KEY, FAULTS, GOOD, SLOW, FakeModel, calls, prose, use
from tests.safety.situations import LIMITS, hovering

WENT_BACK = Move(direction="back", distance_m=2)
PLAN = Orders((WENT_BACK,))
THINKING = {"type": "thinking", "thinking": "Hm.", "signature": "x"}


def words(text="back off a couple of metres"):
    return Briefing(text, hovering(), LIMITS)


async def until(condition):
    async with asyncio.timeout(120):
        while not condition():  # noqa: ASYNC110
            await asyncio.sleep(0.01)


@pytest.fixture
def record():
    return []


@pytest.fixture
async def model(configure, record):
    async with Model(configure(), record.append) as opened:
        yield opened


@pytest.mark.parametrize(
    ("response", "outcome"),
    [
        (
            calls(BACK, use("yaw", direction="left", degrees=180)),
            Orders((WENT_BACK, Yaw(direction="left", degrees=180))),
        ),
        (calls(THINKING, {"type": "text", "text": "Stop. Confirm."}, BACK), PLAN),
        (calls(use("move", direction="BACK", distance_m=2.0)), PLAN),
        (calls(*[BACK] * 8), Orders((WENT_BACK,) * 8)),
        (calls(use("hold"), BACK, use("hold")), Orders((Hold(), WENT_BACK, Hold()))),
        (calls(use("takeoff", height_m=None)), Orders((Takeoff(),))),
        (calls(use("creep", direction="left")), Orders((Creep(direction="left"),))),
        # The validator refuses this aloud, with its reason.
        (fake_model.move_of(-50), Orders((Move(direction="back", distance_m=-50),))),
        (calls(use("status")), Orders((Status(),))),
        (calls(use("answer", facts=["Distance"])), Answer(facts=["distance"])),
        (calls(use("no_action", reason="no_amount")), NoAction(reason="no_amount")),
        (prose('[{"name": "land", "arguments": {}}]'), NoAction(reason="unclear")),
        (fake_model.message(None, "end_turn"), NoAction(reason="unclear")),
    ],
)
async def test_a_whole_reply(model, server, response, outcome):
    server.will(response)
    assert await model.ask(words()) == outcome


async def test_a_negated_call_takes_its_plan_with_it(model, server):
    server.will(calls(BACK, use("land")))
    assert await model.ask(words("back two metres but don't land yet")) == Negated(Land())


@pytest.mark.parametrize("name", FAULTS)
async def test_a_fault_is_named_logged_and_not_retried_and_the_next_order_works(
    model, server, record, name
):
    key, response = FAULTS[name]
    server.will(response, GOOD)

    failure = await model.ask(words())
    assert failure.fault.key == key
    assert len(server.requests) == 1

    line = record[0].model_dump_json()
    logged = Consultation.model_validate_json(line)
    assert understand(logged) == failure
    assert DUMMY_KEY not in line + failure.explanation

    assert await model.ask(words()) == PLAN


@pytest.mark.parametrize("name", SLOW)
async def test_the_deadline_is_for_the_whole_request(configure, server, name):
    server.will(SLOW[name])
    async with Model(configure(deadline_s=0.5)) as model:
        # On a busy machine the first deadlines pass while the SDK loads.
        while not server.requests:
            assert (await model.ask(words())).fault is ModelFault.TIMEOUT


async def test_a_server_that_is_not_running(configure):
    with FakeModel() as gone:
        settings = configure(base_url=gone.url)
    async with Model(settings) as model:
        assert (await model.ask(words())).fault is ModelFault.NO_NETWORK


@pytest.mark.parametrize("sent", [False, True])
async def test_a_cancelled_request_is_logged_and_spoils_nothing(model, server, record, sent):
    server.will(*[fake_model.held(calls(use("land")))] * sent, GOOD)
    asking = asyncio.create_task(model.ask(words()))
    await (until(lambda: server.requests) if sent else asyncio.sleep(0))
    asking.cancel()
    with pytest.raises(asyncio.CancelledError):
        await asking

    assert [each.reply for each in record] == [Silence(cause="cancelled")]
    assert await model.ask(words()) == PLAN


async def test_the_record_is_what_went_over_the_wire(model, server, record):
    server.will(GOOD)
    await model.ask(words())

    (request,), (logged,) = server.requests, record
    assert (request.path, request.body) == ("/v1/messages", logged.request)
    assert request.headers["authorization"] == f"Bearer {DUMMY_KEY}"
    assert (logged.reply.body, logged.tokens) == (GOOD.body, Tokens(**fake_model.USAGE))


async def test_orders_use_the_connection_and_the_prefix_that_were_warmed(model, server):
    assert await model.warm_up() is None
    await model.ask(words("one thing"))
    await model.ask(words("another"))

    assert len({request.client_port for request in server.requests}) == 1
    fixed = [request.body | {"messages": [], "max_tokens": 0} for request in server.requests]
    assert fixed == [fixed[0]] * 3
    assert "one thing" not in str(server.requests[2].body)


async def test_keeping_warm_reports_a_fault_once_and_then_the_recovery(model, server, monkeypatch):
    monkeypatch.setattr(client, "RETRY_S", 0)
    server.will(*[fake_model.page()] * 3, purpose="warm_up")
    reports = []
    keeping = asyncio.create_task(model.keep_warm(reports.append))
    await until(lambda: None in reports)
    keeping.cancel()

    assert [failure and failure.fault for failure in reports] == [ModelFault.PORTAL, None]
    assert len(server.requests) == 4


async def test_a_remark_is_asked_for_without_tools(model, server):
    server.will(prose("A bold choice."), prose("Going left."), purpose="remark")
    assert [await model.remark("go left two metres") for _ in range(2)] == ["A bold choice.", None]
    assert [request.words for request in server.asked("remark")] == ["go left two metres"] * 2


async def test_remarks_can_be_turned_off(configure, server):
    async with Model(configure(remarks=False)) as model:
        assert await model.remark("go left two metres") is None
    assert not server.requests


async def test_the_sdks_own_headers_go_to_no_other_server(configure, server, monkeypatch):
    monkeypatch.setenv("ANTHROPIC_CUSTOM_HEADERS", "X-Api-Key: secret\nX-Gateway: secret")
    async with Model(configure()) as model:
        await model.ask(words())
    assert "secret" not in str(server.requests[0].headers)


async def test_a_key_is_hidden_however_the_server_escapes_it(configure, server, record):
    server.will(fake_model.Response(r'{"error": "bad key abc\/def\u002Bghi"}', 401))
    async with Model(configure(api_key="abc/def+ghi"), record.append) as model:
        await model.ask(words())
    assert record[0].reply.body == '{"error": "bad key [key]"}'


async def test_a_proxy_is_not_used_for_a_model_on_this_computer(configure, server, monkeypatch):
    with FakeModel() as proxy:
        for name in ("no_proxy", "NO_PROXY"):
            monkeypatch.delenv(name, raising=False)
        monkeypatch.setenv("http_proxy", proxy.url)
        async with Model(configure()) as model:
            await model.ask(words())
    assert (len(server.requests), proxy.requests) == (1, [])


@pytest.mark.parametrize(
    ("changes", "fault"), [({"id": ""}, "no_model"), ({"base_url": "", "api_key": ""}, "no_key")]
)
def test_without_a_model_it_is_said_once_and_the_sdk_is_never_loaded(configure, changes, fault):
    configure(**changes)
    program = """
import asyncio, sys
from hawk.core.config import load_settings
from hawk.understanding.model.client import Model
async def main():
    async with Model(load_settings()) as model:
        assert model.absence
        await model.keep_warm(lambda failure: print(failure.fault.key))
        print((await model.warm_up()).fault.key, await model.remark("land"))
asyncio.run(main())
print("anthropic" in sys.modules)
"""
    assert run(program) == [fault, fault, "None", "False"]


def test_the_sdk_is_loaded_off_the_event_loop(configure):
    configure()
    program = """
import asyncio, sys, threading
from hawk.core.config import load_settings
from hawk.understanding.model.client import Model
class Watcher:
    def find_spec(self, name, *_):
        if name.split(".")[0] in ("anthropic", "httpx2", "httpcore2"):
            print("loop:" + name if threading.current_thread().name == "MainThread" else "aside")
sys.meta_path.insert(0, Watcher())
async def main():
    async with Model(load_settings()) as model:
        assert await model.warm_up() is None
asyncio.run(main())
"""
    assert set(run(program)) == {"aside"}


def run(program):
    return subprocess.check_output([sys.executable, "-c", program], text=True).split()
