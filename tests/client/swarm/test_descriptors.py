import pytest

from portalspace import ConfigError
from portalspace.swarm.descriptors import SPARE, allow_sockets

resource = pytest.importorskip("resource")


@pytest.fixture
def limits(monkeypatch):
    """Pretended, since a real hard limit could not be raised again."""
    now = [256, 1024]

    def set_limit(kind, wanted):
        if wanted[0] > now[1]:
            raise ValueError("current limit exceeds maximum limit")
        now[:] = wanted

    monkeypatch.setattr(resource, "getrlimit", lambda kind: tuple(now))
    monkeypatch.setattr(resource, "setrlimit", set_limit)
    return now


@pytest.mark.parametrize(("clients", "soft"), [(10, 256), (500, 500 + SPARE)])
def test_the_limit_is_raised_if_need_be(limits, clients, soft):
    allow_sockets(clients)
    assert limits == [soft, 1024]


def test_a_limit_that_cannot_be_raised_is_explained(limits):
    with pytest.raises(ConfigError, match=r"limit is 1024: .*ulimit -n 2064.*--processes"):
        allow_sockets(2000)
