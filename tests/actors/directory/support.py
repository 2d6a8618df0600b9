"""A whole client in the world, with the test playing the server."""

from portalspace.actors.assembly import assemble
from portalspace.actors.events.base import Outcome
from portalspace.actors.hosts.host import Host
from portalspace.actors.protocol.lifetime import Captured, Start, Transmit
from portalspace.net import messages as m
from portalspace.net.names import ItemType, PhysicsState
from portalspace.runtime import Authority, SimulatedDispatcher
from portalspace.world.position import Position
from portalspace.world.vectors import Vec3

ME, RAT, SWORD, CHEST, GEM = 0x5000_0001, 0x8000_0001, 0x8000_0002, 0x8000_0003, 0x8000_0004
HOME = Position(0x7F7F_0001, Vec3(10.0, 10.0, 0.0))


def at(east=0.0, north=0.0):
    return HOME.moved(Vec3(east, north))


FAR = at(2000)


def create(guid, position=None, *, name="Thing", creature=False, weenie=None, **physics):
    physics.setdefault("state", PhysicsState.GRAVITY)
    kind = ItemType.CREATURE if creature else 0
    return m.CreateObject(
        guid=guid,
        physics=m.PhysicsDesc(position=position, **physics),
        weenie=m.WeenieDesc(name=name, item_type=kind, **(weenie or {})),
    )


def rat(position=None, **physics):
    return create(RAT, position or at(5), name="Rat", creature=True, **physics)


def position(guid, where, stamp, teleport=0, force=0, instance=0, **fields):
    return m.UpdatePosition(
        guid=guid,
        position=where,
        position_seq=stamp,
        teleport_seq=teleport,
        force_position_seq=force,
        instance_seq=instance,
        **fields,
    )


class Witness(Host):
    def __init__(self):
        super().__init__()
        self.events = []

    def on_event(self, event):
        self.events.append(event)


class Stage:
    def __init__(self, *, enter=True, **options):
        self.dispatcher = SimulatedDispatcher()
        self.failures, self.sent = [], []
        self.dispatcher.on_failure = self.failures.append
        self.dispatcher.observers = (self,)
        self.host = Witness()
        address = self.dispatcher.spawn(self.host, "host")
        self.crew = assemble(self.dispatcher, hosts=[address], passive=False, **options)
        self.host.bind(self.crew.session, self.crew.character)
        self.directory = self.dispatcher.actor_at(self.crew.directory)
        self.dispatcher.tell(self.crew.session, Start(Authority()))
        self.wait(0)
        if enter:
            self.hear(m.PlayerCreate(ME), create(ME, HOME, name="Me", creature=True))
        self.host.events.clear()
        self.sent.clear()

    def before(self, sender, to, message):
        if isinstance(message, Transmit):
            self.sent += message.messages

    def after(self, sender, to, message):
        pass

    def queue(self, *messages):
        for message in messages:
            self.dispatcher.tell(self.crew.session, Captured(m.encode(message)))

    def hear(self, *messages):
        for message in messages:
            self.queue(message)
            self.wait(0)

    def wait(self, seconds):
        self.dispatcher.advance(seconds)
        assert self.failures == []

    def order(self, order):
        request = self.host.perform(order)
        self.wait(0)
        return request

    def outcome(self, request):
        return next((e for e in self.events(Outcome) if e.request == request), None)

    def events(self, *types):
        return [event for event in self.host.events if isinstance(event, types)]

    def sent_of(self, *types):
        return [message for message in self.sent if isinstance(message, types)]

    @property
    def world(self):
        return self.host.snapshot.world

    @property
    def entities(self):
        return self.world.entities

    @property
    def bodies(self):
        return self.dispatcher.actor_at(self.crew.movement).bodies
