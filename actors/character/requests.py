"""What the character's actions send, and how far the server has got with it."""

import itertools
from collections import deque

from portalspace.actors.character.tracker import Tracker
from portalspace.actors.crew import Member
from portalspace.actors.errors import ActionRefused
from portalspace.actors.protocol.lifetime import Relay
from portalspace.actors.protocol.steering import Steer, StopSteering
from portalspace.net import messages as m
from portalspace.net.transport.fragments import MAX_MESSAGE_SIZE
from portalspace.runtime.workers import CancelWork, DoWork, Work, WorkDone, WorkFailed
from portalspace.world.motion.orders import HoldKeys, Order, Stop


class Requests:
    """One generation's messages to the server, orders to the body and work for the worker."""

    def __init__(self, owner: Member, tracker: Tracker, numbers: "itertools.count[int]") -> None:
        self.tracker = tracker
        self.pings = self.pongs = 0
        self.stops = 0
        """How often a host has told the body to stop."""
        self.led: set[object] = set()
        """The actions for which the server may now be walking the character."""
        self.walker: object | None = None
        """The action that is walking a route, even while it stands to plan or to open a door."""
        self.work: dict[int, WorkDone | WorkFailed | None] = {}
        """By number, the work that is still wanted, with its answer once that has come."""
        self._owner, self._numbers = owner, numbers
        self._unread: deque[int] = deque()
        """The first ping of each request whose second has not been answered."""
        self._orders: set[int] = set()
        self._keys_held = False

    @property
    def now(self) -> float:
        return self._owner.now

    @property
    def answering(self) -> bool:
        """Whether what arrives now was sent while the server was dealing with a request."""
        return bool(self._unread) and self._unread[0] == self.pongs

    @property
    def moving(self) -> bool:
        """Whether the body is carrying out an order of ours."""
        return bool(self._orders) or self._keys_held

    def send(self, *messages: m.Outbound) -> None:
        """They leave in one datagram. Raises ActionRefused if one of them cannot be sent."""
        try:
            for message in messages:
                if (size := len(m.encode(message))) > MAX_MESSAGE_SIZE:
                    raise ActionRefused(
                        f"the message has {size} bytes; the limit is {MAX_MESSAGE_SIZE}"
                    )
        except m.UnencodableMessage as error:
            raise ActionRefused(str(error)) from None
        self._owner.send(self._owner.crew.directory, Relay(self._owner.authority, messages))
        self.tracker.now = self._owner.now
        for message in messages:
            self.pings += message.label == m.PingRequest.label
            self.tracker.read(message)

    def ping(self) -> int:
        """Returns the ping's number. It has been answered once `pongs` has reached that."""
        self.send(m.PingRequest())
        return self.pings

    def send_between_pings(self, message: m.Outbound) -> tuple[int, int]:
        self.send(m.PingRequest(), message, m.PingRequest())
        self._unread.append(self.pings - 1)
        return self.pings - 1, self.pings

    def count_pong(self) -> None:
        if self.answering:
            self._unread.popleft()
        self.pongs = min(self.pongs + 1, self.pings)

    def steer(self, order: Order) -> int:
        """Returns the number that the order's outcome will carry."""
        number = next(self._numbers)
        self._owner.send(self._owner.crew.directory, Steer(self._owner.authority, number, order))
        if isinstance(order, Stop):
            self._keys_held = False
        else:
            self._keys_held |= isinstance(order, HoldKeys)
            self._orders.add(number)
        return number

    def stop_steering(self, number: int) -> None:
        self._owner.send(self._owner.crew.directory, StopSteering(self._owner.authority, number))

    def count_steered(self, number: int) -> None:
        self._orders.discard(number)

    def start_work(self, work: Work) -> int:
        number, owner = next(self._numbers), self._owner
        self.work[number] = None
        owner.send(owner.crew.worker, DoWork(owner.authority.plus(work=number), work))
        return number

    def end_work(self, number: int, work: Work) -> WorkDone | WorkFailed | None:
        """Returns its answer, or else calls it off."""
        owner, answer = self._owner, self.work.pop(number)
        if answer is None:
            owner.send(owner.crew.worker, CancelWork(owner.authority.plus(work=number), work))
        return answer
