"""Which key goes where. Nothing here opens a connection."""

import traceback

import pytest

from hawk.core.config import load_settings
from hawk.core.errors import SetupError
from hawk.understanding.model.endpoint import ANTHROPIC, find_endpoint

KEY = "sk-ant-dummy"
HERE = "http://127.0.0.1:9"


@pytest.fixture
def find(monkeypatch):
    def run(**variables):
        for name, value in variables.items():
            prefix = "" if name.isupper() else "HAWK_MODEL__"
            monkeypatch.setenv(prefix + name.upper(), value)
        return find_endpoint(load_settings().model)

    return run


@pytest.mark.parametrize(
    ("variables", "url", "key"),
    [
        ({}, ANTHROPIC, KEY),
        ({"base_url": f"{ANTHROPIC}/"}, ANTHROPIC, KEY),
        ({"api_key": " other\n"}, ANTHROPIC, "other"),
        ({"base_url": HERE}, HERE, ""),
        ({"base_url": f"{ANTHROPIC}.invalid"}, f"{ANTHROPIC}.invalid", ""),
        ({"base_url": HERE, "api_key": "other"}, HERE, "other"),
        ({"ANTHROPIC_BASE_URL": HERE}, HERE, KEY),
        ({"ANTHROPIC_BASE_URL": HERE, "base_url": f"{HERE}1"}, f"{HERE}1", ""),
    ],
)
def test_the_usual_key_goes_only_to_its_own_server(find, variables, url, key):
    endpoint = find(ANTHROPIC_API_KEY=KEY, **variables)
    assert (endpoint.url, endpoint.key) == (url, key)


@pytest.mark.parametrize(
    ("variables", "message"),
    [
        ({"base_url": "http://model.invalid", "api_key": KEY}, "unencrypted"),
        ({"ANTHROPIC_API_KEY": f"{KEY} x"}, "ANTHROPIC_API_KEY holds a space"),
        ({"api_key": f"{KEY}é"}, "model.api_key holds"),
        ({"base_url": f"http://me:{KEY}@127.0.0.1"}, "HAWK_MODEL__BASE_URL"),
        ({"base_url": f"{HERE}/?key={KEY}"}, "no user, password or query"),
        ({"base_url": "localhost:11434"}, "an address such as"),
        ({"ANTHROPIC_BASE_URL": "nonsense"}, "Correct ANTHROPIC_BASE_URL"),
        ({"api_key": KEY, "confirm": "maybe"}, "model.confirm"),
        ({"api_key": KEY, "deadline_s": "0"}, "model.deadline_s"),
    ],
)
def test_a_mistake_is_named_and_the_key_is_not(find, variables, message):
    with pytest.raises(SetupError, match=message) as raised:
        find(**variables)
    assert KEY not in "".join(traceback.format_exception(raised.value))


def test_the_key_is_in_no_dump_or_repr(find):
    endpoint = find(api_key=KEY)
    settings = load_settings()
    assert endpoint.key == KEY
    assert KEY not in f"{endpoint!r} {settings!r} {settings.model_dump()} {vars(settings.model)}"


@pytest.mark.parametrize(
    ("changes", "needed"),
    [
        ({}, False),
        ({"id": "llama"}, True),
        ({"id": "not-claude-at-all"}, True),
        ({"id": "llama", "confirm": "never"}, False),
        ({"confirm": "always"}, True),
    ],
)
def test_whose_plans_need_consent(configure, changes, needed):
    assert configure(**changes).model.plans_need_consent is needed


def test_the_local_profile_stays_on_this_computer(monkeypatch):
    monkeypatch.setenv("ANTHROPIC_API_KEY", KEY)
    model = load_settings("local").model
    endpoint = find_endpoint(model)
    assert (endpoint.is_loopback, endpoint.key, model.plans_need_consent) == (True, "", True)
