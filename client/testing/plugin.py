"""The pytest plugin: its options and fixtures.

pytest imports this in every run, so what runs the tests is imported only when one needs it.
"""

import functools
import importlib
import inspect
from collections.abc import Generator
from typing import Any, NoReturn

import pytest


class Pending:
    """Stands for a client or the sandbox until the test's own event loop has begun."""

    def __init__(self, name: str) -> None:
        self._name = name

    def __repr__(self) -> str:
        return f"<{self._name}>"

    def __getattr__(self, attribute: str) -> NoReturn:
        raise AttributeError(
            f"{self._name} exists only within an `async def` test that takes it as an argument. "
            "To share set-up between tests, write an async function and call it from each"
        )


def pytest_addoption(parser: pytest.Parser) -> None:
    group = parser.getgroup("portalspace")
    group.addoption(
        "--portalspace-server",
        metavar="HOST[:PORT]",
        help="Run against this server, and not the sandbox. The accounts' password is read from "
        "PORTALSPACE_PASSWORD.",
    )
    group.addoption(
        "--portalspace-prefix",
        metavar="LETTERS",
        default="",
        help="Begins the name of each character on that server, in case Alice is taken.",
    )


def pytest_configure(config: pytest.Config) -> None:
    config.addinivalue_line(
        "markers",
        "portalspace(seeds=1, limit=300, players=2, **settings): how a test with clients is run",
    )
    if config.getoption("portalspace_server"):
        _runner().check_options(config)


def pytest_report_header(config: pytest.Config) -> str | None:
    server = config.getoption("portalspace_server")
    return server and f"portalspace: against the server {server}"


@pytest.hookimpl(wrapper=True, trylast=True)
def pytest_pycollect_makeitem() -> Generator[None, Any, Any]:
    """Makes our async tests plain ones, before another plugin takes them for its own."""
    made = yield
    for item in made if isinstance(made, list) else [made]:
        is_async = isinstance(item, pytest.Function) and inspect.iscoroutinefunction(item.obj)
        if is_async and (names := _our_fixtures(item)):
            item.obj = _plain_test(item, item.obj, names)
    return made


def _our_fixtures(item: pytest.Function) -> list[str]:
    """Those that the test takes, leaving out any name that the user has defined anew."""
    info = item._fixtureinfo
    definitions = {name: info.name2fixturedefs.get(name) for name in info.argnames}
    return [
        name for name, each in definitions.items() if each and each[-1].func.__module__ == __name__
    ]


def _plain_test(item: pytest.Function, test: Any, names: list[str]) -> Any:
    @functools.wraps(test)
    def run(**fixtures: Any) -> None:
        __tracebackhide__ = True
        _runner().run_test(item, test, names, fixtures)

    return run


def _runner() -> Any:
    return importlib.import_module("portalspace.testing.plugin_runner")


@pytest.fixture
def alice() -> Pending:
    """A client whose character is in the world, and has heard nothing yet."""
    return Pending("alice")


@pytest.fixture
def bob() -> Pending:
    """A second client, as `alice`."""
    return Pending("bob")


@pytest.fixture
def carol() -> Pending:
    """A third client, as `alice`."""
    return Pending("carol")


@pytest.fixture
def players() -> Pending:
    """A list of clients, starting with `alice`. The marker's `players=` says how many."""
    return Pending("players")


@pytest.fixture
def sandbox() -> Pending:
    """The practice server, to script and to inspect. A test that takes it skips on a real one."""
    return Pending("sandbox")
