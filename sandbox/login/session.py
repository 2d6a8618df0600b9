"""One client's connection, and how far it has come."""

import enum

import attrs

from portalspace.net import messages as m
from portalspace.net.transport import ServerConnection
from portalspace.sandbox.login.accounts import Account
from portalspace.sandbox.model.things import Player
from portalspace.sandbox.schedule import NO_TASK, NO_TIMER, Tasks

Peer = tuple[str, int]


class Phase(enum.Enum):
    CHECKING_PASSWORD = enum.auto()
    AWAITING_RESPONSE = enum.auto()
    CHOOSING_CHARACTER = enum.auto()
    IN_WORLD = enum.auto()
    ENDING = enum.auto()


class ServerSession:
    """A session with something to send lists itself in `unflushed`, which all of them share."""

    def __init__(
        self,
        connection: ServerConnection,
        peer: Peer,
        tasks: Tasks,
        unflushed: dict["ServerSession", None],
    ) -> None:
        self.connection = connection
        self.peer = self.reply_to = peer
        self.tasks = tasks
        self.phase = Phase.CHECKING_PASSWORD
        self.account: Account | None = None
        self.player: Player | None = None
        self.timer = NO_TIMER
        self.linger = NO_TASK
        self._unflushed = unflushed
        self._events_sent = 0

    def send(self, *messages: m.ServerMessage) -> None:
        for message in messages:
            if isinstance(message, m.GameEvent):
                guid = self.player.guid if self.player else 0
                self._events_sent += 1
                message = attrs.evolve(message, player_guid=guid, event_seq=self._events_sent)
            self.send_bytes(m.encode(message), message.queue)

    def send_bytes(self, payload: bytes, queue: int) -> None:
        self.connection.send_message(payload, queue)
        self.needs_flush()

    def needs_flush(self) -> None:
        self._unflushed[self] = None

    def attach(self, player: Player) -> None:
        self.player, player.session = player, self
        self.phase, self.connection.in_world = Phase.IN_WORLD, True
        self._events_sent = 0

    def detach(self) -> None:
        if self.player:
            self.player.session = None
        self.player, self.connection.in_world = None, False
        if self.phase is Phase.IN_WORLD:
            self.phase = Phase.CHOOSING_CHARACTER
