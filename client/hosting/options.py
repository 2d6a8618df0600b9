"""How a client logs in and behaves."""

import os
from collections.abc import Iterable
from typing import TYPE_CHECKING, Literal, Required, TypedDict

import attrs

from portalspace.actors.errors import ConfigError
from portalspace.actors.hosts.backoff import NEVER, Backoff
from portalspace.actors.session.creation import NewCharacter, build_of
from portalspace.actors.session.login import Login
from portalspace.classes import frozen
from portalspace.hosting.assembly import AnyHost
from portalspace.hosting.paths import AnyPath, user_path
from portalspace.hosting.waiting import Bell
from portalspace.net.messages import CharacterCreate
from portalspace.net.passwords import concealed
from portalspace.net.transport.client import LINK_TIMEOUT
from portalspace.runtime.workers import Work, WorkPool
from portalspace.world.geometry import NO_GEOMETRY, Geometry
from portalspace.world.motion.clock import LONGEST_STEP, SHORTEST_STEP
from portalspace.world.rules.tables import Tables

if TYPE_CHECKING:
    from portalspace.hosting.dats import Dats

JOURNAL_LIMIT = 1 << 30
"""By default, a journal stops before it would pass this many bytes."""
_SMALLEST_JOURNAL = 1 << 16


class Choices(TypedDict, total=False):
    """The optional keywords of `connect`. `Plan` has their defaults."""

    character: str | int | None
    create: str | NewCharacter | None
    dats: AnyPath | None
    geometry: Geometry | None
    reconnect: bool | Backoff
    record: AnyPath | None
    journal: AnyPath | None
    journal_limit: int
    step: float
    link_timeout: float
    hosts: Iterable[AnyHost]


class Options(Choices):
    account: Required[str]
    password: Required[str]


@frozen(kw_only=True)
class Plan:
    account: str
    password: str = attrs.field(repr=False, converter=concealed)
    character: str | int | None = None
    create: str | NewCharacter | None = None
    dats: AnyPath | None = None
    geometry: Geometry | None = None
    reconnect: bool | Backoff = True
    record: AnyPath | None = None
    journal: AnyPath | None = None
    journal_limit: int = JOURNAL_LIMIT
    step: float = LONGEST_STEP
    link_timeout: float = LINK_TIMEOUT
    hosts: Iterable[AnyHost] = ()
    enter_world: bool = True
    errand: Literal["delete", "restore"] | None = None

    def __attrs_post_init__(self) -> None:
        check_step(self.step)
        self.login.validate()
        if not self.journal_limit >= _SMALLEST_JOURNAL:
            raise ConfigError(f"journal_limit must be at least {_SMALLEST_JOURNAL} bytes")
        files = [user_path(each).resolve() for each in (self.record, self.journal) if each]
        if len(set(files)) < len(files):
            raise ConfigError(f"{self.journal} cannot be both the recording and the journal")

    @property
    def login(self) -> Login:
        return Login(
            self.account.strip(),
            self.password,
            self.character,
            self.create.name if isinstance(self.create, NewCharacter) else self.create,
            self.enter_world,
            self.link_timeout,
            errand=self.errand,
        )

    def build(self, tables: Tables | None) -> CharacterCreate | None:
        """Raises CreationRefused if the tables show that the new character cannot be made."""
        return build_of(self.create, tables) if isinstance(self.create, NewCharacter) else None

    @property
    def backoff(self) -> Backoff:
        if isinstance(self.reconnect, Backoff):
            return self.reconnect
        return Backoff() if self.reconnect else NEVER


def conceal_password(options: Options) -> None:
    """Call it first, so that a traceback with local variables cannot show the password."""
    if "password" in options:
        options["password"] = concealed(options["password"])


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


def default_dats_folder() -> str | None:
    return os.environ.get("PORTALSPACE_DATS", "").strip().strip('"') or None


def default_dats() -> "Dats | None":
    """The files that PORTALSPACE_DATS names, for a client given neither `dats` nor `geometry`."""
    try:
        return load_dats(default_dats_folder())
    except ConfigError as error:
        raise ConfigError(f"PORTALSPACE_DATS: {error}") from None


async def read_dats_ahead(folder: AnyPath | None, pool: WorkPool) -> None:
    """Has the pool open the files and parse their tables, so that `load_dats` is then quick."""
    folder = folder or default_dats_folder()
    if folder:
        done = Bell()
        pool.submit(None, _OpenDats(os.fspath(folder)), lambda task: done.ring())
        await done.wait(0)


@frozen
class _OpenDats(Work):
    """`open_dats` keeps what it opens. If this fails, so does the call of `load_dats` after it."""

    keep = False
    folder: str

    def run(self, source: None) -> None:
        load_dats(self.folder)


def geometry_of(dats: "Dats | None") -> Geometry:
    return dats.geometry if dats else NO_GEOMETRY


def tables_of(dats: "Dats | None", geometry: Geometry | None) -> Tables | None:
    """A geometry that was read from DAT files, as the academy's is, brings their tables."""
    tables = dats.tables if dats else getattr(geometry, "tables", None)
    return tables if isinstance(tables, Tables) else None
