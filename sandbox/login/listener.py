"""Admits, refuses and ends sessions by ACE's rules, and hands their messages on."""

import heapq
from collections.abc import Iterator
from random import Random

from portalspace.net import messages as m
from portalspace.net import transport
from portalspace.net.names import CharacterErrorCode as Refusal
from portalspace.net.transport import LoginRequest, Port
from portalspace.sandbox import play
from portalspace.sandbox.login.accounts import Accounts
from portalspace.sandbox.login.lobby import Lobby
from portalspace.sandbox.login.session import Peer, Phase, ServerSession
from portalspace.sandbox.model.things import Realm
from portalspace.sandbox.play import departure
from portalspace.sandbox.schedule import Tasks
from portalspace.sandbox.worlds.layouts import Layout

MAX_ACCOUNT_NAME = 50
# Far above any real message, and low enough for any text in one to fit the reply that quotes it.
MAX_MESSAGE_BYTES = 32_768

# ACE's clock counts the game's years, so it is too large for a 32-bit float to hold exactly.
_SERVER_EPOCH = 3e8


class Listener:
    def __init__(self, realm: Realm, layout: Layout, accounts: Accounts) -> None:
        self._settings = realm.settings
        self._schedule = realm.schedule
        self._started = realm.now
        self._accounts = accounts
        self._lobby = Lobby(realm, layout, accounts, self.end)
        self._random = Random(f"sessions {realm.settings.seed}")
        self._free_slots = list(range(realm.settings.max_sessions))
        self._unflushed: dict[ServerSession, None] = {}
        self._by_cookie: dict[int, ServerSession] = {}
        self.by_peer: dict[Peer, ServerSession] = {}
        self.by_account: dict[str, ServerSession] = {}

    def receive(self, data: bytes, peer: Peer, port: Port) -> None:
        if port is Port.SECONDARY:
            self._complete_handshake(data, peer)
        elif request := transport.read_login_request(data):
            self._log_in(request, peer)
        elif session := self.by_peer.get(peer):
            session.connection.receive_datagram(data, self._schedule.now)
            self._attend(session)

    def flush(self) -> Iterator[tuple[bytes, Peer, Port]]:
        sessions = list(self._unflushed)
        self._unflushed.clear()
        for session in sessions:
            for datagram in session.connection.datagrams_to_send(self._schedule.now):
                yield datagram.data, session.reply_to, datagram.port

    def end(self, session: ServerSession, farewell: m.ServerMessage | None = None) -> None:
        """The session lingers, holding its slot and account. Ending it again starts that anew."""
        if farewell:
            session.send(farewell)
        session.phase = Phase.ENDING
        session.linger.cancel()
        session.linger = session.tasks.after(self._settings.linger_time, self._drop, session)

    def drop_all(self) -> None:
        for session in list(self.by_peer.values()):
            self._drop(session)
        self._unflushed.clear()

    def _log_in(self, request: LoginRequest, peer: Peer) -> None:
        if session := self.by_peer.get(peer):
            if session.phase is Phase.CHECKING_PASSWORD:
                self.end(session, m.CharacterError(Refusal.SERVER_CRASH1))
            elif session.phase is Phase.AWAITING_RESPONSE:
                self._drop(session)
        elif self._free_slots:
            self._admit(request, peer)
        else:
            stranger = self._open(peer, self._settings.max_sessions + 1 & 0xFFFF)
            stranger.connection.send_connect_request(self._schedule.now)
            stranger.send(m.CharacterError(Refusal.LOGON_SERVER_FULL))

    def _open(self, peer: Peer, slot: int) -> ServerSession:
        now, bits = self._schedule.now, self._random.getrandbits
        clock = _SERVER_EPOCH + now - self._started
        connection = transport.ServerConnection(
            transport.ConnectRequest(clock, bits(64), slot, bits(32), bits(32)),
            now,
            login_timeout=self._settings.login_timeout,
            session_timeout=self._settings.session_timeout,
        )
        return ServerSession(connection, peer, Tasks(self._schedule), self._unflushed)

    def _admit(self, request: LoginRequest, peer: Peer) -> None:
        session = self.by_peer[peer] = self._open(peer, heapq.heappop(self._free_slots))
        self._by_cookie[session.connection.terms.cookie] = session
        self._attend(session)
        if request.version != transport.CLIENT_VERSION:
            self.end(session, m.BootAccount(" because this server speaks another version"))
            return
        session.connection.send_connect_request(self._schedule.now)
        if request.auth_type != transport.PASSWORD_LOGIN or len(request.account) > MAX_ACCOUNT_NAME:
            self.end(session, m.CharacterError(Refusal.ACCOUNT_INVALID))
            return
        digest, delay = self._accounts.digest(request.password), self._settings.password_check_time
        session.tasks.after(delay, self._check_password, session, request.account, digest)

    def _check_password(self, session: ServerSession, name: str, digest: bytes) -> None:
        if session.phase is not Phase.CHECKING_PASSWORD:
            return
        account = self._accounts.find_or_add(name, digest)
        if account is None:
            self.end(session, m.CharacterError(Refusal.ACCOUNT_DOESNT_EXIST))
        elif not account.accepts(digest):
            # There is no code for it, so clients look for the word "password".
            self.end(session, m.BootAccount(" because the password is wrong"))
        elif rival := self.by_account.get(account.name):
            self.end(rival, m.CharacterError(Refusal.LOGON))
            self.end(session, m.CharacterError(Refusal.LOGON))
        elif (seconds := account.banned_until - self._schedule.now) > 0:
            self.end(session, m.AccountBanned(round(seconds)))
        else:
            session.account, session.phase = account, Phase.AWAITING_RESPONSE
            self.by_account[account.name] = session
            session.connection.authenticate()

    def _complete_handshake(self, data: bytes, peer: Peer) -> None:
        cookie = transport.read_connect_response(data)
        if cookie is None or (session := self._by_cookie.get(cookie)) is None:
            return
        expected = session.phase is Phase.AWAITING_RESPONSE and peer[0] == session.peer[0]
        if expected and session.connection.receive_connect_response(cookie, self._schedule.now):
            session.reply_to = peer
            self._attend(session)

    def _tick(self, session: ServerSession) -> None:
        session.connection.handle_timer(self._schedule.now)
        self._attend(session)

    def _attend(self, session: ServerSession) -> None:
        """Deal with whatever the connection has to report, and keep its timer set."""
        session.needs_flush()
        for event in session.connection.take_events():
            match event:
                case transport.MessageReceived():
                    self._handle(session, event.payload)
                case transport.HandshakeCompleted():
                    self._lobby.welcome(session)
                case transport.SpeedCheckFailed() if session.player and self._settings.speed_check:
                    session.player.inform("Your clock runs at the wrong speed. Logging off.")
                    departure.log_off(session.player)
                case transport.Closed() if session.phase is not Phase.ENDING:
                    self.end(session)
        due = session.connection.next_deadline()
        if due is not None and not (session.timer.pending and session.timer.due <= due):
            session.timer.cancel()
            session.timer = self._schedule.at(due, self._tick, session)

    def _handle(self, session: ServerSession, payload: bytes) -> None:
        """What is malformed, unknown or wrong for the session's phase is dropped in silence."""
        if session.account is None or len(payload) > MAX_MESSAGE_BYTES:
            return
        try:
            message = m.decode_client(payload)
        except m.MalformedMessage:
            return
        session.account.received.append(message)
        if isinstance(message, m.Unknown):
            return
        if session.phase is Phase.CHOOSING_CHARACTER:
            self._lobby.handle(session, session.account, message)
        elif session.phase is Phase.IN_WORLD and session.player:
            play.perform(session.player, message)

    def _drop(self, session: ServerSession) -> None:
        """The character stays in the world for as long as a log-off takes."""
        player, terms = session.player, session.connection.terms
        session.phase = Phase.ENDING
        session.detach()
        session.tasks.cancel()
        session.timer.cancel()
        session.connection.close()
        del self.by_peer[session.peer], self._by_cookie[terms.cookie]
        heapq.heappush(self._free_slots, terms.client_id)
        if session.account:
            del self.by_account[session.account.name]
        if player:
            departure.log_off(player)
