"""Runs one test of the pytest plugin: on the sandbox under virtual time, or on a real server."""

import ipaddress
import os
import string
from collections.abc import Awaitable, Callable, Sequence
from typing import Any

import pytest
import trio

from portalspace.actors.errors import Error
from portalspace.actors.events.base import Event
from portalspace.api.client import Client
from portalspace.api.scripts import PASSWORD_VARIABLE
from portalspace.hosting.addresses import ServerAddress
from portalspace.hosting.history import Start
from portalspace.testing.pool import Pool, fresh_handle, together
from portalspace.testing.report import describe_events
from portalspace.testing.seeds import LINK_SETTINGS, listed
from portalspace.testing.simulation import PASSWORD, Simulation, simulate, within

NAMES = ("alice", "bob", "carol", "dave", "erin", "frank", "grace", "heidi", "ivan")
LIMIT = 300.0

_POOL = pytest.StashKey[Pool]()

Test = Callable[..., Awaitable[object]]


def check_options(config: pytest.Config) -> None:
    try:
        server = ServerAddress.parse(config.getoption("portalspace_server"))
    except (Error, ValueError) as error:
        raise pytest.UsageError(f"--portalspace-server: {error}") from None
    is_local = server.host == "localhost" or (
        server.is_numeric and ipaddress.ip_address(server.host).is_loopback
    )
    if not (is_local or os.environ.get(PASSWORD_VARIABLE)):
        raise pytest.UsageError(f"set {PASSWORD_VARIABLE} for the test accounts on {server.host}")
    if set(config.getoption("portalspace_prefix").strip()) - set(string.ascii_letters):
        raise pytest.UsageError("--portalspace-prefix takes letters alone, as a name does")


def run_test(item: pytest.Function, test: Test, ours: list[str], fixtures: dict[str, Any]) -> None:
    __tracebackhide__ = True
    markers = reversed(list(item.iter_markers("portalspace")))
    settings = {name: value for marker in markers for name, value in marker.kwargs.items()}
    seeds, limit = listed(settings.pop("seeds", 1)), settings.pop("limit", LIMIT)
    if (count := settings.pop("players", 2)) not in range(1, len(NAMES) + 1):
        raise ValueError(f"players must be from 1 to {len(NAMES)}, not {count!r}")
    names = [n for n in NAMES if n in ours or ("players" in ours and n in NAMES[:count])]

    async def call(clients: list[Client], sandbox: object = None) -> None:
        __tracebackhide__ = True
        given = dict(zip(names, clients, strict=True), players=clients[:count], sandbox=sandbox)
        await test(**fixtures | {name: given[name] for name in ours})

    async def on_the_sandbox(sim: Simulation) -> None:
        __tracebackhide__ = True
        clients = [sim.launch(name) for name in names]
        await together(Client.ready, clients)
        sim._history.forget()
        with sim._history.pinning():
            await call([fresh_handle(client) for client in clients], sim.server)

    if not item.config.getoption("portalspace_server"):
        simulate(test.__qualname__, on_the_sandbox, seeds, limit, settings)
    elif "sandbox" in ours:
        _skip("it scripts the sandbox, which a real server cannot stand in for")
    elif needed := sorted(settings.keys() - set(LINK_SETTINGS)):
        _skip(f"it needs the sandbox's setting {needed[0]}, which a real server lacks")
    else:
        trio.run(_on_the_server, _pool(item.config), names, call, limit)


async def _on_the_server(pool: Pool, names: Sequence[str], call: Test, limit: float) -> None:
    __tracebackhide__ = True
    clients = await pool.lend(names)
    starts = [(client.now, client._outbox.published) for client in clients]
    try:
        await within(limit, call(clients), "")
    except pytest.skip.Exception:
        raise
    except BaseException as error:
        heard: list[tuple[float, str, Event]] = []
        for name, client, (began, sequence) in zip(names, clients, starts, strict=True):
            with client._outbox.lock:
                events = client._outbox.history.since(Start(sequence, sequence), (Event,))
            heard += ((event.time - began, name, event) for event in events)
        heard.sort(key=lambda each: each[0])
        error.add_note(
            f"\nWhat arrived, in seconds from the test's start:\n{describe_events(heard)}"
        )
        raise


def _skip(reason: str) -> None:
    """pytest would otherwise give this file as the place."""
    raise pytest.skip.Exception(reason, _use_item_location=True)


def _pool(config: pytest.Config) -> Pool:
    if _POOL not in config.stash:
        # Each process of pytest-xdist has characters of its own, and a name holds no digits.
        worker = os.environ.get("PYTEST_XDIST_WORKER", "").removeprefix("gw")
        letters = "".join(string.ascii_lowercase[int(digit)] for digit in worker if digit.isdigit())
        pool = config.stash[_POOL] = Pool(
            config.getoption("portalspace_server"),
            os.environ.get(PASSWORD_VARIABLE) or PASSWORD,
            config.getoption("portalspace_prefix").strip() + letters,
        )
        config.add_cleanup(pool.close)
    return config.stash[_POOL]
