"""The stages that start and stop a generation, and their order."""

import itertools

import attrs

from portalspace.actors.crew import Crew
from portalspace.actors.errors import Error
from portalspace.actors.events import session as events
from portalspace.actors.events.base import Event
from portalspace.actors.protocol.lifetime import Announce, SetIdentity
from portalspace.actors.session.conversation import Conversation
from portalspace.actors.session.fence import Fence
from portalspace.actors.session.inbox import Inbox
from portalspace.actors.session.live import LiveConversation
from portalspace.actors.session.login import Login
from portalspace.actors.session.routes import Router, declared_routes
from portalspace.actors.snapshot import Phase, SessionStatus
from portalspace.runtime import Actor, Address, Authority

START_STAGES = (
    "advance_generation",
    "drain_teardown",
    "reset_actors",
    "validate_login",
    "create_transport",
    "attach_routes",
    "publish_connecting",
    "connect",
    "publish_connected",
    "select_character",
    "enter_world",
    "activate_commands",
    "publish_entered",
)
LOBBY_STAGES = START_STAGES[: START_STAGES.index("enter_world")]

STOP_STAGES = (
    "end_generation",
    "deactivate_commands",
    "detach_routes",
    "dispose_transport",
    "detach_link",
    "reset_state",
    "acknowledge",
)


class Lifetime:
    """Each stage is a method of that name. One that must wait returns False and is asked again.

    Without a `link` and a `login` the conversation is passive, as in a replay.
    """

    def __init__(
        self, session: Actor, crew: Crew, link: Address | None, login: Login | None
    ) -> None:
        self._session, self._crew, self._link, self._login = session, crew, link, login
        self._sockets = itertools.count(1)
        self.generation = 0
        self.authority = Authority.of(generation=0)
        self.phase = Phase.STOPPED
        self.inbox = Inbox()
        self.router = Router(declared_routes())
        self.conversation = Conversation()
        self.fence: Fence | None = None
        self.commands_active = False
        self.starting: Stages | None = None
        self.stopping: Stages | None = None
        self.cause: Error | None = None

    def choose(self, character: str) -> None:
        if self._login is not None:
            self._login = attrs.evolve(self._login, character=character)

    def run(self, stage: str) -> bool:
        """Whether the stage is finished."""
        return getattr(self, stage)() is not False

    def announce(self, event: Event | None, phase: Phase | None = None) -> None:
        self.phase = phase or self.phase
        status = SessionStatus(
            self.authority,
            self.phase,
            self.conversation.server_name,
            self.conversation.roster.characters,
            self.inbox.clock_offset,
            self.inbox.traffic(),
            self.conversation.roster.account,
        )
        self._session.send(self._crew.directory, Announce(status, event))

    def advance_generation(self) -> None:
        self.generation += 1
        self.authority = Authority.of(generation=self.generation)

    def drain_teardown(self) -> bool:
        return self.stopping is None

    def reset_actors(self) -> bool:
        """Nothing to do after a reconnect, whose teardown has reset them to this generation."""
        if self.fence is None or self.fence.generation != self.generation:
            self.fence = Fence(self._session, self._crew.fence, self.generation)
        return self.fence.advance()

    def validate_login(self) -> None:
        if self._login is not None:
            self._login.validate()

    def create_transport(self) -> None:
        if self._link is not None and self._login is not None:
            self.conversation = LiveConversation(
                self._session, self._link, self._login, self.inbox, self._sockets
            )

    def attach_routes(self) -> None:
        self.router.attach_all()

    def publish_connecting(self) -> None:
        self.announce(events.Connecting(), Phase.CONNECTING)

    def connect(self) -> bool:
        return self.conversation.connect()

    def publish_connected(self) -> None:
        roster = self.conversation.roster
        connected = events.Connected(roster.account, roster.slots, roster.characters)
        self.announce(connected, Phase.CONNECTED)

    def select_character(self) -> bool:
        if not self.conversation.select():
            return False
        if self._login is not None and (character := self.conversation.character):
            # Only a name is sure to mean the same character at a reconnect. An index moves when an
            # older character is deleted, and a server that was wiped hands out its GUIDs anew.
            self._login = attrs.evolve(self._login, character=character.name)
            self._session.send(self._crew.directory, SetIdentity(self.authority, character.guid))
            created, characters = self.conversation.created, self.conversation.roster.characters
            self.announce(events.CharacterSelected(character, created, characters))
        return True

    def enter_world(self) -> bool:
        return self.conversation.enter()

    def activate_commands(self) -> None:
        self.commands_active = True

    def publish_entered(self) -> None:
        self.announce(events.EnteredWorld(), Phase.IN_WORLD)

    def end_generation(self) -> None:
        self.advance_generation()
        self.fence = None

    def deactivate_commands(self) -> None:
        self.commands_active = False
        self.announce(events.Disconnecting(self.cause), Phase.STOPPING)

    def detach_routes(self) -> None:
        self.router.detach_all()

    def dispose_transport(self) -> bool:
        return self.conversation.leave()

    def detach_link(self) -> bool:
        if not self.conversation.release():
            return False
        self.conversation = Conversation()
        return True

    def reset_state(self) -> bool:
        self.fence = self.fence or Fence(self._session, self._crew.fence, self.generation)
        return self.fence.advance()

    def acknowledge(self) -> None:
        assert self.stopping is not None
        teardown = (*self.stopping.finished, "acknowledge")
        restarting = self.starting is not None
        self.announce(events.Disconnected(self.cause, teardown, restarting), Phase.STOPPED)


class Stages:
    """A start or a stop under way. A stage that raises stays next, and none runs twice."""

    def __init__(self, lifetime: Lifetime, names: tuple[str, ...]) -> None:
        self._lifetime = lifetime
        self.finished: tuple[str, ...] = ()
        self.remaining = names

    def advance(self) -> bool:
        while self.remaining and self._lifetime.run(self.remaining[0]):
            self.finished += self.remaining[:1]
            self.remaining = self.remaining[1:]
        return not self.remaining
