"""One login attempt's socket and transport, driven by the Session's messages and timers."""

import attrs

from portalspace.actors.events.session import Echo
from portalspace.actors.protocol.link import CloseSocket, OpenSocket, SendDatagrams
from portalspace.actors.session.inbox import Inbox
from portalspace.actors.session.login import Login
from portalspace.classes import frozen
from portalspace.net.messages import GameAction, Outbound, ServerMessage, encode
from portalspace.net.transport import (
    ClientConnection,
    Closed,
    Datagram,
    EchoReturned,
    MessageReceived,
    ServerTime,
)
from portalspace.runtime import Actor, Address, Alarm


@frozen
class TransportDue:
    pass


class LoginAttempt:
    def __init__(
        self, session: Actor, link: Address, socket: int, login: Login, inbox: Inbox
    ) -> None:
        self.socket = socket
        self._session, self._link, self._inbox = session, link, inbox
        self._alarm = Alarm(session, TransportDue())
        self._actions_sent = 0
        self._connection = ClientConnection(
            login.account, login.password, session.now, link_timeout=login.link_timeout
        )
        inbox.count_link(self._connection.statistics)
        session.send(link, OpenSocket(socket))
        self._flush(session.now)

    def send(self, *messages: Outbound) -> None:
        """Sends all of them, or raises UnencodableMessage and sends none."""
        actions, payloads = self._actions_sent, []
        for message in messages:
            if isinstance(message, GameAction):
                actions += 1
                message = attrs.evolve(message, action_seq=actions)
            payloads.append((encode(message), message.queue))
        self._actions_sent = actions
        for payload, queue in payloads:
            self._connection.send_message(payload, queue)
        self._flush(self._session.now)

    def poll(self, datagram: Datagram | None) -> list[ServerMessage | Closed]:
        """Takes in a datagram, or with None the passing of time."""
        now = self._session.now
        if datagram is None:
            self._connection.handle_timer(now)
        else:
            self._connection.receive_datagram(datagram.data, datagram.port, now)
        heard: list[ServerMessage | Closed] = []
        for event in self._connection.take_events():
            if isinstance(event, MessageReceived):
                if message := self._inbox.decode(event.payload):
                    heard.append(message)
            elif isinstance(event, EchoReturned):
                self._inbox.notices.append(Echo(event.round_trip))
            elif isinstance(event, ServerTime):
                self._inbox.clock_offset = event.seconds - now
            elif isinstance(event, Closed):
                heard.append(event)
        self._flush(now, closure_heard=True)
        return heard

    def disconnect(self) -> None:
        self._connection.close(self._session.now)
        self._flush(self._session.now, closure_heard=True)

    def release(self) -> None:
        self._session.send(self._link, CloseSocket(self.socket))

    def _flush(self, now: float, closure_heard: bool = False) -> None:
        if datagrams := self._connection.datagrams_to_send(now):
            self._session.send(self._link, SendDatagrams(self.socket, tuple(datagrams)))
        # Sending can close the transport too, and only a poll reports that.
        unheard = self._connection.closed and not closure_heard
        self._alarm.ring_by(now if unheard else self._connection.next_deadline())
