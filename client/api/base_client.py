"""The part of a client that never waits, and so is the same whether it is awaited or blocks."""

import contextlib
from collections.abc import Iterator

from portalspace.actors.crew import Crew
from portalspace.actors.features.travel.state import Environment
from portalspace.actors.snapshot import Snapshot, Traffic
from portalspace.classes import frozen
from portalspace.hosting.assembly import AnyHost, Hosted
from portalspace.runtime import Address
from portalspace.world.geometry import Geometry


@frozen
class Activity:
    """A `doing` block that is open. `since` is a time on the client's clock."""

    what: str
    why: str
    since: float

    def __str__(self) -> str:
        return f"{self.what}: {self.why}" if self.why else self.what


class BaseClient:
    def __init__(self, assembly: Hosted) -> None:
        self.account = assembly.account
        self._assembly, self._outbox = assembly, assembly.outbox
        self._activities: dict[object, Activity] = {}

    def __repr__(self) -> str:
        return f"<{type(self).__name__} {self.account!r}, {self.snapshot.session.phase}>"

    @property
    def snapshot(self) -> Snapshot:
        """The newest immutable picture of the session, the world and the character."""
        shown = self._outbox.snapshot
        return (
            shown.at(self.now, self._outbox.course_reads) if shown.world.remote_courses else shown
        )

    @property
    def in_world(self) -> bool:
        """True from a login's arrival until it disconnects."""
        return self._outbox.arrival is not None

    @property
    def now(self) -> float:
        """The runtime's clock, in seconds from no particular moment."""
        return self._assembly.dispatcher.now()

    @property
    def server_time(self) -> float | None:
        """The server's clock in seconds, once it has sent it."""
        offset = self.snapshot.session.clock_offset
        return None if offset is None else self.now + offset

    @property
    def environment(self) -> Environment:
        """The fog, and the time of day in the game."""
        return Environment.at(self.server_time, self.snapshot.character.fog)

    @property
    def traffic(self) -> Traffic:
        """Totals over all logins, brought up to date at every keep-alive."""
        return self.snapshot.session.traffic

    @property
    def teardown(self) -> tuple[str, ...]:
        """The stages that the latest disconnection acknowledged."""
        return self._outbox.teardown

    @property
    def digest(self) -> str | None:
        """With a journal, a hash of the deliveries and events so far. A replay gives the same."""
        recorder = self._assembly.recorder
        return None if recorder is None else recorder.digest

    @property
    def crew(self) -> Crew:
        """The addresses of this client's actors, for diagnostics."""
        return self._assembly.crew

    @property
    def geometry(self) -> Geometry:
        """The terrain that the client walks on."""
        return self._assembly.geometry

    @property
    def activities(self) -> tuple[Activity, ...]:
        """The `doing` blocks that are open in any task, oldest first."""
        return tuple(self._activities.copy().values())

    @contextlib.contextmanager
    def doing(self, what: str, why: str = "") -> Iterator[None]:
        """Tells the viewer and the console what the bot is doing while the block lasts, and why."""
        self._activities[key := object()] = Activity(str(what), str(why), self.now)
        try:
            yield
        finally:
            del self._activities[key]

    def attach(self, host: AnyHost) -> Address:
        """Adds a host of your own, or a pykka actor that is to be told every event.

        It first hears of every entity that is already there.
        """
        self._outbox.check_open()
        return self._assembly.attach(host)

    def detach(self, host: Address) -> None:
        """Stops an attached host, and its actions."""
        self._assembly.detach(host)
