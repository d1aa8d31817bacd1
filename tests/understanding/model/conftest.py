import os

import pytest

from hawk.core.config import load_settings
from tests.fake_model import FakeModel


@pytest.fixture(autouse=True)
def _no_real_key(monkeypatch):
    for name in [name for name in os.environ if name.upper().startswith("ANTHROPIC_")]:
        monkeypatch.delenv(name)


@pytest.fixture
def server():
    with FakeModel() as fake:
        yield fake


@pytest.fixture
def configure(server, monkeypatch):
    """Settings that point at the fake server, with these keys of [model] changed."""

    def load(**model):
        for name, value in server.variables(**model).items():
            monkeypatch.setenv(name, value)
        return load_settings()

    return load
