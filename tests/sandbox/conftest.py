import pytest

from tests.sandbox.support import Stage


@pytest.fixture
def stage():
    return Stage()


@pytest.fixture
def sandbox(stage):
    return stage.sandbox


@pytest.fixture
def alice(stage):
    return stage.enter("alice")


@pytest.fixture
def bob(stage, alice):
    return stage.enter("bob")
