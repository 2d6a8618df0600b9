"""How a client logs in and behaves."""

import os
from collections.abc import Iterable
from typing import TYPE_CHECKING, Required, TypedDict

import attrs

from portalspace.actors.errors import ConfigError
from portalspace.actors.hosts.backoff import NEVER, Backoff
from portalspace.actors.session.login import Login
from portalspace.hosting.assembly import AnyHost
from portalspace.hosting.paths import AnyPath
from portalspace.net.transport.client import LINK_TIMEOUT
from portalspace.world.geometry import NO_GEOMETRY, Geometry
from portalspace.world.motion.clock import LONGEST_STEP, SHORTEST_STEP

if TYPE_CHECKING:
    from portalspace.hosting.dats import Dats


class Choices(TypedDict, total=False):
    """The optional keywords of `connect`. `Plan` has their defaults."""

    character: str | int | None
    create: str | None
    dats: AnyPath | None
    geometry: Geometry | None
    reconnect: bool | Backoff
    record: AnyPath | None
    step: float
    link_timeout: float
    hosts: Iterable[AnyHost]


class Options(Choices):
    account: Required[str]
    password: Required[str]


@attrs.frozen(kw_only=True)
class Plan:
    account: str
    password: str = attrs.field(repr=False)
    character: str | int | None = None
    create: str | None = None
    dats: AnyPath | None = None
    geometry: Geometry | None = None
    reconnect: bool | Backoff = True
    record: AnyPath | None = None
    step: float = LONGEST_STEP
    link_timeout: float = LINK_TIMEOUT
    hosts: Iterable[AnyHost] = ()
    enter_world: bool = True

    def __attrs_post_init__(self) -> None:
        check_step(self.step)
        self.login.validate()

    @property
    def login(self) -> Login:
        return Login(
            self.account.strip(),
            self.password,
            self.character,
            self.create,
            self.enter_world,
            self.link_timeout,
        )

    @property
    def backoff(self) -> Backoff:
        if isinstance(self.reconnect, Backoff):
            return self.reconnect
        return Backoff() if self.reconnect else NEVER


def check_step(step: float) -> None:
    if not SHORTEST_STEP <= step <= LONGEST_STEP:
        raise ConfigError(f"step must be from 1/30 to {LONGEST_STEP} s, not {step}")


def load_dats(folder: AnyPath | None) -> "Dats | None":
    if folder is None:
        return None
    from portalspace.hosting.dats import open_dats
    from portalspace.world.dat.errors import DatError

    try:
        return open_dats(folder)
    except DatError as error:
        raise ConfigError(str(error)) from None


def default_dats() -> "Dats | None":
    """The files that PORTALSPACE_DATS names, for a client given neither `dats` nor `geometry`."""
    try:
        return load_dats(os.environ.get("PORTALSPACE_DATS", "").strip().strip('"') or None)
    except ConfigError as error:
        raise ConfigError(f"PORTALSPACE_DATS: {error}") from None


def geometry_of(dats: "Dats | None") -> Geometry:
    return dats.geometry if dats else NO_GEOMETRY
