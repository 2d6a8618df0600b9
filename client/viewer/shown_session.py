"""One session that the viewer shows: a client, and the viewer's host in it."""

import itertools

import attrs

from portalspace.actors.protocol.hosts import Action
from portalspace.api.base_client import BaseClient
from portalspace.runtime import Authority
from portalspace.viewer.host import Command, HostState, ViewerHost

_numbers = itertools.count(1)


@attrs.frozen(eq=False)
class ShownSession:
    client: BaseClient
    host: ViewerHost
    still: HostState | None = None
    """What is shown in place of the host's state, while a replay is on its way to that moment."""
    number: int = attrs.field(factory=lambda: next(_numbers))
    """An order names this, so that it cannot reach a later client of the same account."""

    @classmethod
    def attached_to(cls, client: BaseClient) -> "ShownSession":
        client.attach(host := ViewerHost())
        return cls(client, host)

    @property
    def key(self) -> str:
        """What a tab stays with. It is the same for the client that replaces a failed one."""
        link = self.client._assembly._link
        return f"{self.client.account} on {link.named or link.server}" if link else "replay"

    @property
    def state(self) -> HostState:
        return self.still or self.host.state

    @property
    def silence(self) -> float:
        """Seconds since the server last sent anything. It is 0 in a replay."""
        link = self.client._assembly._link
        return 0.0 if link is None or link.heard_at is None else self.client.now - link.heard_at

    def is_password(self, text: object) -> bool:
        return self.client._assembly.is_password(text)

    def command(
        self, action: Action, generation: int | None = None, is_typed: bool = False
    ) -> None:
        """Without a `generation`, it is for the one on show."""
        shown = self.state.snapshot.session.authority
        authority = shown if generation is None else Authority.of(generation=generation)
        self.host.dispatcher.tell(self.host.address, Command(authority, action, is_typed))
