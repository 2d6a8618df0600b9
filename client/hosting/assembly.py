"""Everything that one client has running on a dispatcher, from assembly to the last stop."""

import contextlib
import queue
import threading
from collections.abc import Iterable
from typing import TYPE_CHECKING, Any

import pykka

from portalspace.actors.assembly import assemble
from portalspace.actors.character.host_queues import EVENT_LIMIT
from portalspace.actors.crew import Crew
from portalspace.actors.events.base import Event
from portalspace.actors.hosts.backoff import NEVER, Backoff
from portalspace.actors.hosts.headless import Begin, HeadlessHost
from portalspace.actors.hosts.host import Host
from portalspace.actors.protocol.hosts import Attach, Detach
from portalspace.actors.session.login import Login
from portalspace.actors.snapshot import Phase
from portalspace.hosting.links.link import Link
from portalspace.hosting.outbox import Outbox
from portalspace.hosting.private_files import PrivateFile
from portalspace.net.passwords import is_password
from portalspace.runtime import Address, Dispatcher, MailboxFull
from portalspace.runtime.workers import WorkPool
from portalspace.world.geometry import NO_GEOMETRY, Geometry
from portalspace.world.rules.tables import Tables

if TYPE_CHECKING:
    from portalspace.hosting.journal.opening import Journal
    from portalspace.hosting.journal.recorder import Recorder

AnyHost = Host | pykka.ActorRef[Any]


class Hosted:
    """The hosts of one client, and the outbox that a `Client` reads. Set `crew`, then `start`."""

    crew: Crew

    def __init__(
        self, dispatcher: Dispatcher, account: str, geometry: Geometry, hosts: Iterable[AnyHost]
    ) -> None:
        self.dispatcher, self.account, self.geometry = dispatcher, account, geometry
        self.outbox = Outbox()
        self.on_dismantled = contextlib.ExitStack()
        self.files: list[PrivateFile] = []
        """What is being recorded."""
        self.recorder: Recorder | None = None
        self._dismantling = threading.Lock()
        self._link: Link | None = None
        self._login: Login | None = None
        self._host = self._address("host")
        self._guests = {self._address_for(host): host for host in map(_as_host, hosts)}

    @property
    def host_addresses(self) -> list[Address]:
        return [self._host, *self._guests]

    def start(self, host: HeadlessHost, session: Address, character: Address) -> None:
        """The hosts will address these two, and no others."""
        self._session, self._character = session, character
        self._spawn(host, self._host)
        for address, guest in self._guests.items():
            self._spawn(guest, address)
        self.tell(Begin())

    @property
    def is_in_turn(self) -> bool:
        """Whether one of this client's actors is handling a message at this moment."""
        link = [self._link.address] if self._link else []
        return any(each.in_turn for each in (*self.crew.members, *self.host_addresses, *link))

    def tell(self, message: object) -> bool:
        return self.dispatcher.tell(self._host, message)

    def attach(self, host: AnyHost) -> Address:
        guest = _as_host(host)
        address = self._address_for(guest)
        self._guests[address] = guest
        self._spawn(guest, address)
        self.dispatcher.tell(self._character, Attach(address))
        return address

    def detach(self, address: Address) -> None:
        if self._guests.pop(address, None) is not None:
            self.dispatcher.tell(self._character, Detach(address))
            self.dispatcher.stop(address)

    def is_password(self, text: object) -> bool:
        return self._login is not None and is_password(text, self._login.password)

    def check_files(self) -> None:
        """Raises RuntimeFailure, once, if a recording could not be written to its end."""
        while self.files:
            if failure := self.files.pop().failure:
                raise failure

    def hosts_have_heard_the_end(self) -> bool:
        guests = list(self._guests.values())
        return all(guest.snapshot.session.phase is Phase.DISPOSED for guest in guests)

    def dismantle(self) -> None:
        """Stops every actor where it stands. Harmless to repeat."""
        with self._dismantling, self.on_dismantled:
            for address in (*self.crew.members, self.crew.worker, self._host, *self._guests):
                self.dispatcher.stop(address)
            self._guests.clear()
            if self.recorder is not None:
                self.recorder.close()
            self.outbox.end(None)
            if self._link is not None:
                self.dispatcher.stop(self._link.address)
                self._link.close()

    def _address(self, name: str) -> Address:
        return Address(f"{self.account}/{name}")

    def _address_for(self, guest: Host) -> Address:
        return self._address(type(guest).__name__)

    def _spawn(self, host: Host, address: Address) -> None:
        host.bind(self._session, self._character)
        self.dispatcher.spawn(host, address)


class Assembly(Hosted):
    """Starts at once. Without a `link` and a `login` its session is passive, as in a replay."""

    def __init__(
        self,
        dispatcher: Dispatcher,
        *,
        geometry: Geometry,
        tables: Tables | None,
        step: float,
        link: Link | None = None,
        login: Login | None = None,
        backoff: Backoff = NEVER,
        hosts: Iterable[AnyHost] = (),
        pool: WorkPool | None = None,
        journal: "Journal | None" = None,
    ) -> None:
        super().__init__(dispatcher, login.account if login else "replay", geometry, hosts)
        self._link, self._login = link, login
        if journal is not None:
            self.files.append(journal.open(self.host_addresses, step))
            self.recorder = journal.recorder
        link_address = self._address("link")
        self.crew = crew = assemble(
            dispatcher,
            hosts=self.host_addresses,
            link=link_address if link else None,
            login=login,
            geometry=journal.geometry if journal else geometry,
            tables=tables,
            step=step,
            prefix=f"{self.account}/",
            # With nothing to read, no work is slow enough to be worth a thread.
            pool=None if geometry is NO_GEOMETRY and tables is None else pool,
        )
        if journal is not None:
            journal.watch(dispatcher, crew)
        if link is not None:
            dispatcher.spawn(link, link_address, crew.session)
        host = HeadlessHost(self.outbox, self.account, backoff, passive=not login)
        self.start(host, crew.session, crew.character)


class PykkaHost(Host):
    """Stands in for a plain pykka actor. One that has stopped or is swamped is soon detached."""

    def __init__(self, listener: pykka.ActorRef[Any]) -> None:
        super().__init__()
        self._listener = listener

    def on_event(self, event: Event) -> None:
        inbox = self._listener.actor_inbox
        if isinstance(inbox, queue.Queue) and inbox.qsize() >= EVENT_LIMIT:
            raise MailboxFull(self._listener.actor_class.__name__)
        self._listener.tell(event)


def _as_host(host: AnyHost) -> Host:
    if isinstance(host, pykka.ActorRef):
        return PykkaHost(host)
    if not isinstance(host, Host):
        raise TypeError(f"a host is a Host or a pykka ActorRef, not {host!r}")
    if hasattr(host, "address"):
        raise ValueError(f"this {type(host).__name__} has already been attached; make another")
    return host
