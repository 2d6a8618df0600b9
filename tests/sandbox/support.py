"""A sandbox on virtual time, and visitors that are no more than a connection and the codecs."""

from portalspace.net import messages as m
from portalspace.net.transport import ClientConnection, MessageReceived
from portalspace.sandbox import Sandbox, Settings

PASSWORD = "plum-Orchard7"


def answer(question, accepted):
    return m.ConfirmationResponse(question.confirmation_type, question.context, accepted)


class Stage:
    def __init__(self, world="empty", **settings):
        self.now = 0.0
        self.sandbox = Sandbox(Settings(world=world, **settings))
        self.visitors = {}
        self.wire = []
        self._ports = iter(range(1024, 65536))

    def connect(self, account="alice", password=PASSWORD, wait=0.5):
        visitor = Visitor(self, account, password, ("127.0.0.1", next(self._ports)))
        self.visitors[visitor.peer] = visitor
        self.run(wait)
        return visitor

    def enter(self, account="alice", arrive=True):
        visitor = self.connect(account)
        visitor.enter(arrive)
        return visitor

    def run(self, seconds):
        end = self.now + seconds
        while True:
            while self._exchange():
                pass
            ends = [self.sandbox, *(visitor.connection for visitor in self.visitors.values())]
            deadlines = [(due, each) for each in ends if (due := each.next_deadline()) is not None]
            first = min((due for due, _ in deadlines), default=end + 1)
            self.now = max(self.now, min(first, end))
            if first > end:
                self.sandbox.handle_timer(self.now)
                return
            for due, each in deadlines:
                if due <= self.now:
                    each.handle_timer(self.now)

    def _exchange(self):
        for visitor in self.visitors.values():
            for datagram in visitor.connection.datagrams_to_send(self.now):
                self.sandbox.receive_datagram(datagram.data, visitor.peer, datagram.port, self.now)
        replies = self.sandbox.datagrams_to_send(self.now)
        self.wire += replies
        for data, peer, port in replies:
            if visitor := self.visitors.get(peer):
                visitor.receive(data, port)
        return bool(replies)


class Visitor:
    def __init__(self, stage, account, password, peer):
        self.stage, self.account, self.peer = stage, account, peer
        self.connection = ClientConnection(account, password, stage.now)
        self.heard = []
        self.guid = self.name = None

    def receive(self, data, port):
        self.connection.receive_datagram(data, port, self.stage.now)
        for event in self.connection.take_events():
            if isinstance(event, MessageReceived):
                self.heard.append(m.decode_server(event.payload))

    def send(self, *messages):
        for message in messages:
            self.connection.send_message(m.encode(message), message.queue)

    def do(self, *messages, wait=0.0):
        """Send, let time pass, and return what came meanwhile."""
        start = len(self.heard)
        self.send(*messages)
        self.stage.run(wait)
        return Heard(self.heard[start:])

    def news(self, wait=0.0):
        """All that came since the last call."""
        self.stage.run(wait)
        heard, self.heard = self.heard, []
        return Heard(heard)

    def enter(self, arrive=True):
        listing = Heard(self.heard).last(m.CharacterList)
        self.guid, self.name = listing.characters[0].guid, listing.characters[0].name
        heard = self.do(m.CharacterEnterWorld(self.guid, listing.account))
        if arrive:
            self.do(m.LoginComplete())
        return heard

    def step_to(self, position, wait=0.0):
        return self.do(m.AutonomousPosition(position=position), wait=wait)

    def vanish(self):
        del self.stage.visitors[self.peer]

    def item(self, name):
        return next(item for item in self.inventory if item.name == name)

    def amount_of(self, name):
        return sum(item.amount for item in self.inventory if item.name == name)

    @property
    def inventory(self):
        return self.stage.sandbox.inventory_of(self.guid)

    def wield(self, name):
        """Put away the sword, and take up another weapon."""
        sword = self.item("Training Sword")
        if sword.slot:
            self.do(m.PutItemInContainer(sword.guid, self.guid))
        return self.do(m.GetAndWieldItem(self.item(name).guid, 0x7FFF_FFFF))


class Heard(list):
    def of(self, kind, **fields):
        return [
            message
            for message in self
            if isinstance(message, kind)
            and all(getattr(message, k) == v for k, v in fields.items())
        ]

    def last(self, kind, **fields):
        return self.of(kind, **fields)[-1]

    def one(self, kind, **fields):
        (message,) = self.of(kind, **fields)
        return message

    def order(self, *kinds):
        """The classes of the messages that are of these kinds, as they came."""
        return [type(message) for message in self if isinstance(message, kinds)]

    def created(self, name):
        return [create for create in self.of(m.CreateObject) if create.weenie.name == name]

    @property
    def lines(self):
        return [each.text for each in self.of((m.SystemChat, m.CommunicationTransientString))]
