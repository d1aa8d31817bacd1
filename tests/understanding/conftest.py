import pytest

from hawk.understanding.grammar import Grammar


@pytest.fixture(scope="session")
def grammar():
    return Grammar("Hawk")
