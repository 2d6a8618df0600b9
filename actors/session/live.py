"""The conversation with a real server: connect, list, create, enter and log off."""

import enum
import logging
from collections.abc import Iterator

import attrs

from portalspace.actors.errors import (
    ConnectionFailed,
    ConnectionLost,
    CreationRefused,
    Error,
    LoginRefused,
    ServerSilent,
)
from portalspace.actors.protocol.link import DatagramReceived, SocketClosed, SocketFailed
from portalspace.actors.session import creation, refusals
from portalspace.actors.session.attempt import LoginAttempt, TransportDue
from portalspace.actors.session.conversation import Conversation
from portalspace.actors.session.inbox import Inbox
from portalspace.actors.session.login import Login
from portalspace.classes import frozen
from portalspace.net import messages as m
from portalspace.net.names import describe_character_error, describe_creation_result
from portalspace.net.transport import Closed, CloseReason, Datagram
from portalspace.runtime import Actor, Address, Timer
from portalspace.runtime.timers import cancel

logger = logging.getLogger("portalspace.session")

ATTEMPTS = 12
"""Failed handshakes and refusals each get this many tries.

They are counted apart because a failed handshake leaves a half-open session on the server, which
then refuses the next try.
"""

# ACE restarts a closing session's 2 s linger at every refused try.
RETRY_DELAY = 3.0
ANSWER_TIMEOUT = 30.0
# ACE takes 6 s. Past this it is left to finish the log-off on its own.
LOG_OFF_TIMEOUT = 10.0
# After a fight with a player ACE first waits for its `pk_timer`, 20 s by default, and says so.
DELAYED_LOG_OFF_TIMEOUT = 130.0
_LOG_OFF_DELAYED = "Beginning delayed player killer logoff"

SESSION_MESSAGES: frozenset[type[m.ServerMessage]] = frozenset(
    (
        m.AccountBanned,
        m.BootAccount,
        m.CharacterCreateResponse,
        m.CharacterDelete,
        m.CharacterEnterWorldServerReady,
        m.CharacterError,
        m.CharacterList,
        m.CharacterLogOff,
        m.DDDEndDDD,
        m.DDDInterrogation,
        m.ServerName,
    )
)
"""The messages that only the Session reads. They are on no inbound route."""

_REACTED_TO = {*SESSION_MESSAGES, Closed, m.PlayerCreate, m.SystemChat}


class Stage(enum.Enum):
    NEW = enum.auto()
    CONNECTING = enum.auto()
    LISTED = enum.auto()
    CREATING = enum.auto()
    ON_ERRAND = enum.auto()
    ENTERING = enum.auto()
    IN_WORLD = enum.auto()
    LEAVING = enum.auto()
    LEFT = enum.auto()


_AWAITED = {
    Stage.CONNECTING: "the list of characters",
    Stage.CREATING: "the new character",
    Stage.ON_ERRAND: "the changed list of characters",
    Stage.ENTERING: "permission to enter the world",
}


@frozen
class TryAgain:
    pass


@frozen
class Overdue:
    pass


class LiveConversation(Conversation):
    def __init__(
        self, session: Actor, link: Address, login: Login, inbox: Inbox, sockets: Iterator[int]
    ) -> None:
        self._session, self._link, self._login, self._inbox = session, link, login, inbox
        self._sockets = sockets
        self._stage = Stage.NEW
        self._attempt: LoginAttempt | None = None
        self._closing: set[int] = set()
        self._timer: Timer | None = None
        self._slots: list[int] = []
        self._spoiled = self._refused = 0
        self._answered = self._entry_sent = self._build_refused = self._errand_sent = False

    def connect(self) -> bool:
        if self._stage is Stage.NEW:
            self._start_attempt()
        return self._stage is Stage.LISTED

    def select(self) -> bool:
        if self._stage in (Stage.CREATING, Stage.ON_ERRAND):
            return False
        if self._errand_sent:
            return True
        if not self.created and self._login.must_create(self.roster.characters):
            self._create()
            return False
        if self._login.enter_world or self._login.create or self._login.errand:
            self.character = self._login.choose(self.roster.characters)
            self._start_errand(self.character)
        return not self._errand_sent

    def enter(self) -> bool:
        if self._stage is Stage.LISTED:
            self._refused = 0
            self._ask_to_enter()
        return self._stage is Stage.IN_WORLD

    def send(self, *messages: m.Outbound) -> None:
        if self._attempt is not None:
            self._attempt.send(*messages)

    def leave(self) -> bool:
        if self._stage not in (Stage.LEAVING, Stage.LEFT):
            if self.failure is not None or not self._entry_sent:
                self._hang_up()
            else:
                # Before the world is entered ACE would ignore this, so it is sent again then.
                self.send(m.CharacterLogOffRequest())
                self._reach(Stage.LEAVING, LOG_OFF_TIMEOUT)
        return self._stage is Stage.LEFT

    def release(self) -> bool:
        self._drop_attempt()
        return not self._closing

    def hear(self, message: object) -> None:
        socket = self._attempt.socket if self._attempt else None
        match message:
            case DatagramReceived() if message.socket == socket:
                self._poll(message.datagram)
            case TransportDue():
                self._poll(None)
            case SocketFailed() if message.socket == socket:
                self._fail(ConnectionFailed(message.reason))
            case SocketClosed():
                self._closing.discard(message.socket)
            case TryAgain() if self._stage is Stage.CONNECTING:
                self._start_attempt()
            case TryAgain():
                self._ask_to_enter()
            case Overdue() if self._stage is Stage.LEAVING:
                account = self._login.account
                logger.warning(
                    "%s: the log-off was not confirmed, so the character may linger", account
                )
                self._hang_up()
            case Overdue():
                self._fail(ConnectionFailed(f"the server did not send {_AWAITED[self._stage]}"))

    def _poll(self, datagram: Datagram | None) -> None:
        attempt = self._attempt
        for heard in attempt.poll(datagram) if attempt else ():
            is_over = self._attempt is not attempt or self._stage is Stage.LEFT or self.failure
            if type(heard) in _REACTED_TO and not is_over:
                self._react(heard)

    def _react(self, heard: m.ServerMessage | Closed) -> None:
        stage = self._stage
        match heard:
            case Closed():
                self._on_closed(heard)
            case m.CharacterError() if stage is Stage.ON_ERRAND:
                self._fail_errand(describe_character_error(heard.error))
            case m.CharacterError() | m.BootAccount() | m.AccountBanned():
                self._on_refusal(heard)
            case m.DDDInterrogation():
                self.send(m.DDDInterrogationResponse(files=self._login.data_files))
            case m.DDDEndDDD():
                self.send(m.DDDEndDDDRequest())
            case m.ServerName():
                self.server_name = heard.name
            case m.CharacterList() if stage in (Stage.CONNECTING, Stage.ON_ERRAND):
                self._slots = [character.guid for character in heard.characters]
                # ACE lists the last played first. By age, an index means the same at every start.
                by_age = sorted(heard.characters, key=lambda character: character.guid)
                self.roster = attrs.evolve(heard, characters=tuple(by_age))
                self._reach(Stage.LISTED)
            case m.CharacterCreateResponse() if stage is Stage.CREATING:
                self._on_created(heard)
            case m.CharacterCreateResponse() if stage is Stage.ON_ERRAND:
                self._on_restored(heard)
            case m.CharacterEnterWorldServerReady() if stage is Stage.ENTERING:
                assert self.character is not None
                self._entry_sent = True
                self.send(m.CharacterEnterWorld(self.character.guid, self.roster.account))
            case m.PlayerCreate() if stage is Stage.ENTERING:
                self._reach(Stage.IN_WORLD)
            case m.PlayerCreate() if stage is Stage.LEAVING:
                self.send(m.CharacterLogOffRequest())
            case m.SystemChat() if stage is Stage.LEAVING and _LOG_OFF_DELAYED in heard.text:
                logger.info("%s: the log-off is delayed after a fight", self._login.account)
                self._reach(Stage.LEAVING, DELAYED_LOG_OFF_TIMEOUT)
            case m.CharacterLogOff():
                self._fail(ConnectionLost("the server logged the character off"))

    def _start_attempt(self) -> None:
        self._attempt = LoginAttempt(
            self._session, self._link, next(self._sockets), self._login, self._inbox
        )
        self._reach(Stage.CONNECTING, ANSWER_TIMEOUT)

    def _create(self) -> None:
        assert self._login.create is not None
        name = " ".join(self._login.create.split())
        if len(self.roster.characters) >= self.roster.slots:
            raise CreationRefused(f"cannot create {name!r}: all {self.roster.slots} slots are used")
        build = self._login.build or creation.usual_build(trained=not self._build_refused)
        self.send(attrs.evolve(build, account=self.roster.account, name=name))
        self._reach(Stage.CREATING, ANSWER_TIMEOUT)

    def _start_errand(self, character: m.CharacterEntry) -> None:
        errand = self._login.errand
        if errand is None or (errand == "delete") == bool(character.delete_seconds):
            return
        if errand == "delete":
            slot = self._slots.index(character.guid)
            self.send(m.CharacterDeleteRequest(self.roster.account, slot))
        else:
            self.send(m.CharacterRestore(character.guid))
        self._errand_sent = True
        self._reach(Stage.ON_ERRAND, ANSWER_TIMEOUT)

    def _on_restored(self, response: m.CharacterCreateResponse) -> None:
        if (restored := response.character) is None:
            self._fail_errand(describe_creation_result(response.result))
            return
        characters = (restored if c.guid == restored.guid else c for c in self.roster.characters)
        self.roster = attrs.evolve(self.roster, characters=tuple(characters))
        self._reach(Stage.LISTED)

    def _fail_errand(self, reason: str) -> None:
        what = f"{self._login.errand} {self._login.character!r}"
        self._fail(LoginRefused(f"the server would not {what}: {reason}", permanent=True))

    def _ask_to_enter(self) -> None:
        self.send(m.CharacterEnterWorldRequest())
        self._reach(Stage.ENTERING, ANSWER_TIMEOUT)

    def _on_created(self, response: m.CharacterCreateResponse) -> None:
        may_ask_for_less = not (self._build_refused or self._login.build)
        if response.result == creation.BUILD_REFUSED and may_ask_for_less:
            logger.warning("the server refused the usual skills, so only the free ones are trained")
            self._build_refused = True
            self._create()
            return
        if response.character is None:
            reason = describe_creation_result(response.result)
            self._fail(CreationRefused(f"cannot create {self._login.create!r}: {reason}"))
            return
        self.created = True
        characters = (*self.roster.characters, response.character)
        self.roster = attrs.evolve(self.roster, characters=characters)
        self._reach(Stage.LISTED)

    def _on_closed(self, closed: Closed) -> None:
        if self._stage is not Stage.CONNECTING:
            self._fail(ConnectionLost(str(closed)))
            return
        self._answered |= closed.reason is not CloseReason.NO_ANSWER
        self._spoiled += 1
        if self._spoiled < ATTEMPTS:
            self._drop_attempt()
            self._start_attempt()
        elif self._answered:
            self._fail(ConnectionFailed(f"no handshake finished in {ATTEMPTS} attempts"))
        else:
            self._fail(ServerSilent(f"the server did not answer {ATTEMPTS} login attempts"))

    def _on_refusal(self, refusal: refusals.Refusal) -> None:
        code = refusal.error if isinstance(refusal, m.CharacterError) else None
        # A boot can overtake the news that the character is in, and is then no refusal to enter.
        booted_inside = self._entry_sent and isinstance(refusal, m.BootAccount)
        error = refusals.error_for(refusal, in_world=booted_inside or self._stage is Stage.IN_WORLD)
        self._refused += 1
        if self._refused >= ATTEMPTS or not isinstance(error, LoginRefused):
            self._fail(error)
        elif self._stage is Stage.CONNECTING and code in refusals.PASSING_AT_LOGIN:
            self._answered = True
            self._drop_attempt()
            self._wait(RETRY_DELAY, TryAgain())
        elif self._stage is Stage.ENTERING and code in refusals.PASSING_AT_ENTRY:
            self._entry_sent = False
            self._wait(RETRY_DELAY, TryAgain())
        else:
            self._fail(error)

    def _fail(self, error: Error) -> None:
        """While leaving, a lost connection is no failure, since the aim was to end it."""
        if self._stage is Stage.LEAVING:
            self._hang_up()
        else:
            self.failure = self.failure or error

    def _hang_up(self) -> None:
        if self._attempt is not None:
            self._attempt.disconnect()
        self._reach(Stage.LEFT)

    def _drop_attempt(self) -> None:
        if self._attempt is not None:
            self._attempt.disconnect()
            self._attempt.release()
            self._closing.add(self._attempt.socket)
            self._attempt = None

    def _reach(self, stage: Stage, timeout: float | None = None) -> None:
        self._stage = stage
        self._wait(timeout, Overdue())

    def _wait(self, delay: float | None, message: TryAgain | Overdue) -> None:
        cancel(self._timer)
        self._timer = None if delay is None else self._session.after(delay, message)
