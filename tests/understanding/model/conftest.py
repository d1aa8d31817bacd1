import pytest

from hawk.core.config import load_settings
from tests.fake_model import FakeModel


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
